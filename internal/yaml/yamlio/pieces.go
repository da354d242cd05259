package yamlio

import (
	"bytes"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	pieceSize = 64 << 10
	itemsKey  = "items:\n"
)

// piece is a part of a text that can be parsed alone.
type piece struct {
	text        []byte
	linesBefore int
	// continuesItems is set if it starts in the list of items that the piece before it ends with.
	continuesItems bool
	documents      []*yaml.Node
}

// parseInPieces parses a long text on all cores. It gives up, for parseYAML to
// decide, on a short text, on any fault, and if the pieces do not fit together:
// a cut inside a quoted scalar or between an anchor and its alias is a fault.
func parseInPieces(text []byte, size int) (documents []*yaml.Node, ok bool) {
	if len(text) < 2*size || hasRareLineBreak(string(text)) {
		return nil, false
	}
	pieces := cut(text, size)
	if len(pieces) < 2 {
		return nil, false
	}
	parallel.Each(len(pieces), func(i int) { pieces[i].parse() })
	for _, p := range pieces {
		if len(p.documents) == 0 {
			return nil, false
		}
		if p.continuesItems {
			if !joinItems(documents[len(documents)-1], p.documents[0]) {
				return nil, false
			}
			p.documents = p.documents[1:]
		}
		documents = append(documents, p.documents...)
	}
	return documents, true
}

// cut parts a stream between documents, and a single document between items.
func cut(text []byte, size int) []piece {
	isStream := bytes.Contains(text, []byte("\n---")) || bytes.Contains(text, []byte("\n..."))
	mark := []byte("\n- ")
	if isStream {
		mark = []byte("\n---\n")
	}
	var pieces []piece
	next := piece{text: text}
	for at := size; at < len(next.text)-size; {
		skipped := bytes.Index(next.text[at:], mark)
		if skipped < 0 {
			break
		}
		at += skipped + 1
		done, rest := next.text[:at], next.text[at:]
		lineBefore := done[bytes.LastIndexByte(done[:at-1], '\n')+1:]
		lineAfter, _, _ := bytes.Cut(rest[len(mark)-1:], []byte("\n"))
		if isPlainField(lineBefore) && isPlainField(lineAfter) {
			next.text = done
			pieces = append(pieces, next)
			lines := next.linesBefore + bytes.Count(done, []byte("\n"))
			next, at = piece{text: rest, linesBefore: lines, continuesItems: !isStream}, size
		}
	}
	return append(pieces, next)
}

// isPlainField reports whether a line has a key and its value, and no comment, which a cut beside it
// could give to another node.
func isPlainField(line []byte) bool {
	_, value, _ := bytes.Cut(line, []byte(": "))
	return len(bytes.TrimSpace(value)) > 0 && !bytes.ContainsAny(line, "#&!%")
}

func (p *piece) parse() {
	text, shift := p.text, p.linesBefore
	if p.continuesItems {
		text, shift = slices.Concat([]byte(itemsKey), text), shift-1
	}
	p.documents, _ = parseYAML(text)
	for _, document := range p.documents {
		tree.Walk(document, func(n *yaml.Node) { n.Line += shift })
	}
}

// joinItems appends rest, which starts with the key "items", to a document that must end in such a list at column 0.
func joinItems(document, rest *yaml.Node) bool {
	last := len(document.Content) - 1
	if !tree.IsMap(document) || last < 0 || document.Style != 0 || document.Content[last-1].Value != "items" {
		return false
	}
	items := document.Content[last]
	if !tree.IsList(items) || items.Style != 0 || items.Column != 1 {
		return false
	}
	items.Content = append(items.Content, rest.Content[1].Content...)
	document.Content = append(document.Content, rest.Content[2:]...)
	document.Content[last-1].FootComment, document.FootComment = rest.Content[0].FootComment, rest.FootComment
	return true
}
