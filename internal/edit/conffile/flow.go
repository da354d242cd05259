package conffile

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// member is where one pair or element is written between brackets.
type member struct {
	start, end int
	value      int // 0 for a key with no value
	comma      int // 0 if none follows
}

// editInFlow turns the value old, which is written between brackets or with them, into want.
func (e *editor) editInFlow(at span, old, want *yaml.Node) {
	if !e.editBrackets(skipProperties(e.text, at.start), old, want) {
		e.replace(at.start, at.end, e.flowText(want))
	}
}

// editBrackets changes the members of old, which starts at open. It reports false if old must be written anew.
func (e *editor) editBrackets(open int, old, want *yaml.Node) bool {
	switch edit, isEdit := e.editOf(old, want); {
	case old.Alias != nil:
		return false
	case tree.IsMap(old) && tree.IsMap(want) && strings.HasPrefix(e.text[open:], "{"):
		e.editFlow(open, old, want)
		return true
	default:
		return isEdit && e.editFlowList(open, old, edit)
	}
}

// editFlow turns the map old, whose brace is at open, into want.
func (e *editor) editFlow(open int, old, want *yaml.Node) {
	members, end := scanBrackets(e.text, open)
	pending, lastKept := tree.Fields(want), -1
	keeps := func(i int) bool { return pending[old.Content[2*i].Value] != nil }
	for i := range len(old.Content) / 2 {
		if keeps(i) {
			lastKept = i
		}
	}
	if lastKept < 0 || 2*len(members) != len(old.Content) || inherits(old) {
		e.replace(open, end, e.flowText(want))
		return
	}
	e.splices = append(e.splices, removeMembers(e.text, members, keeps)...)
	for i, m := range members {
		key, value := old.Content[2*i], old.Content[2*i+1]
		switch wanted := pending[key.Value]; {
		case wanted == nil || same(value, wanted):
		case m.value == 0:
			e.replace(m.start, m.end, e.pairText(key, wanted))
		default:
			e.editInFlow(span{m.value, m.end}, value, wanted)
		}
		delete(pending, key.Value)
	}
	for key, value := range tree.Pairs(want) {
		if pending[key.Value] != nil {
			e.addMember(members[0], members[lastKept], e.pairText(key, value))
		}
	}
}

// editFlowList makes an edit of the list old, whose bracket is at open, if it finds its elements.
func (e *editor) editFlowList(open int, old *yaml.Node, edit listEdit) bool {
	members, _ := scanBrackets(e.text, open)
	if len(members) != len(old.Content) {
		return false
	}
	for i, m := range members {
		if edit.keeps(i) && !same(old.Content[i], edit.slots[i]) {
			e.editInFlow(span{m.start, m.end}, old.Content[i], edit.slots[i])
		}
	}
	e.splices = append(e.splices, resizeList(e.text, members, edit, e.flowText, e.comma)...)
	return true
}

// resizeList removes and adds the elements of a bracketed list that an edit does.
func resizeList(text string, members []member, edit listEdit, spell func(*yaml.Node) string, comma string) []splice {
	splices := removeMembers(text, members, edit.keeps)
	if len(edit.added) == 0 {
		return splices
	}
	texts := make([]string, len(edit.added))
	for i, element := range edit.added {
		texts[i] = spell(element)
	}
	last := members[len(members)-1]
	return append(splices, appendElements(text, span{last.start, last.end}, texts, comma)...)
}

func inherits(m *yaml.Node) bool {
	for key := range tree.Pairs(m) {
		if key.Alias != nil {
			return true
		}
	}
	return false
}

// addMember puts a pair first in a map of several lines, since the last line would need a comma.
func (e *editor) addMember(first, last member, pair string) {
	if !startsLine(e.text, first.start) {
		e.replace(last.end, last.end, e.comma+pair)
		return
	}
	line := lineStart(e.text, first.start)
	e.replace(line, line, e.text[line:first.start]+pair+",\n")
}

// removeMembers takes out the members that are not kept, with their commas. One at least must be kept.
func removeMembers(text string, members []member, keeps func(int) bool) (splices []splice) {
	lastKept := len(members) - 1
	for !keeps(lastKept) {
		lastKept--
	}
	for i, m := range members {
		start, end := m.start, max(m.end, m.comma+1)
		switch after := skipBlanks(text, end); {
		case keeps(i):
			continue
		case startsLine(text, start) && after < len(text) && strings.ContainsRune("\r\n#", rune(text[after])):
			start, end = lineStart(text, start), nextLine(text, end)
		case i > lastKept && !startsLine(text, start):
			start = backOverBlanks(text, start)
		default:
			end = after
		}
		splices = append(splices, splice{start, end, ""})
	}
	if comma := members[lastKept].comma; comma > 0 && members[len(members)-1].comma == 0 {
		splices = append(splices, splice{comma, comma + 1, ""})
	}
	return splices
}

// scanBrackets finds the members of the map or list that opens at open, and its
// end. The text has been parsed already, so this only has to tell where things are.
func scanBrackets(text string, open int) (members []member, end int) {
	var current member
	depth, afterColon, inPlain := 0, false, false
	for at := open; at < len(text); {
		c, next := text[at], at+1
		switch {
		case isSpace(c):
			at++
			continue
		case c == '#' && (!inPlain || isSpace(text[at-1])):
			at = nextLine(text, at)
			continue
		case depth == 1 && (c == ',' || c == '}' || c == ']'):
			if c == ',' {
				current.comma = at
			}
			if current.start > 0 {
				members = append(members, current)
			}
			if c != ',' {
				return members, next
			}
			current, afterColon, inPlain, at = member{}, false, false, next
			continue
		}
		if depth == 1 && current.start == 0 {
			current.start = at
		}
		if afterColon && current.value == 0 {
			current.value = at
		}
		switch {
		case c == '{' || c == '[':
			depth, inPlain = depth+1, false
		case c == '}' || c == ']':
			depth, inPlain = depth-1, false
		case c == ',':
			inPlain = false
		case c == ':' && (!inPlain || next == len(text) || isSpace(text[next])):
			afterColon, inPlain = afterColon || depth == 1, false
		case !inPlain && (c == '"' || c == '\''):
			next = endOfQuoted(text, at)
		case !inPlain && (c == '&' || c == '!'):
			next = endOfProperty(text, at)
		default:
			inPlain = true
		}
		current.end, at = next, next
	}
	return members, len(text)
}

func endOfBrackets(text string, open int) int {
	_, end := scanBrackets(text, open)
	return end
}

func endOfQuoted(text string, open int) int {
	quote := text[open]
	for at := open + 1; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return at + 1
		}
	}
	return len(text)
}

// endOfProperty returns the end of the anchor or tag at start.
func endOfProperty(text string, start int) int {
	if length := strings.IndexAny(text[start:], " \t\r\n,]}"); length >= 0 {
		return start + length
	}
	return len(text)
}

// skipProperties returns where the value at start begins, after its anchor and tag.
func skipProperties(text string, start int) int {
	for start < len(text) {
		switch c := text[start]; {
		case c == '&' || c == '!':
			start = endOfProperty(text, start)
		case c == '#':
			start = nextLine(text, start)
		case isSpace(c):
			start++
		default:
			return start
		}
	}
	return start
}
