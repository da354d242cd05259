package yamlio

import (
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// characters is a set of the kinds of character that decide how a text is quoted.
type characters uint8

const (
	punctuation characters = 1 << iota // it may end a plain scalar
	lineEnd
	tab
	rare // the emitter escapes it, or takes it for a line end
)

func classify(text string) (found characters) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z':
		case c == ':' || c == '#' || c == ',' || c == '?' || c == '[' || c == ']' || c == '{' || c == '}':
			found |= punctuation
		case ' ' <= c && c <= '~':
		case c == '\n':
			found |= lineEnd
		case c == '\t':
			found |= tab
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if r < 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || r >= utf8.RuneError {
				return rare
			}
			i += size - 1
		}
	}
	return found
}

// isLiteral reports whether the emitter writes n as a block under a |. It quotes text with a space at a line's end.
func isLiteral(n *yaml.Node) bool {
	return n.Tag == yaml.NodeTagString && !strings.HasSuffix(n.Value, " ") && !strings.Contains(n.Value, " \n") &&
		(n.Style == yaml.LiteralStyle && n.Value != "" || n.Style == 0 && strings.Contains(n.Value, "\n"))
}

// literal writes a block that needs no hint but that of a missing last line end.
func (w *plainWriter) literal(text string, indent int) bool {
	body, ended := strings.CutSuffix(text, "\n")
	if text[0] <= ' ' || strings.HasSuffix(body, "\n") || classify(text)&rare != 0 {
		return false
	}
	w.write(" |")
	if !ended {
		w.write("-")
	}
	for line := range strings.SplitSeq(body, "\n") {
		w.newLine(min(len(line), 1) * indent) // an empty line is not indented
		w.write(line)
	}
	return true
}

// isQuotedOverLines reports whether the emitter keeps n in single quotes over several lines, as PyYAML writes long text.
func isQuotedOverLines(n *yaml.Node) bool {
	return n.Style == yaml.SingleQuotedStyle && classify(n.Value)&^punctuation == lineEnd &&
		!strings.Contains(n.Value, " \n") && !strings.Contains(n.Value, "\n ")
}

// quotedLines writes one more line end for each run of them, since a reader folds the first away.
func (w *plainWriter) quotedLines(text string, indent int) {
	w.write(" '")
	before := ""
	for i, line := range strings.Split(strings.ReplaceAll(text, "'", "''"), "\n") {
		if i == 1 || before != "" {
			w.write("\n")
		}
		if i > 0 {
			w.newLine(min(len(line), 1) * indent)
		}
		w.write(line)
		before = line
	}
	w.write("'")
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// scalar writes n on one line: in its own style if that can hold its value, and else in quotes.
func (w *plainWriter) scalar(n *yaml.Node, inFlow bool) bool {
	found, isString := classify(n.Value), n.Tag == yaml.NodeTagString
	fitsTag := n.Style != 0 || n.Tag == "" || n.Tag == impliedTag(n.Value)
	switch {
	case found&rare != 0:
		return false
	case n.Style == 0 && fitsTag && needsNoQuotes(n.Value, found, inFlow):
		w.write(n.Value)
		return true
	case isQuotedOverLines(n):
		return false
	case (n.Style == yaml.SingleQuotedStyle || n.Style == 0 && fitsTag) && found&(lineEnd|tab) == 0:
		w.write("'")
		w.write(strings.ReplaceAll(n.Value, "'", "''"))
		w.write("'")
		return isString
	}
	w.write(`"`)
	w.write(escapes.Replace(n.Value))
	w.write(`"`)
	return isString && (n.Style == 0 || n.Style == yaml.DoubleQuotedStyle || n.Style == yaml.SingleQuotedStyle ||
		n.Style == yaml.LiteralStyle && (inFlow || !isLiteral(n)))
}

// impliedTag returns the type that text has without quotes. Most words can only be strings.
func impliedTag(text string) string {
	if text != "" && text[0] >= 'A' && (len(text) > len("false") || !strings.ContainsAny(text[:1], "nNtTfF~")) {
		return yaml.NodeTagString
	}
	return (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag()
}

func needsNoQuotes(text string, found characters, inFlow bool) bool {
	if text == "" || found&(lineEnd|tab) != 0 || text[len(text)-1] == ' ' {
		return false
	}
	switch first := text[0]; {
	case 'a' <= first && first <= 'z':
	case strings.IndexByte(" ,[]{}#&*!|>'\"%@`", first) >= 0,
		(first == '-' || first == '?') && (len(text) == 1 || text[1] == ' '),
		strings.HasPrefix(text, "---"), strings.HasPrefix(text, "..."):
		return false
	}
	return found&punctuation == 0 || !strings.HasSuffix(text, ":") && !strings.Contains(text, ": ") &&
		!strings.Contains(text, " #") && (!inFlow || !strings.ContainsAny(text, ":,?[]{}"))
}
