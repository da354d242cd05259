package yamlio

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// plainWriter writes the commonest documents, block collections of ASCII with no
// comment, anchor or tag, many times faster than the emitter and byte for byte as
// it does. Each method reports false on anything else, which is left to the emitter.
type plainWriter struct {
	text      []byte
	wideLists bool
}

const (
	// maxSimpleKey is the longest key that the emitter writes without a "?".
	maxSimpleKey = 128
	// The emitter puts text that starts with one of these in single quotes.
	indicators = ",[]{}#&*!|>'\"%@`"
)

func writePlain(document *yaml.Node, wideLists bool) ([]byte, bool) {
	w := plainWriter{make([]byte, 0, 512), wideLists}
	ok := isBare(document) && len(document.Content) > 0 && w.collection(document, 0)
	return w.text, ok
}

func isBare(n *yaml.Node) bool {
	return n.Anchor == "" && n.HeadComment == "" && n.LineComment == "" && n.FootComment == "" &&
		(n.Kind == yaml.ScalarNode ||
			n.Kind == yaml.MappingNode && (n.Tag == "" || n.Tag == yaml.NodeTagMap) ||
			n.Kind == yaml.SequenceNode && (n.Tag == "" || n.Tag == yaml.NodeTagSeq)) &&
		(n.Kind == yaml.ScalarNode || n.Style == 0 || n.Style == yaml.FlowStyle && len(n.Content) == 0)
}

func (w *plainWriter) write(text string) { w.text = append(w.text, text...) }

func (w *plainWriter) indent(spaces int) {
	for range spaces {
		w.text = append(w.text, ' ')
	}
}

// collection writes a map or a list with entries. The first starts where the text ends.
func (w *plainWriter) collection(n *yaml.Node, depth int) bool {
	for i := 0; i < len(n.Content); i++ {
		if i > 0 {
			w.indent(depth)
		}
		if n.Kind == yaml.SequenceNode {
			w.write("-")
		} else if key := n.Content[i]; len(key.Value) <= maxSimpleKey && key.Kind == yaml.ScalarNode && isBare(key) && w.line(key) {
			w.write(":")
			i++
		} else {
			return false
		}
		if !w.value(n.Content[i], depth, n.Kind == yaml.SequenceNode) {
			return false
		}
	}
	return true
}

// value writes what follows the dash or the colon of an entry at depth.
func (w *plainWriter) value(n *yaml.Node, depth int, inList bool) bool {
	switch {
	case !isBare(n):
		return false
	case n.Kind == yaml.ScalarNode && strings.Contains(n.Value, "\n"):
		return w.block(n, depth+2)
	case n.Kind == yaml.ScalarNode:
		w.write(" ")
		ok := w.line(n)
		w.write("\n")
		return ok
	case len(n.Content) == 0 && n.Kind == yaml.MappingNode:
		w.write(" {}\n")
		return true
	case len(n.Content) == 0:
		w.write(" []\n")
		return true
	case inList:
		w.write(" ")
		return n.Kind == yaml.MappingNode && w.collection(n, depth+2)
	}
	if n.Kind == yaml.MappingNode || w.wideLists {
		depth += 2
	}
	w.write("\n")
	w.indent(depth)
	return w.collection(n, depth)
}

// line writes a scalar of one line.
func (w *plainWriter) line(n *yaml.Node) bool {
	switch {
	case !isPrintable(n.Value):
		return false
	case n.Style == 0 && needsNoQuotes(n.Value):
		w.write(n.Value)
		return n.Tag == "" || n.Tag == (&yaml.Node{Kind: yaml.ScalarNode, Value: n.Value}).ShortTag()
	case n.Style == yaml.SingleQuotedStyle, n.Style == 0 && strings.IndexAny(n.Value, indicators) == 0:
		w.write("'" + strings.ReplaceAll(n.Value, "'", "''") + "'")
	case n.Style == yaml.DoubleQuotedStyle:
		w.write(`"` + strings.ReplaceAll(strings.ReplaceAll(n.Value, `\`, `\\`), `"`, `\"`) + `"`)
	default:
		return false
	}
	return n.Tag == yaml.NodeTagString
}

// block writes a literal block that needs no hint but that of a missing last line end.
func (w *plainWriter) block(n *yaml.Node, depth int) bool {
	body, ended := strings.CutSuffix(n.Value, "\n")
	if n.Style&^yaml.LiteralStyle != 0 || n.Tag != yaml.NodeTagString || n.Value[0] <= ' ' || strings.HasSuffix(body, "\n") {
		return false
	}
	if w.write(" |"); !ended {
		w.write("-")
	}
	w.write("\n")
	for line := range strings.SplitSeq(body, "\n") {
		if !isPrintable(line) || strings.HasSuffix(line, " ") {
			return false
		}
		if line != "" {
			w.indent(depth)
		}
		w.write(line)
		w.write("\n")
	}
	return true
}

func isPrintable(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func needsNoQuotes(text string) bool {
	if text == "" || text == "-" || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") {
		return false
	}
	first, last := text[0], text[len(text)-1]
	return strings.IndexByte(indicators+" ?:<", first) < 0 && last != ' ' && last != ':' &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #")
}
