package yamlio

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// plainWriter writes the commonest documents many times faster than the emitter, and byte for byte as it does.
// Each method reports false on anything else, such as an anchor, a tag or folded text, which is left to the emitter.
type plainWriter struct {
	text      []byte
	wideLists bool
}

// maxSimpleKey is the longest key that the emitter writes without a "?".
const maxSimpleKey = 128

// writePlain appends a document to text.
func writePlain(text []byte, document *yaml.Node, wideLists bool) ([]byte, bool) {
	w := plainWriter{text, wideLists}
	ok := isBlock(document) && isBare(document) && document.LineComment == "" &&
		(document.HeadComment == "" || document.Content[0].HeadComment == "" && w.headComment(document, 0)) &&
		w.block(document, 0)
	return append(w.text, '\n'), ok
}

// isBare reports whether n has nothing but its data, its style, and comments before it or on its line.
func isBare(n *yaml.Node) bool {
	return n.Anchor == "" && n.Alias == nil && n.FootComment == "" && (n.Kind == yaml.ScalarNode ||
		n.Kind == yaml.MappingNode && (n.Tag == "" || n.Tag == yaml.NodeTagMap) && n.Style&^yaml.FlowStyle == 0 ||
		n.Kind == yaml.SequenceNode && (n.Tag == "" || n.Tag == yaml.NodeTagSeq) && n.Style&^yaml.FlowStyle == 0)
}

// isBlock reports whether n is a map or a list that has a line for each entry.
func isBlock(n *yaml.Node) bool { return len(n.Content) > 0 && n.Style == 0 }

func (w *plainWriter) write(text string) { w.text = append(w.text, text...) }

func (w *plainWriter) newLine(indent int) {
	const spaces = "                                "
	w.write("\n")
	for ; indent > 0; indent -= len(spaces) {
		w.write(spaces[:min(indent, len(spaces))])
	}
}

// block writes the entries of a map or a list. The first starts where the text ends, and the last has no line end.
func (w *plainWriter) block(n *yaml.Node, indent int) bool {
	inList := n.Kind == yaml.SequenceNode
	for i := 0; i < len(n.Content); i++ {
		if i > 0 {
			w.newLine(indent)
		}
		if !w.headComment(n.Content[i], indent) {
			return false
		}
		if inList {
			w.write("-")
		} else {
			if !w.key(n.Content[i], false) || n.Content[i+1].HeadComment != "" {
				return false
			}
			i++
		}
		if !w.value(n.Content[i], indent, inList) {
			return false
		}
	}
	return true
}

func (w *plainWriter) key(n *yaml.Node, inFlow bool) bool {
	ok := n.Kind == yaml.ScalarNode && isBare(n) && n.LineComment == "" && len(n.Value) <= maxSimpleKey &&
		!strings.Contains(n.Value, "\n") && w.scalar(n, inFlow)
	w.write(":")
	return ok
}

// value writes what follows the dash or the colon of an entry.
func (w *plainWriter) value(n *yaml.Node, indent int, inList bool) bool {
	switch {
	case !isBare(n):
		return false
	case isLiteral(n):
		return n.LineComment == "" && w.literal(n.Value, indent+2)
	case isQuotedOverLines(n):
		w.quotedLines(n.Value, indent+2)
		return n.Tag == yaml.NodeTagString && w.lineComment(n)
	case n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Tag == yaml.NodeTagNull:
		return n.LineComment == ""
	case n.Kind == yaml.ScalarNode:
		w.write(" ")
		return w.scalar(n, false) && w.lineComment(n)
	case n.LineComment != "":
		return false
	case !isBlock(n):
		w.write(" ")
		return w.flow(n)
	case inList:
		w.write(" ")
		return n.Kind == yaml.MappingNode && w.block(n, indent+2)
	case n.Kind == yaml.MappingNode || w.wideLists:
		indent += 2
	}
	w.newLine(indent)
	return w.block(n, indent)
}

// flow writes a map in braces, or a list in brackets.
func (w *plainWriter) flow(n *yaml.Node) bool {
	marks := "[]"
	if n.Kind == yaml.MappingNode {
		marks = "{}"
	}
	w.write(marks[:1])
	for i, child := range n.Content {
		if !isBare(child) || child.HeadComment != "" || child.LineComment != "" {
			return false
		}
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if i > 0 && (isKey || n.Kind == yaml.SequenceNode) {
			w.write(",")
		}
		if i > 0 {
			w.write(" ")
		}
		var ok bool
		switch {
		case isKey:
			ok = w.key(child, true)
		case child.Kind == yaml.ScalarNode:
			ok = w.scalar(child, true)
		default:
			ok = w.flow(child)
		}
		if !ok {
			return false
		}
	}
	w.write(marks[1:])
	return true
}

func (w *plainWriter) headComment(n *yaml.Node, indent int) bool {
	afterComment := false
	for line := range strings.Lines(n.HeadComment) {
		switch line = strings.TrimSuffix(line, "\n"); {
		case isComment(line):
			w.write(line)
		case line == "" && afterComment && !strings.HasSuffix(n.HeadComment, "\n"):
			w.text = w.text[:len(w.text)-indent] // an empty line between two paragraphs is not indented
		default:
			return false
		}
		w.newLine(indent)
		afterComment = true
	}
	return true
}

func (w *plainWriter) lineComment(n *yaml.Node) bool {
	if n.LineComment != "" {
		w.write(" " + n.LineComment)
	}
	return n.LineComment == "" || isComment(n.LineComment)
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") && classify(line)&^punctuation == 0
}
