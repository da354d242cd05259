package conffile

import "bytes"

// editedText is a text in which many edits replace parts, each in the result of those before it. Searching
// the whole text for each would take time that grows with their product. So one Aho-Corasick automaton reads
// the text once for all that is sought, each byte keeps the automaton's state, and an edit reads only what it changes.
type editedText struct {
	// cells is a ring of the text's bytes through cells[0], which holds none.
	cells []cell
	// states is the trie of the sought texts. states[0] is its root.
	states []state
}

type cell struct {
	previous, next, state int32
	value                 byte
}

// state stands for the start of some sought text.
type state struct {
	labels   []byte
	children []int32
	// shorter is the longest state that this one ends with, and match the longest sought text, itself included.
	shorter, match int32
	// ends has the cells at which a sought text ends. It is nil in other states.
	ends map[int32]bool
}

func newEditedText(text string, sought []string) *editedText {
	t := &editedText{cells: make([]cell, 1, 1+len(text)), states: make([]state, 1)}
	for _, part := range sought {
		t.states[t.stateOf(part)].ends = map[int32]bool{}
	}
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		parent := t.states[queue[0]]
		for i, id := range parent.children {
			child := &t.states[id]
			if queue[0] != 0 {
				child.shorter = t.step(parent.shorter, parent.labels[i])
			}
			if child.match = t.states[child.shorter].match; child.ends != nil {
				child.match = id
			}
		}
		queue = append(queue, parent.children...)
	}
	t.insert(0, text)
	return t
}

// stateOf returns the state of a sought text, and adds it to the trie if it is new.
func (t *editedText) stateOf(part string) (id int32) {
	for i := range len(part) {
		at := bytes.IndexByte(t.states[id].labels, part[i])
		if at < 0 {
			t.states = append(t.states, state{})
			s := &t.states[id]
			at = len(s.labels)
			s.labels, s.children = append(s.labels, part[i]), append(s.children, int32(len(t.states)-1))
		}
		id = t.states[id].children[at]
	}
	return id
}

// step returns the state after one more byte.
func (t *editedText) step(id int32, value byte) int32 {
	for ; ; id = t.states[id].shorter {
		if at := bytes.IndexByte(t.states[id].labels, value); at >= 0 {
			return t.states[id].children[at]
		}
		if id == 0 {
			return 0
		}
	}
}

// setState gives a cell another state, and notes which sought texts end at it now.
func (t *editedText) setState(at, id int32) {
	for m := t.states[t.cells[at].state].match; m != 0; m = t.states[t.states[m].shorter].match {
		delete(t.states[m].ends, at)
	}
	for m := t.states[id].match; m != 0; m = t.states[t.states[m].shorter].match {
		t.states[m].ends[at] = true
	}
	t.cells[at].state = id
}

// insert puts text after a cell, and reads on until the automaton is where it was.
func (t *editedText) insert(after int32, text string) {
	rest := t.cells[after].next
	for i := range len(text) {
		at := int32(len(t.cells))
		t.cells = append(t.cells, cell{previous: after, value: text[i]})
		t.setState(at, t.step(t.cells[after].state, text[i]))
		t.cells[after].next, after = at, at
	}
	t.cells[after].next, t.cells[rest].previous = rest, after
	for ; rest != 0; after, rest = rest, t.cells[rest].next {
		id := t.step(t.cells[after].state, t.cells[rest].value)
		if id == t.cells[rest].state {
			break
		}
		t.setState(rest, id)
	}
}

// replace returns how often a sought text stands, overlaps counted, and replaces it if that is once.
func (t *editedText) replace(sought, with string) (count int) {
	ends := t.states[t.stateOf(sought)].ends
	if len(ends) != 1 {
		return len(ends)
	}
	var at int32
	for end := range ends {
		at = end
	}
	rest := t.cells[at].next
	for range len(sought) {
		t.setState(at, 0)
		at = t.cells[at].previous
	}
	t.cells[at].next = rest
	t.insert(at, with)
	return 1
}

func (t *editedText) String() string {
	text := make([]byte, 0, len(t.cells))
	for at := t.cells[0].next; at != 0; at = t.cells[at].next {
		text = append(text, t.cells[at].value)
	}
	return string(text)
}
