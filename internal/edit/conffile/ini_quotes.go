package conffile

import (
	"errors"
	"regexp"
	"strings"
)

// postgresWord is what PostgreSQL reads without quotes: a name, or a number with its unit.
const postgresWord = `[A-Za-z_]\w*|[-+]?\d+[A-Za-z]*|[-+]?\d*\.\d+`

var (
	postgresBare    = regexp.MustCompile(`^(` + postgresWord + `)$`)
	postgresValue   = regexp.MustCompile(`^(` + postgresWord + `|'([^']|'')*')\s*(#.*)?$`)
	commentedString = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(\s*#.*|\s+;.*)$`)
)

// cutComment splits a value from the comment after it. The comment starts with its white space,
// and is empty unless the file's reader is known to take it for one.
func (d iniDialect) cutComment(value string) (rest, comment string) {
	rest = value
	if match := commentedString.FindStringSubmatch(value); match != nil && !d.properties {
		rest = match[1]
	} else if at := strings.IndexAny(value, d.comments); at >= 0 && !strings.ContainsAny(value[:at], "\"'[\n") {
		rest = value[:backOverBlanks(value, at)]
	}
	comment = value[len(rest):]
	if start := skipBlanks(comment, 0); start == 0 || strings.IndexByte(d.comments, comment[start]) < 0 ||
		strings.Contains(comment, "\n") {
		return rest, ""
	}
	return rest, comment
}

// withCommentOf returns value with the comment that followed old, where both fit on a line.
func (d iniDialect) withCommentOf(old, value string) string {
	if _, own := d.cutComment(value); own != "" || value == "" || strings.Contains(value, "\n") {
		return value
	}
	_, comment := d.cutComment(old)
	return value + comment
}

// inQuotes returns text in the quotes that its slot has, or else in any that need no escape.
// Readers differ on escapes.
func (s slot) inQuotes(text string) (string, error) {
	prefersSingle := strings.HasPrefix(s.old, "'") || s.singleQuotes && !strings.HasPrefix(s.old, `"`)
	switch fitsSingle := !strings.Contains(text, "'"); {
	case !strings.ContainsAny(text, `"\`) && (!prefersSingle || !fitsSingle):
		return `"` + text + `"`, nil
	case fitsSingle:
		return "'" + text + "'", nil
	default:
		return "", errMixedQuotes
	}
}

var errMixedQuotes = errors.New(
	"the value mixes quotes or backslashes in a way that a quoted string of this file cannot hold")

// forPostgres quotes all but a word, and a word too if it replaces a quoted string.
func (s slot) forPostgres(text string, keepsQuotes bool) (string, error) {
	switch {
	case strings.HasPrefix(text, "'") && postgresValue.MatchString(text),
		postgresBare.MatchString(text) && !keepsQuotes:
		return text, nil
	case !s.syntax.postgres && strings.ContainsAny(text, `'\`): // only the file's name tells how to escape them
		return "", errMixedQuotes
	default:
		return "'" + strings.NewReplacer("'", "''", `\`, `\\`).Replace(text) + "'", nil
	}
}

func isWrapped(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[0] == text[len(text)-1]
}

func unwrapped(text string) string {
	if isWrapped(text) {
		return text[1 : len(text)-1]
	}
	return text
}
