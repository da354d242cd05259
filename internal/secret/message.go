package secret

import (
	"regexp"
	"slices"
	"strings"
)

// quotation matches what an error has in quotes, and also inside another quotation.
var quotation = regexp.MustCompile(`\\"([^"\\]+)\\"|"((?:[^"\\]|\\.)+)"|'([^'\s]+)'`)

// Text hides secrets in the error of another program. A parser quotes the piece of its input at which it stopped,
// so a quotation from a secret is hidden however short it is. Text for which public holds, if that is not nil, stays.
func Text(text string, secrets []string, public func(string) bool) string {
	if public == nil {
		public = func(string) bool { return false }
	}
	text = Of(secrets...).hideUnless(text, public)
	return quotation.ReplaceAllStringFunc(text, func(quoted string) string {
		piece := strings.Join(quotation.FindStringSubmatch(quoted)[1:], "")
		isIn := func(secret string) bool { return strings.Contains(secret, piece) }
		if len(piece) < 2 || !slices.ContainsFunc(secrets, isIn) || public(piece) {
			return quoted
		}
		return strings.Replace(quoted, piece, Mark, 1)
	})
}
