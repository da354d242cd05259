package conffile

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// slot is where a value is written.
type slot struct {
	iniDialect
	inSection bool
	syntax    iniSyntax
	old       string // the value that it replaces, without its comment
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
			"a value in an INI file is a scalar, a list, or {type: multistring or csv, values: [...]}; " +
				"for a section such as [a.b], write a.b as one key")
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
		if s.syntax.extension == ".cnf" && strings.Contains(texts[i], `\`) && !isWrapped(texts[i]) {
			return "", errors.New("the value has a backslash, which this file takes for an escape; " +
				"write the value in quotes, with the escapes that you mean")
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
		keepsQuotes := tree.IsString(n) && isWrapped(s.old) || tree.IsList(n) && quotedString.MatchString(s.old)
		return s.bare(strings.Join(texts, ","), keepsQuotes && !s.properties)
	}
}

// literal spells a scalar for a file whose strings are quoted. A setting keeps its type where it can.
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
	default:
		return s.inQuotes(text)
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

// bare spells a value for a file whose strings need no quotes. keepsQuotes says that the old value had some.
func (s slot) bare(text string, keepsQuotes bool) (string, error) {
	padded := text != strings.TrimSpace(text)
	keepsOwnQuotes := keepsQuotes && !isWrapped(text) && !strings.ContainsAny(text, s.old[:1]+`\`)
	switch {
	case s.variables && !shellWord.MatchString(text):
		return "", errors.New("a shell may read this file of variables, so a value may hold only letters, " +
			"digits and _.,:/@%+=-; use $edit, or replace the file")
	case strings.Contains(text, "\n"):
		return text, s.checkLines(text)
	case s.postgres:
		return s.forPostgres(text, keepsQuotes)
	case s.properties && strings.Contains(text, `\`), (!s.inSection || s.syntax.flat) && strings.HasSuffix(text, `\`):
		return "", errors.New("the value has a backslash, which this file would take for an escape")
	case strings.ContainsAny(text, s.comments) && !quotedString.MatchString(text): // the reader would cut it there
		return s.inQuotes(text)
	case padded && !s.inSection && !keepsOwnQuotes:
		return "", errors.New("the value starts or ends with a space, which this file would drop")
	case padded && s.inSection: // oslo.config strips one pair of quotes, and knows no escapes
		return `"` + text + `"`, nil
	case keepsOwnQuotes:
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

// hasControl reports whether text has what some reader takes for a line end, or cannot read.
func hasControl(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool {
		return r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\ufeff'
	})
}
