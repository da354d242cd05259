// Package secret takes values that may be secret out of other programs' error messages.
package secret

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
)

// Shorter texts are no secrets worth the name, and turn up inside ordinary words.
const minLength = 4

// Text hides each secret in text: as it is, line by line, quoted and in base64.
// A spelling for which public holds, if it is not nil, stays.
func Text(text string, secrets []string, public func(string) bool) string {
	var found []string
	for _, secret := range secrets {
		quoted := strconv.Quote(secret)
		spellings := append(strings.Split(secret, "\n"), secret, quoted[1:len(quoted)-1],
			base64.StdEncoding.EncodeToString([]byte(secret)))
		for _, spelling := range spellings {
			spelling = strings.TrimSpace(spelling)
			if min(len(secret), len(spelling)) >= minLength && strings.Contains(text, spelling) &&
				(public == nil || !public(spelling)) {
				found = append(found, spelling)
			}
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	var pairs []string
	for _, spelling := range slices.Compact(found) {
		pairs = append(pairs, spelling, "***")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Leaves returns the strings and numbers inside decoded JSON.
func Leaves(value any) []string {
	var leaves []string
	switch value := value.(type) {
	case map[string]any:
		for _, field := range value {
			leaves = append(leaves, Leaves(field)...)
		}
	case []any:
		for _, element := range value {
			leaves = append(leaves, Leaves(element)...)
		}
	case string:
		leaves = []string{value}
	case float64:
		leaves = []string{strconv.FormatFloat(value, 'f', -1, 64), strconv.FormatFloat(value, 'g', -1, 64)}
	}
	return leaves
}
