package conffile

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// iniDialect is what the values of a file say about the program that reads it.
type iniDialect struct {
	quoted     bool // every string is in quotes, as in qemu.conf
	digitBools bool // and it says 1 and 0, never true or false
	variables  bool // NAME=value, which a shell may read
	properties bool // Java's, in which quotes are text and a backslash is not
	indented   bool // its keys are or may be, so an indented line may be taken for a key
	continues  bool // it has continuation lines or a [DEFAULT], so its reader knows such lines
}

var (
	quotedString = regexp.MustCompile(`^("([^"\\]|\\.)*"|'[^']*')\s*(#.*)?$`)
	bracketed    = regexp.MustCompile(`(?s)^(\[\s*(["'\d#].*)?\]|""".*|'''.*|\{\s*[\w-]+\s*=.*\})\s*(#.*)?$`)
	bareLiteral  = regexp.MustCompile(`^([-+]?\d[\d_]*(\.\d+)?|true|false)\s*(#.*)?$`)
	variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
	shellWord    = regexp.MustCompile(`^[\w.,:/@%+=-]*$`)
	laterSetting = regexp.MustCompile(`\n(\[|.*=+[^=\n])`) // not the padding of base64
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
	_, hasDefault := file.sections["DEFAULT"]
	dialect.continues = len(file.continued) > 0 || hasDefault
	plainINI := hasDefault || sectioned && extension == ".ini"
	if plainINI || bare > 0 || quoted+lists == 0 || dialect.variables || dialect.properties {
		return dialect, nil
	}
	if sectioned && lists > 0 {
		return dialect, errTOML
	}
	dialect.quoted, dialect.digitBools = true, !sectioned && zeroOrOne > 0 && words == 0
	return dialect, nil
}

// isOpaque reports whether an entry is rather one value, such as a URL, user:password or base64.
func isOpaque(entry iniEntry) bool {
	return entry.separator == ":" ||
		entry.separator == "=" && strings.Trim(entry.value, "=") == "" && !variableName.MatchString(entry.key)
}

// slot is where a value is written.
type slot struct {
	iniDialect
	inSection bool
	flat      bool
	old       string // the value that it replaces
}

// isTyped reports whether n is OpenStack-Helm's {type: multistring or csv, values: [...]}.
func isTyped(n *yaml.Node) bool {
	kind := tree.Text(n, "type")
	return (kind == "multistring" || kind == "csv") && len(n.Content) == 4 && tree.Get(n, "values") != nil
}

// spell returns the value of each line that a key gets: none to remove it, several for a multistring.
func (s slot) spell(n *yaml.Node) ([]string, error) {
	values := []*yaml.Node{n}
	switch {
	case tree.IsNull(n):
		return nil, nil
	case tree.IsMap(n) && !isTyped(n):
		return nil, errors.New(
			"a value in an INI file is a scalar, a list, or {type: multistring or csv, values: [...]}")
	case tree.IsMap(n):
		values[0] = tree.Get(n, "values")
		if tree.Text(n, "type") == "multistring" && tree.IsList(values[0]) {
			values = values[0].Content
		}
	}
	if s.quoted && s.inSection && !tree.IsScalar(n) {
		return nil, errors.New("the file reads as INI and as TOML, which write several values differently; " +
			"give a single value, or use $edit")
	}
	spelled := make([]string, len(values))
	for i, value := range values {
		var err error
		if spelled[i], err = s.spellOne(value); err != nil {
			return nil, err
		}
	}
	return spelled, nil
}

func (s slot) spellOne(n *yaml.Node) (string, error) {
	elements := []*yaml.Node{n}
	if tree.IsList(n) {
		elements = n.Content
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		if !tree.IsScalar(element) {
			return "", errors.New("a list in an INI file holds single values, not " + tree.Shape(element))
		}
		if texts[i] = Text(element); hasControl(strings.ReplaceAll(texts[i], "\n", "")) {
			return "", errors.New("the value has a control character, which an INI file cannot hold")
		}
		if s.quoted {
			var err error
			if texts[i], err = s.literal(element); err != nil {
				return "", err
			}
		}
	}
	switch {
	case s.quoted && tree.IsList(n):
		return "[" + strings.Join(texts, ", ") + "]", nil
	case s.quoted:
		return texts[0], nil
	default:
		return s.bare(strings.Join(texts, ","), tree.IsString(n))
	}
}

// literal spells a scalar for a file whose strings are quoted. A setting keeps
// its type where it can. Readers differ on escapes, so it uses none.
func (s slot) literal(n *yaml.Node) (string, error) {
	text, replacesString := Text(n), quotedString.MatchString(s.old)
	truth, isBool := tree.Value(n).(bool)
	switch {
	case isBool && !replacesString:
		return s.spellBool(truth), nil
	case !tree.IsString(n) && !replacesString, digits.MatchString(text) && digits.MatchString(s.old):
		return text, nil
	case strings.Contains(text, "\n"):
		return "", errors.New("the value has a line break, which a quoted string of this file cannot hold")
	case isWrapped(text) && !strings.ContainsAny(text[1:len(text)-1], text[:1]+`\`):
		return text, nil
	case !strings.ContainsAny(text, `"\`):
		return `"` + text + `"`, nil
	case !strings.Contains(text, "'"):
		return "'" + text + "'", nil
	default:
		return "", errors.New(
			"the value mixes quotes or backslashes in a way that a quoted string of this file cannot hold")
	}
}

func (s slot) spellBool(truth bool) string {
	switch {
	case truth && s.digitBools:
		return "1"
	case s.digitBools:
		return "0"
	case truth:
		return "true"
	default:
		return "false"
	}
}

func (s slot) bare(text string, isString bool) (string, error) {
	padded := text != strings.TrimSpace(text)
	switch {
	case s.variables && !shellWord.MatchString(text):
		return "", errors.New("a shell may read this file of variables, so a value may hold only letters, " +
			"digits and _.,:/@%+=-; use $edit, or replace the file")
	case strings.Contains(text, "\n"):
		return text, s.checkLines(text)
	case s.properties && strings.Contains(text, `\`), (!s.inSection || s.flat) && strings.HasSuffix(text, `\`):
		return "", errors.New("the value has a backslash, which this file would take for an escape")
	case padded && !s.inSection:
		return "", errors.New("the value starts or ends with a space, which this file would drop")
	case padded: // oslo.config strips one pair of quotes, and knows no escapes
		return `"` + text + `"`, nil
	case isString && !s.properties && isWrapped(s.old) && !strings.ContainsAny(text, `"'\`):
		return s.old[:1] + text + s.old[:1], nil
	default:
		return text, nil
	}
}

// checkLines refuses text that continuation lines cannot carry whole.
func (s slot) checkLines(text string) error {
	if !s.inSection || s.indented {
		return errors.New("the value has a line break, and this file has no continuation lines")
	}
	if strings.HasSuffix(text, "\n") {
		return errors.New(
			"the value ends in a line break, which an INI file cannot hold; start a block with |- instead of |")
	}
	for i, line := range strings.Split(text, "\n") {
		if line != strings.TrimSpace(line) || line == "" && i > 0 {
			return errors.New("the value has an empty or indented line, which an INI file cannot hold")
		}
	}
	if !s.continues && laterSetting.MatchString(text) {
		return errors.New("a line of the value looks like a key or a section, " +
			"and nothing in this file shows that its reader knows continuation lines")
	}
	return nil
}

func isWrapped(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[0] == text[len(text)-1]
}

// hasControl reports whether text has what some reader takes for a line end, or cannot read.
func hasControl(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool {
		return r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\ufeff'
	})
}
