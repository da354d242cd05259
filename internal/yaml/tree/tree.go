// Package tree reads, builds and compares YAML nodes the way kubectl would read
// them. Unlike kyaml's getters and setters, nothing here panics on a node of
// the wrong shape or changes the type of a string.
package tree

import (
	"iter"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// IsNull reports whether n is absent or null.
func IsNull(n *yaml.Node) bool {
	return n == nil || n.Kind == 0 || n.Kind == yaml.ScalarNode && n.ShortTag() == yaml.NodeTagNull
}

// IsMap reports whether n is a mapping.
func IsMap(n *yaml.Node) bool { return n != nil && n.Kind == yaml.MappingNode }

// IsList reports whether n is a sequence.
func IsList(n *yaml.Node) bool { return n != nil && n.Kind == yaml.SequenceNode }

// IsScalar reports whether n is a scalar other than null.
func IsScalar(n *yaml.Node) bool { return !IsNull(n) && n.Kind == yaml.ScalarNode }

// Shape names what n is, for messages.
func Shape(n *yaml.Node) string {
	switch {
	case IsNull(n):
		return "null"
	case IsMap(n):
		return "a map"
	case IsList(n):
		return "a list"
	default:
		return "a single value"
	}
}

// Get follows keys through nested maps. It returns nil where the way ends.
func Get(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		at := indexOf(n, key)
		if at < 0 {
			return nil
		}
		n = n.Content[at+1]
	}
	return n
}

// Text returns the scalar at keys as it is spelled, or "" if there is none.
func Text(n *yaml.Node, keys ...string) string {
	if n = Get(n, keys...); IsScalar(n) {
		return n.Value
	}
	return ""
}

// Items returns the elements of the list at keys, or nil if there is none.
func Items(n *yaml.Node, keys ...string) []*yaml.Node {
	if n = Get(n, keys...); IsList(n) {
		return n.Content
	}
	return nil
}

// Pairs yields the keys and values of a map in order, and nothing for other nodes.
func Pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if !IsMap(n) {
			return
		}
		for i := 0; i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// Fields indexes a map by key, for callers that look up many of them.
func Fields(n *yaml.Node) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	for key, value := range Pairs(n) {
		fields[key.Value] = value
	}
	return fields
}

// Walk visits n and everything below it, keys included.
func Walk(n *yaml.Node, visit func(*yaml.Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Content {
		Walk(child, visit)
	}
}

func indexOf(n *yaml.Node, key string) int {
	if IsMap(n) {
		for i := 0; i+1 < len(n.Content); i += 2 {
			if n.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}

// Set gives key a value in the map m. A new key goes last.
func Set(m *yaml.Node, key string, value *yaml.Node) {
	if at := indexOf(m, key); at >= 0 {
		m.Content[at+1] = value
		return
	}
	if len(m.Content) == 0 {
		m.Style &^= yaml.FlowStyle // "{}" is the only spelling of an empty map, not a choice of style
	}
	m.Content = append(m.Content, String(key), value)
}

// Delete removes key from m and reports whether it was there.
func Delete(m *yaml.Node, key string) bool {
	at := indexOf(m, key)
	if at >= 0 {
		m.Content = slices.Delete(m.Content, at, at+2)
	}
	return at >= 0
}

// Ensure returns the map at keys below the map n, making the ones that are absent or null.
func Ensure(n *yaml.Node, keys ...string) (*yaml.Node, error) {
	for i, key := range keys {
		child := Get(n, key)
		if IsNull(child) {
			child = Map()
			Set(n, key, child)
		}
		if !IsMap(child) {
			return nil, Errorf(child, Keys(keys[:i+1]...), "must be a map, not %s", Shape(child))
		}
		n = child
	}
	return n, nil
}

// Map returns a new, empty mapping.
func Map() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Tag: yaml.NodeTagMap} }

// List returns a new sequence.
func List(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: yaml.NodeTagSeq, Content: items}
}

// String returns a scalar that every YAML reader takes for the string text.
func String(text string) *yaml.Node {
	n := &yaml.Node{}
	SetText(n, text)
	return n
}

// The encoder quotes what YAML 1.2 would misread. These are misread only under YAML 1.1.
var misreadByYAML11 = regexp.MustCompile(`^(=|<<|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?)$`)

// SetText makes n the string text, keeping its comments and, where it can, its quoting.
func SetText(n *yaml.Node, text string) {
	if n.Kind != yaml.ScalarNode {
		n.Style = 0
	}
	n.Kind, n.Tag, n.Value, n.Content = yaml.ScalarNode, yaml.NodeTagString, text, nil
	n.Style &^= yaml.TaggedStyle
	if n.Style == 0 && needsQuotes(text) {
		n.Style = yaml.DoubleQuotedStyle
	}
}

func needsQuotes(text string) bool {
	if _, isBool := yaml11Bool(text); isBool || text == "" || StartsInvisibly(text) {
		return true
	}
	return text[0] < 'A' && misreadByYAML11.MatchString(text)
}

// Clone returns a deep copy of n.
func Clone(n *yaml.Node) *yaml.Node {
	if n == nil {
		return nil
	}
	clone := *n
	copyContent(&clone)
	return &clone
}

// copyContent makes the children of one node in one allocation.
func copyContent(n *yaml.Node) {
	if n.Content == nil {
		return
	}
	copies, content := make([]yaml.Node, len(n.Content)), make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		copies[i], content[i] = *child, &copies[i]
		copyContent(content[i])
	}
	n.Content = content
}

// Detached returns a deep copy of n without anchors, aliases or positions, fit for another document.
func Detached(n *yaml.Node) *yaml.Node {
	clone := Clone(n)
	Walk(clone, func(n *yaml.Node) { n.Anchor, n.Alias, n.Line, n.Column = "", nil, 0, 0 })
	return clone
}

// StartsInvisibly reports whether text starts with a character that looks like a space, or like
// nothing, and is neither to YAML.
func StartsInvisibly(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return first >= utf8.RuneSelf && unicode.In(first, unicode.Zs, unicode.Cf)
}
