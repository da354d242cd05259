package secret

import "regexp"

var (
	// login also matches a password with a slash in it, but not a port that a path and a digest follow.
	login = regexp.MustCompile(`://(?:[^/\s]*|[^/\s:@\[]*:\d*[^\d\s/@][^\s@]*)@`)
	query = regexp.MustCompile(`(://[^\s?]*)\?[^\s"]*[^\s":]`)
)

// WithoutLogins takes the logins out of the addresses in text, and their queries, which may hold a token.
func WithoutLogins(text string) string { return replaceLogins(text, "", "") }

// HideLogins is WithoutLogins, but says where something was.
func HideLogins(text string) string { return replaceLogins(text, "(hidden)@", "?(hidden)") }

func replaceLogins(text, forLogin, forQuery string) string {
	return query.ReplaceAllString(login.ReplaceAllString(text, "://"+forLogin), "${1}"+forQuery)
}
