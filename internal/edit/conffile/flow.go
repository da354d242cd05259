package conffile

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// member is where one pair of a JSON object or a YAML flow map is written.
type member struct {
	start, end int
	value      int // 0 for a key with no value
	comma      int // 0 if none follows
}

// editFlow turns the map old, whose brace is at open, into want.
func (e *editor) editFlow(open int, old, want *yaml.Node) {
	members, end := scanBrackets(e.text, open)
	pending, lastKept := tree.Fields(want), -1
	for i := 0; i < len(old.Content); i += 2 {
		if pending[old.Content[i].Value] != nil {
			lastKept = i / 2
		}
	}
	if lastKept < 0 || 2*len(members) != len(old.Content) || inherits(old) {
		e.replace(open, end, e.flowText(want))
		return
	}
	for i, m := range members {
		key, value := old.Content[2*i], old.Content[2*i+1]
		switch wanted := pending[key.Value]; {
		case wanted == nil:
			e.removeMember(m, i > lastKept)
		case same(value, wanted):
		case m.value == 0:
			e.replace(m.start, m.end, e.pairText(key, wanted))
		case tree.IsMap(value) && tree.IsMap(wanted) && value.Alias == nil:
			e.editFlow(skipProperties(e.text, m.value), value, wanted)
		case addedTo(value, wanted) != nil && value.Alias == nil:
			e.appendToFlow(skipProperties(e.text, m.value), addedTo(value, wanted))
		default:
			e.replace(m.value, m.end, e.flowText(wanted))
		}
		delete(pending, key.Value)
	}
	last := members[lastKept]
	if last.comma > 0 && members[len(members)-1].comma == 0 {
		e.replace(last.comma, last.comma+1, "")
	}
	for key, value := range tree.Pairs(want) {
		if pending[key.Value] != nil {
			e.addMember(members[0], last, e.pairText(key, value))
		}
	}
}

// appendToFlow adds elements to the list, not empty, whose bracket is at open.
func (e *editor) appendToFlow(open int, added []*yaml.Node) {
	members, _ := scanBrackets(e.text, open)
	if len(members) == 0 {
		return // reading back refuses it
	}
	texts := make([]string, len(added))
	for i, element := range added {
		texts[i] = e.flowText(element)
	}
	last := members[len(members)-1]
	e.splices = append(e.splices, appendElements(e.text, span{last.start, last.end}, texts, e.comma)...)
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

func (e *editor) removeMember(m member, atTail bool) {
	start, end := m.start, max(m.end, m.comma+1)
	switch after := skipBlanks(e.text, end); {
	case startsLine(e.text, start) && after < len(e.text) && strings.ContainsRune("\r\n#", rune(e.text[after])):
		start, end = lineStart(e.text, start), nextLine(e.text, end)
	case atTail && !startsLine(e.text, start):
		start = backOverBlanks(e.text, start)
	default:
		end = after
	}
	e.replace(start, end, "")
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
