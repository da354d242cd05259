package tree

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Index follows many paths in one document without searching a long map or list for each.
// It is for one goroutine, and the document must not change.
type Index struct {
	root *yaml.Node
	// children has, for each map or list that was asked for, where each key or name stands in its Content.
	children map[*yaml.Node]map[string][]int
	parents  map[*yaml.Node]edge
}

// edge is the step that leads to a node from its parent.
type edge struct {
	parent *yaml.Node
	step   Step
}

// IndexOf returns an Index of a document. It reads nothing before it is asked.
func IndexOf(root *yaml.Node) *Index {
	return &Index{root: root, children: map[*yaml.Node]map[string][]int{}}
}

func (x *Index) placesIn(n *yaml.Node) map[string][]int {
	places, known := x.children[n]
	if !known {
		places = map[string][]int{}
		for i, child := range n.Content {
			if IsList(n) {
				places[Text(child, "name")] = append(places[Text(child, "name")], i)
			} else if i%2 == 0 {
				places[child.Value] = append(places[child.Value], i+1)
			}
		}
		x.children[n] = places
	}
	return places
}

// at returns where step leads in the Content of n, or -1.
func (x *Index) at(n *yaml.Node, step Step) int {
	switch {
	case step.InList && !IsList(n), !step.InList && !IsMap(n):
	case step.InList && step.Name == "":
		if step.Index < len(n.Content) {
			return step.Index
		}
	default:
		if places := x.placesIn(n)[cmp.Or(step.Name, step.Key)]; len(places) > 0 {
			return places[0]
		}
	}
	return -1
}

// From is Step.From.
func (x *Index) From(n *yaml.Node, step Step) *yaml.Node {
	if at := x.at(n, step); at >= 0 {
		return n.Content[at]
	}
	return nil
}

// KeyOf returns the key that a step takes in a map, which must have it.
func (x *Index) KeyOf(n *yaml.Node, step Step) *yaml.Node { return n.Content[x.at(n, step)-1] }

// Follow is the function Follow, from the top of the document.
func (x *Index) Follow(steps []Step) (parent, found *yaml.Node) {
	found = x.root
	for _, step := range steps {
		parent, found = found, x.From(found, step)
	}
	return parent, found
}

// Line follows steps as far as they go, and returns the last line that is known on the way, or 0.
func (x *Index) Line(steps []Step) (line int) {
	n := x.root
	for _, step := range steps {
		at := x.at(n, step)
		if at < 0 {
			break
		}
		start := n.Content[at]
		if !step.InList { // a map or a list starts below its key
			start = n.Content[at-1]
		}
		line, n = cmp.Or(start.Line, line), n.Content[at]
	}
	return line
}

// Path spells steps, with each element of a list under its name if that tells it from the others.
// Such a path outlasts a change to the list.
func (x *Index) Path(steps []Step) (path Path) {
	n := x.root
	for _, step := range steps {
		next := x.From(n, step)
		switch name := cmp.Or(step.Name, Text(next, "name")); {
		case !step.InList:
			path = path.Key(step.Key)
		case isName(name) && (!IsList(n) || len(x.placesIn(n)[name]) < 2):
			path = path.named(name)
		default:
			path = path.Index(step.Index)
		}
		n = next
	}
	return path
}

// StepsTo returns the steps to a value of the document. A key stands for its value.
func (x *Index) StepsTo(n *yaml.Node) (steps []Step) {
	if x.parents == nil {
		x.parents = map[*yaml.Node]edge{}
		Walk(x.root, func(parent *yaml.Node) {
			for i, child := range parent.Content {
				step := Step{InList: true, Index: i}
				if IsMap(parent) {
					step = Step{Key: parent.Content[i-i%2].Value}
				}
				x.parents[child] = edge{parent, step}
			}
		})
	}
	for e, known := x.parents[n]; known; e, known = x.parents[e.parent] {
		steps = append(steps, e.step)
	}
	slices.Reverse(steps)
	return steps
}
