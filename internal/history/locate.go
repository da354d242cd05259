package history

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Locator finds the line that set a field of one resource. It is for one goroutine.
type Locator struct {
	*tree.Index
	item    *yaml.RNode
	origin  filters.Source
	setters map[slot]setter
}

// slot is a node of the resource or, with a key, a field that its map has lost.
type slot struct {
	node *yaml.Node
	key  string
}

// setter is one field of one change. A later one has a higher order.
type setter struct {
	change filters.Change
	field  filters.Field
	order  int
}

// LocatorOf returns the Locator of a resource.
func (h History) LocatorOf(item *yaml.RNode) *Locator {
	l := &Locator{tree.IndexOf(item.YNode()), item, h.record.Origin(item).Source, map[slot]setter{}}
	for i, change := range h.changesOf(item) {
		switch {
		case change.Stage == filters.Rename: // a reference stays where the user wrote it
		case change.Stage == filters.Template && change.Action == filters.Replaced:
			l.setters[slot{node: item.YNode()}] = setter{change: change, order: i + 1}
		case change.Action == filters.Changed || isCopy(change):
			for _, field := range change.Fields {
				steps := StepsOf(field.Path)
				parent, node := l.Follow(steps)
				if field.New != nil {
					l.setters[slot{node: node}] = setter{change, field, i + 1}
				} else if last := steps[len(steps)-1]; !last.InList {
					l.setters[slot{parent, last.Key}] = setter{change, field, i + 1}
				}
			}
		}
	}
	return l
}

// Find returns the line that set a field, or else the nearest one that holds it, and whether a change wrote that line.
func (l *Locator) Find(steps []tree.Step) (source filters.Source, changed bool) {
	n := l.item.YNode()
	latest, depth := l.setters[slot{node: n}], 0
	for i, step := range steps {
		next := l.From(n, step)
		at := slot{node: next}
		if next == nil {
			at = slot{n, step.Key}
		}
		if found, isSet := l.setters[at]; isSet && found.order >= latest.order {
			latest, depth = found, i+1
		}
		if n = next; n == nil {
			break
		}
	}
	// What a patch writes has no line. A node that has one was only moved, with the rest of its list.
	wasMoved := IsPatch(latest.change) && depth < len(steps) && n != nil && n.Line > 0
	if latest.order == 0 || wasMoved {
		return l.origin.At(l.Line(steps)), false
	}
	return latest.sourceOf(steps[depth:]), true
}

// SourceOf returns the line of a change that set one of its fields.
func SourceOf(change filters.Change, field filters.Field) filters.Source {
	return cmp.Or(field.Source, change.Source.At(field.Line))
}

// sourceOf returns the line of a field inside the value that was set.
func (s setter) sourceOf(below []tree.Step) filters.Source {
	source := SourceOf(s.change, s.field)
	if len(below) > 0 && s.field.Source == (filters.Source{}) {
		for _, written := range slices.Backward(s.change.Written) {
			if s.field.Path != "" {
				written = firstEqual(written, s.field.New, s.field.Line)
			}
			if written != nil {
				return source.At(tree.IndexOf(written).Line(below))
			}
		}
	}
	return source
}

// firstEqual returns the first node below n, from a line on, that holds value.
func firstEqual(n, value *yaml.Node, line int) *yaml.Node {
	if n.Line >= line && tree.Equal(n, value) {
		return n
	}
	for _, child := range n.Content {
		if found := firstEqual(child, value, line); found != nil {
			return found
		}
	}
	return nil
}

// NearestCause returns the line, among those that changes name, that set the field
// nearest to steps. A patch of strategy.type is what makes strategy.rollingUpdate wrong.
func NearestCause(changes []filters.Change, steps []tree.Step) filters.Source {
	var nearest filters.Source
	most := -1
	for _, change := range changes {
		if most < 0 {
			nearest = change.Source
		}
		for _, field := range change.Fields {
			if shared := sharedSteps(StepsOf(field.Path), steps); field.Line > 0 && shared >= most {
				nearest, most = SourceOf(change, field), shared
			}
		}
	}
	return nearest
}

// Sets reports whether a line of the user's, in one of changes, set a field or something around or in it.
func Sets(changes []filters.Change, steps []tree.Step) bool {
	return hasField(changes, func(set []tree.Step) bool { return sharedSteps(set, steps) == min(len(set), len(steps)) })
}

// SetsNear reports whether a line of the user's, in one of changes, set a field of the same map as steps.
func SetsNear(changes []filters.Change, steps []tree.Step) bool {
	return hasField(changes, func(set []tree.Step) bool { return sharedSteps(set, steps) >= len(steps)-1 })
}

func hasField(changes []filters.Change, test func([]tree.Step) bool) bool {
	return slices.ContainsFunc(changes, func(change filters.Change) bool {
		return slices.ContainsFunc(change.Fields, func(field filters.Field) bool {
			return field.Line > 0 && test(StepsOf(field.Path))
		})
	})
}

func sharedSteps(a, b []tree.Step) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}
