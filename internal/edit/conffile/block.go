package conffile

import (
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

func isBlockScalar(n *yaml.Node) bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func isQuoted(n *yaml.Node) bool { return n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 }

// editBlock turns the block map old into want.
func (e *editor) editBlock(old, want *yaml.Node) {
	pending, added := tree.Fields(want), tree.Map()
	var lastKey, lastValue *yaml.Node
	for key, value := range tree.Pairs(old) {
		wanted := pending[key.Value]
		if isInherited(key) {
			if same(value, wanted) {
				delete(pending, key.Value)
			}
			continue
		}
		if wanted == nil {
			e.replace(e.lineOffset(key), e.endOfPair(key, value), "")
		} else if !same(value, wanted) {
			e.editPair(key, value, wanted)
		}
		delete(pending, key.Value)
		lastKey, lastValue = key, value
	}
	for key, value := range tree.Pairs(want) {
		if pending[key.Value] != nil {
			added.Content = append(added.Content, key, value)
		}
	}
	if len(added.Content) == 0 && len(want.Content) > 0 {
		return
	}
	if lastKey == nil { // the map is only a merge key
		end := nextLine(e.text, e.offsetOf(old))
		e.replace(end, end, e.blockText(added, e.indentAt(old)))
		return
	}
	end := e.endOfPair(lastKey, lastValue)
	if !strings.HasSuffix(e.text[:end], "\n") && isBlockScalar(lastLeaf(lastValue)) {
		end = e.lineOffset(lastKey) // a line end after the block would become part of it
	}
	e.replace(end, end, e.blockText(added, e.indentAt(lastKey)))
}

// isInherited reports whether a key comes from a merge key, and so is written elsewhere.
func isInherited(key *yaml.Node) bool { return key.Alias != nil }

func isBlockCollection(n *yaml.Node) bool { return len(n.Content) > 0 && !isFlow(n) && n.Alias == nil }

func (e *editor) editPair(key, old, want *yaml.Node) {
	colon, end := e.afterColon(key), e.endOfPair(key, old)
	bothMaps := tree.IsMap(old) && tree.IsMap(want) && old.Alias == nil
	inFlow := isFlow(old) && len(old.Content) > 0 && old.Alias == nil
	switch {
	case bothMaps && inFlow:
		e.editFlow(skipProperties(e.text, colon), old, want)
	case bothMaps && isBlockCollection(old) && len(want.Content) > 0:
		e.editBlock(old, want)
	case inFlow && addedTo(old, want) != nil:
		e.appendToFlow(skipProperties(e.text, colon), addedTo(old, want))
	case isBlockCollection(old) && old.Anchor == "" && addedTo(old, want) != nil:
		e.replace(end, end, e.blockText(tree.List(addedTo(old, want)...), e.indentAt(old)))
	case inFlow:
		e.replace(colon, endOfBrackets(e.text, skipProperties(e.text, colon)), " "+e.flowText(want))
	case len(want.Content) > 0:
		indent := e.indentAt(key) + "  "
		if isBlockCollection(old) && tree.IsList(old) && tree.IsList(want) && old.Anchor == "" {
			indent = e.indentAt(old)
		}
		lines := strings.TrimSuffix(e.blockText(want, indent), "\n")
		e.replace(colon, beforeLineEnd(e.text, end), e.commentAfter(colon, old)+"\n"+lines)
	default:
		gap := " "
		if start := skipBlanks(e.text, colon); start > colon && tree.IsScalar(old) {
			gap = e.text[colon:start]
		}
		e.replace(colon, beforeLineEnd(e.text, end),
			gap+strings.TrimSuffix(e.encode(want, 0), "\n")+e.commentAfter(colon, old))
	}
}

// commentAfter returns the comment that ends the line of a key, with the space before it.
func (e *editor) commentAfter(colon int, value *yaml.Node) string {
	rest := e.text[colon:max(colon, beforeLineEnd(e.text, nextLine(e.text, colon)))]
	from := 0
	if start := skipProperties(rest, 0); start < len(rest) && isQuoted(value) && value.Alias == nil {
		from = endOfQuoted(rest, start)
	}
	for at := from + 1; at < len(rest); at++ {
		if rest[at] == '#' && isSpace(rest[at-1]) {
			return rest[backOverBlanks(rest, at):]
		}
	}
	return ""
}

func (d *document) lineOffset(n *yaml.Node) int { return d.lines[min(max(n.Line, 1), len(d.lines))-1] }

func (d *document) indentAt(n *yaml.Node) string { return indentOf(d.text[d.lineOffset(n):]) }

// offsetOf returns where n starts. The parser counts columns in characters.
func (d *document) offsetOf(n *yaml.Node) int {
	offset := d.lineOffset(n)
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(d.text[offset:])
		offset += size
	}
	return offset
}

func (d *document) afterColon(key *yaml.Node) int {
	at := skipProperties(d.text, d.offsetOf(key))
	if isQuoted(key) && at < len(d.text) {
		at = endOfQuoted(d.text, at)
	}
	for ; at < len(d.text); at++ {
		if d.text[at] == ':' && (at+1 == len(d.text) || isSpace(d.text[at+1])) {
			return at + 1
		}
	}
	return at
}

// lastLeaf returns the last scalar, alias or flow collection that is written in n.
func lastLeaf(n *yaml.Node) *yaml.Node {
	if !isBlockCollection(n) {
		return n
	}
	if tree.IsList(n) {
		return lastLeaf(n.Content[len(n.Content)-1])
	}
	for i := len(n.Content) - 2; i >= 0; i -= 2 {
		if !isInherited(n.Content[i]) {
			return lastLeaf(n.Content[i+1])
		}
	}
	return n
}

// endOfPair returns the offset after the last line of a pair. Comments and blank lines after it are not its own.
func (d *document) endOfPair(key, value *yaml.Node) int {
	leaf := lastLeaf(value)
	at := max(d.offsetOf(key), d.offsetOf(leaf))
	switch start := skipProperties(d.text, at); {
	case leaf.Alias != nil || start == len(d.text):
	case isFlow(leaf):
		at = endOfBrackets(d.text, start)
	case isQuoted(leaf):
		at = endOfQuoted(d.text, start)
	case isBlockScalar(leaf):
		at = d.lastLineOfBlock(start, leaf.Value)
	case leaf.Value == "" && leaf == value:
		at = d.offsetOf(key)
	}
	end, indent := nextLine(d.text, at), len(d.indentAt(key))
	for at = end; at < len(d.text); at = nextLine(d.text, at) {
		line := d.text[at:nextLine(d.text, at)]
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		if len(indentOf(line)) <= indent {
			break
		}
		end = at + len(line)
	}
	return end
}

// lastLineOfBlock returns an offset in the last line of the block scalar whose header is at header.
func (d *document) lastLineOfBlock(header int, value string) int {
	if strings.TrimSpace(value) == "" {
		return header
	}
	last, indent := header, -1
	for at := nextLine(d.text, header); at < len(d.text); at = nextLine(d.text, at) {
		line := d.text[at:nextLine(d.text, at)]
		if strings.TrimSpace(line) == "" {
			if strings.HasSuffix(value, "\n\n") {
				last = at
			}
			continue
		}
		if indent < 0 {
			indent = len(indentOf(line)) - len(indentOf(strings.TrimLeft(value, "\n")))
		}
		if len(indentOf(line)) < indent {
			break
		}
		last = at
	}
	return last
}
