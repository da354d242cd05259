package conffile

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// iniDialect is what the values of a file say about the program that reads it.
type iniDialect struct {
	quoted     bool // every string is in quotes, as in qemu.conf
	digitBools bool // and it says 1 and 0, never true or false
	variables  bool // NAME=value, which a shell may read
	properties bool // Java's, in which quotes are text and a backslash is not
	indented   bool // its keys are or may be, so an indented line may be taken for a key
	continues  bool // it has continuation lines or a [DEFAULT], so its reader knows such lines
	// postgres says that each value is a word or in single quotes, and that a new one must be too.
	postgres     bool
	singleQuotes bool   // it has strings in single quotes, and none in double ones
	comments     string // as in iniSyntax, and what the file shows
}

var (
	quotedString = regexp.MustCompile(`^("([^"\\]|\\.)*"|'[^']*')\s*(#.*)?$`)
	bracketed    = regexp.MustCompile(`(?s)^(\[\s*(["'\d#].*)?\]|""".*|'''.*|\{\s*[\w-]+\s*=.*\})\s*(#.*)?$`)
	bareLiteral  = regexp.MustCompile(`^([-+]?\d[\d_]*(\.\d+)?|true|false)\s*(#.*)?$`)
	variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
	shellWord    = regexp.MustCompile(`^[\w.,:/@%+=-]*$`)
	laterSetting = regexp.MustCompile(`\n(\[|.*=+[^=\n])`) // not the padding of base64
	paddedNumber = regexp.MustCompile(`^0\d+$`)
	digits       = regexp.MustCompile(`^\d+$`)
)

func dialectOf(file *iniFile) (iniDialect, error) {
	extension := file.syntax.extension
	var quoted, lists, bare, words, zeroOrOne, variables int
	dialect := iniDialect{properties: extension == ".properties", indented: file.syntax.flat}
	for _, entry := range file.entries {
		switch {
		case entry.flag:
			bare++
		case entry.section == "" && extension == "" && isOpaque(entry):
			return dialect, errors.New("it is not INI, YAML, JSON or TOML")
		case entry.section == "" && strings.HasSuffix(entry.value, `\`):
			return dialect, errors.New("it continues lines with a backslash, which INI does not")
		case quotedString.MatchString(entry.value):
			quoted++
		case bracketed.MatchString(entry.value):
			lists++
		case !bareLiteral.MatchString(entry.value):
			bare++
		case entry.value == "0" || entry.value == "1":
			zeroOrOne++
		case unicode.IsLetter(rune(entry.value[0])):
			words++
		}
		if entry.separator == "=" && variableName.MatchString(entry.key) {
			variables++
		}
		dialect.indented = dialect.indented || entry.indent != ""
	}
	sectioned := len(file.headers) > 0
	dialect.variables = extension == ".env" ||
		!sectioned && !dialect.properties && variables > 0 && variables == len(file.entries)
	dialect.continues = file.indentsValues || file.python
	dialect.singleQuotes = file.hasValue(startsWith("'")) && !file.hasValue(startsWith(`"`))
	dialect.postgres = !sectioned && !dialect.variables && !dialect.properties && (file.syntax.postgres ||
		bare > 0 && dialect.singleQuotes && !file.hasValue(isNotForPostgres))
	dialect.comments = file.syntax.comments
	if dialect.postgres || !file.python && !dialect.properties && file.hasValue(stringAndComment.MatchString) {
		dialect.comments += "#"
	}
	plainINI := file.python || sectioned && extension == ".ini"
	if plainINI || bare > 0 || quoted+lists == 0 || dialect.variables || dialect.properties || dialect.postgres {
		return dialect, nil
	}
	if sectioned && lists > 0 {
		return dialect, errTOML
	}
	dialect.quoted, dialect.digitBools = true, !sectioned && zeroOrOne > 0 && words == 0
	dialect.comments += "#"
	return dialect, nil
}

func isNotForPostgres(value string) bool { return !postgresValue.MatchString(value) }

var stringAndComment = regexp.MustCompile(`^("[^"]*"|'[^']*')\s+#`)

func (f *iniFile) hasValue(matches func(string) bool) bool {
	return slices.ContainsFunc(f.entries, func(entry iniEntry) bool { return matches(entry.value) })
}

func startsWith(prefix string) func(string) bool {
	return func(text string) bool { return strings.HasPrefix(text, prefix) }
}

// isOpaque reports whether an entry is rather one value, such as a URL, user:password or base64.
func isOpaque(entry iniEntry) bool {
	return entry.separator == ":" ||
		entry.separator == "=" && strings.Trim(entry.value, "=") == "" && !variableName.MatchString(entry.key)
}
