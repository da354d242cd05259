package tree

import (
	"fmt"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Path names a field in a document, such as spec.containers[name=app].args[0]
// or data["app.conf"]. The empty Path is the document.
type Path string

// Keys returns the path through nested maps.
func Keys(keys ...string) Path {
	var path Path
	for _, key := range keys {
		path = path.Key(key)
	}
	return path
}

// Key returns the path of a field of the map at p.
func (p Path) Key(key string) Path {
	switch {
	case !isWord(key, ""):
		return p + Path("["+strconv.Quote(key)+"]")
	case p == "":
		return Path(key)
	default:
		return p + "." + Path(key)
	}
}

// Index returns the path of an element of the list at p.
func (p Path) Index(i int) Path { return p + Path("["+strconv.Itoa(i)+"]") }

// named returns the path of the element of the list at p whose name is name, which isName accepts.
func (p Path) named(name string) Path { return p + Path("[name="+name+"]") }

func isName(text string) bool { return isWord(text, "./:") }

func isWord(text, extra string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !letter && r != '-' && r != '_' && r != '$' && !strings.ContainsRune(extra, r)
	})
}

// Step is one part of a Path: a key of a map, or an element of a list by Name or else by Index.
type Step struct {
	Key    string
	InList bool
	Name   string
	Index  int
}

// Steps splits p.
func (p Path) Steps() ([]Step, error) {
	var steps []Step
	for rest := string(p); rest != ""; {
		if len(steps) > 0 {
			rest = strings.TrimPrefix(rest, ".")
		}
		step, tail, ok := cutStep(rest)
		if !ok {
			return nil, fmt.Errorf("%q is not a field path", string(p))
		}
		steps, rest = append(steps, step), tail
	}
	return steps, nil
}

func cutStep(text string) (step Step, rest string, ok bool) {
	inner, bracketed := strings.CutPrefix(text, "[")
	if !bracketed {
		end := strings.IndexAny(text+".", ".[")
		return Step{Key: text[:end]}, text[end:], isWord(text[:end], "")
	}
	if quoted, err := strconv.QuotedPrefix(inner); err == nil {
		key, err := strconv.Unquote(quoted)
		rest, ok = strings.CutPrefix(inner[len(quoted):], "]")
		return Step{Key: key}, rest, ok && err == nil
	}
	inner, rest, ok = strings.Cut(inner, "]")
	if name, named := strings.CutPrefix(inner, "name="); named {
		return Step{InList: true, Name: name}, rest, ok && isName(name)
	}
	index, err := strconv.Atoi(inner)
	return Step{InList: true, Index: index}, rest, ok && err == nil && index >= 0
}

// From returns what the step leads to from n, or nil.
func (s Step) From(n *yaml.Node) *yaml.Node {
	if !s.InList {
		return Get(n, s.Key)
	}
	for i, item := range Items(n) {
		if s.Name == "" && i == s.Index || s.Name != "" && Text(item, "name") == s.Name {
			return item
		}
	}
	return nil
}

// Follow returns what steps lead to from n, and the map or list that the last was taken in. Either may be nil.
func Follow(n *yaml.Node, steps []Step) (parent, found *yaml.Node) {
	for _, step := range steps {
		parent, n = n, step.From(n)
	}
	return parent, n
}
