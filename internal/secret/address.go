package secret

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

var (
	// login also matches a password with a slash in it, but not a port that a path and a digest follow.
	login = regexp.MustCompile(`://(?:[^/\s]*|[^/\s:@\[]*:\d*[^\d\s/@][^\s@]*)@`)
	query = regexp.MustCompile(`(://[^\s?]*)\?[^\s"]*[^\s":]`)
)

// WithoutLogins takes the logins out of the addresses in text, and their queries, which may hold a token.
func WithoutLogins(text string) string { return replaceLogins(text, "", "") }

// HideLogins is WithoutLogins, but says where something was.
func HideLogins(text string) string { return replaceLogins(text, "(hidden)@", "?(hidden)") }

// AddressToStore returns an address as a file may hold it. It has no login, and a digest in place
// of its query, which may hold a token, but may also be all that tells it from another.
func AddressToStore(address string) string {
	const digestKey = "query-sha256="
	rest, parameters, hasQuery := strings.Cut(login.ReplaceAllString(address, "://"), "?")
	switch {
	case !hasQuery:
		return rest
	case strings.HasPrefix(parameters, digestKey):
		return rest + "?" + parameters
	default:
		return fmt.Sprintf("%s?%s%x", rest, digestKey, sha256.Sum256([]byte(parameters)))
	}
}

func replaceLogins(text, forLogin, forQuery string) string {
	return query.ReplaceAllString(login.ReplaceAllString(text, "://"+forLogin), "${1}"+forQuery)
}
