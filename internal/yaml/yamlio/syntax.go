package yamlio

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var (
	parserMessage    = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	unknownAnchor    = regexp.MustCompile(`(?s)^unknown anchor '(.*)' referenced`)
	controlCharacter = regexp.MustCompile(`[^\t\n\x{85}\P{Cc}]`)
)

const tabbed = "the line is indented with a tab; use spaces"

// slips are what editors, browsers and git leave in a line, of which the parser names only the symptom.
var slips = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`^ *\t\s*\S`), tabbed},
	{
		regexp.MustCompile(`(^ *-?|:)[^ \P{Zs}]`),
		"the line has a no-break space, or the like, where an ordinary space belongs",
	},
	{regexp.MustCompile(`^\x{feff}`), "the line starts with a byte order mark; put a line of --- between joined files"},
	{regexp.MustCompile("^```"), "the line is a Markdown fence; remove it"},
	{regexp.MustCompile(`^(<{7}|={7}|>{7})\s`), "the line marks a merge conflict"},
	{regexp.MustCompile(`^%YAML 1\.2`), "Kubernetes reads YAML 1.1; remove the %YAML line"},
}

func syntaxError(err error, text []byte) error {
	parts := parserMessage.FindStringSubmatch(err.Error())
	if parts == nil {
		return tree.ErrorAt(0, "", "invalid YAML: "+err.Error())
	}
	line, _ := strconv.Atoi(parts[1])
	cause := parts[2]
	switch anchor := unknownAnchor.FindStringSubmatch(cause); {
	case anchor != nil: // the parser quotes the name, which may be an unquoted password
		line = lineAt(text, bytes.Index(text, []byte("*"+anchor[1])))
		cause = "an alias has no anchor; quote a value that starts with *"
	case strings.HasPrefix(cause, "exceeded max depth"):
		return tree.ErrorAt(line, "", tooDeep)
	case strings.HasPrefix(cause, "control characters") && bytes.Contains(text, []byte{0}):
		line, cause = lineAt(text, bytes.IndexByte(text, 0)), "the text holds a NUL byte; save it as UTF-8"
	case strings.HasPrefix(cause, "control characters"):
		if at := controlCharacter.FindIndex(text); at != nil {
			line = lineAt(text, at[0])
		}
	case strings.Contains(cause, "tab character"):
		// The parser names the line on which the value before the tab starts.
		line, cause = firstTabbedLine(text, line), tabbed
	default:
		line, cause = withSlip(text, line, cause)
	}
	return tree.ErrorAt(line, "", "invalid YAML: "+cause)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n"))
}

// withSlip looks for a slip on the line that the parser names, which is 0 for the first, and on the one before.
// A slip may be harmless, so the parser's words stay.
func withSlip(text []byte, reported int, cause string) (int, string) {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; number > max(reported, 1) {
			break
		}
		for _, slip := range slips {
			if number >= reported-1 && slip.pattern.Match(line) {
				return number, cause + ": " + slip.cause
			}
		}
	}
	return reported, cause
}

func firstTabbedLine(text []byte, from int) int {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; number >= from && bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")) {
			return number
		}
	}
	return from
}

var gluedKey = regexp.MustCompile(`^[\w./-]+:[^ \P{Zs}]`)

// GluedKeys returns a warning for each text below n that was surely meant as a key and its value, but has
// a no-break space after the colon. As a map's only entry, or a list's element, that is valid YAML.
func GluedKeys(n *yaml.Node) (warnings []finding.Finding) {
	for i, child := range n.Content {
		startsLine := tree.IsList(n) || i%2 == 1 && child.Line > n.Content[i-1].Line
		if child.Kind != yaml.ScalarNode {
			warnings = append(warnings, GluedKeys(child)...)
		} else if startsLine && child.Style == 0 && child.Line > 0 && gluedKey.MatchString(child.Value) {
			warnings = append(warnings, tree.Errorf(child, "", "this line is read as text, since a no-break space "+
				"follows the colon; use an ordinary space, or quote the text").WithCode(finding.NoBreakSpace))
		}
	}
	return warnings
}
