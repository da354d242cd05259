package conffile

import (
	"regexp"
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
	for i := 0; i < len(old.Content); i += 2 {
		key, value := old.Content[i], old.Content[i+1]
		wanted := pending[key.Value]
		if isInherited(key) {
			if same(value, wanted) {
				delete(pending, key.Value)
			}
			continue
		}
		if wanted == nil {
			nextStays := i+2 < len(old.Content) && pending[old.Content[i+2].Value] != nil
			e.removeEntry(e.offsetOf(key), e.endOfPair(key, value), nextStays)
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

// removeEntry removes the lines of the pair or element whose key or dash is at entry. A dash before it on its
// line belongs to an outer list, and stays; the next entry moves up beside it if nothing lies between.
func (e *editor) removeEntry(entry, end int, nextStays bool) {
	line, indent := lineStart(e.text, entry), e.indentBefore(entry)
	start, next := line+len(indent), skipBlanks(e.text, end)
	switch {
	case startsLine(e.text, start):
		e.replace(line, end, "")
	case nextStays && next-end == len(indent) && next < len(e.text) && !isSpace(e.text[next]) && e.text[next] != '#':
		e.replace(start, next, "")
	default:
		e.replace(backOverBlanks(e.text, start), beforeLineEnd(e.text, end), "")
	}
}

func (e *editor) editPair(key, old, want *yaml.Node) {
	at := span{e.afterColon(key), beforeLineEnd(e.text, e.endOfPair(key, old))}
	switch {
	case e.editWithin(at.start, old, want):
	case len(want.Content) > 0:
		indent := e.indentAt(key) + "  "
		if isBlockCollection(old) && tree.IsList(old) && tree.IsList(want) && old.Anchor == "" {
			indent = e.indentAt(old)
		}
		lines := strings.TrimSuffix(e.blockText(want, indent), "\n")
		e.replace(at.start, at.end, e.commentAfter(at.start, old)+"\n"+lines)
	default:
		e.replaceOnLine(at, old, want)
	}
}

// editWithin changes a map or a list, which follows the colon or dash before from, and keeps its style.
// It reports false if the value must be written anew.
func (e *editor) editWithin(from int, old, want *yaml.Node) bool {
	switch edit, isEdit := e.editOf(old, want); {
	case isFlow(old) && len(old.Content) > 0 && old.Alias == nil:
		if open := skipProperties(e.text, from); !e.editBrackets(open, old, want) {
			e.replace(from, endOfBrackets(e.text, open), " "+e.flowText(want))
		}
	case isBlockCollection(old) && tree.IsMap(old) && tree.IsMap(want) && len(want.Content) > 0:
		e.editBlock(old, want)
	case isBlockCollection(old) && isEdit:
		e.editBlockList(old, edit)
	default:
		return false
	}
	return true
}

// replaceOnLine writes a value of one line in place of old, and keeps the space before it and the comment after it.
func (e *editor) replaceOnLine(at span, old, want *yaml.Node) {
	gap := " "
	if start := skipBlanks(e.text, at.start); start > at.start && tree.IsScalar(old) {
		gap = e.text[at.start:start]
	}
	e.replace(at.start, at.end, gap+strings.TrimSuffix(e.encode(want, 0), "\n")+e.commentAfter(at.start, old))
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

func (d *document) indentAt(n *yaml.Node) string { return d.indentBefore(d.offsetOf(n)) }

var indentAndDashes = regexp.MustCompile(`^ *(- +)*`)

// indentBefore returns the indentation of the pair or element at offset. Dashes before it on its line count as spaces.
func (d *document) indentBefore(offset int) string {
	return strings.ReplaceAll(indentAndDashes.FindString(d.text[lineStart(d.text, offset):offset]), "-", " ")
}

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

func (d *document) endOfPair(key, value *yaml.Node) int { return d.endOfEntry(d.offsetOf(key), value) }

// endOfEntry returns the offset after the last line of the pair or element whose key or dash is at entry.
// Comments and blank lines after it are not its own.
func (d *document) endOfEntry(entry int, value *yaml.Node) int {
	leaf := lastLeaf(value)
	at := max(entry, d.offsetOf(leaf))
	switch start := skipProperties(d.text, at); {
	case leaf.Alias != nil || start == len(d.text):
	case isFlow(leaf):
		at = endOfBrackets(d.text, start)
	case isQuoted(leaf):
		at = endOfQuoted(d.text, start)
	case isBlockScalar(leaf):
		at = d.lastLineOfBlock(start, leaf.Value)
	case leaf.Value == "" && leaf == value:
		at = entry
	}
	end, indent := nextLine(d.text, at), len(d.indentBefore(entry))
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
