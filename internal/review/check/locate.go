package check

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// locator finds the line that set a field of one resource.
type locator struct {
	item    *yaml.RNode
	origin  filters.Source
	setters map[slot]setter
}

// slot is a node of the resource or, with a key, a field that its map has lost.
type slot struct {
	node *yaml.Node
	key  string
}

// isPatch reports whether a change applied the patches that it has in Written.
func isPatch(change filters.Change) bool { return isOwn(change) && change.Stage != filters.Template }

// setter is one field of one change. A later one has a higher order.
type setter struct {
	change filters.Change
	field  filters.Field
	order  int
}

func (h history) locatorOf(item *yaml.RNode) locator {
	l := locator{item, h.record.Origin(item).Source, map[slot]setter{}}
	for i, change := range h.changesOf(item) {
		switch {
		case change.Stage == filters.Rename: // a reference stays where the user wrote it
		case change.Stage == filters.Template && change.Action == filters.Replaced:
			l.setters[slot{node: item.YNode()}] = setter{change: change, order: i + 1}
		case change.Action == filters.Changed || isCopy(change):
			for _, field := range change.Fields {
				steps := stepsOf(tree.Path(field.Path))
				parent, node := tree.Follow(item.YNode(), steps)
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

// find returns the line that set a field, or else the nearest one that holds it, and whether a change wrote that line.
func (l locator) find(steps []tree.Step) (source filters.Source, changed bool) {
	n := l.item.YNode()
	latest, depth := l.setters[slot{node: n}], 0
	for i, step := range steps {
		next := step.From(n)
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
	wasMoved := isPatch(latest.change) && depth < len(steps) && n != nil && n.Line > 0
	if latest.order == 0 || wasMoved {
		return l.origin.At(lineOf(l.item.YNode(), steps)), false
	}
	return latest.sourceOf(steps[depth:]), true
}

func (s setter) source() filters.Source {
	return cmp.Or(s.field.Source, s.change.Source.At(s.field.Line))
}

// sourceOf returns the line of a field inside the value that was set.
func (s setter) sourceOf(below []tree.Step) filters.Source {
	if len(below) > 0 && s.field.Source == (filters.Source{}) {
		for _, written := range slices.Backward(s.change.Written) {
			if s.field.Path != "" {
				written = firstEqual(written, s.field.New, s.field.Line)
			}
			if written != nil {
				return s.source().At(lineOf(written, below))
			}
		}
	}
	return s.source()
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

// lineOf follows steps as far as they go, and returns the last line that is known on the way, or 0.
func lineOf(n *yaml.Node, steps []tree.Step) int {
	line := 0
	for _, step := range steps {
		next := step.From(n)
		if next == nil {
			break
		}
		start := next
		if !step.InList { // a map or a list starts below its key
			start = n.Content[slices.Index(n.Content, next)-1]
		}
		line, n = cmp.Or(start.Line, line), next
	}
	return line
}

// nearestCause returns the line, among those that changes name, that set the field
// nearest to steps. A patch of strategy.type is what makes strategy.rollingUpdate wrong.
func nearestCause(changes []filters.Change, steps []tree.Step) filters.Source {
	var nearest filters.Source
	most := -1
	for _, change := range changes {
		if most < 0 {
			nearest = change.Source
		}
		for _, field := range change.Fields {
			if shared := sharedSteps(stepsOf(tree.Path(field.Path)), steps); field.Line > 0 && shared >= most {
				nearest, most = setter{change: change, field: field}.source(), shared
			}
		}
	}
	return nearest
}

func sharedSteps(a, b []tree.Step) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

// pathOf returns the path of steps in document, with each element of a list under its
// name if that tells it from the others. Such a path outlasts a change to the list.
func pathOf(document *yaml.Node, steps []tree.Step) tree.Path {
	var path tree.Path
	for _, step := range steps {
		next := step.From(document)
		name := cmp.Or(step.Name, tree.Text(next, "name"))
		named := tree.Path("[name=" + name + "]")
		hasName := func(n *yaml.Node) bool { return n != next && tree.Text(n, "name") == name }
		switch {
		case !step.InList:
			path = path.Key(step.Key)
		case len(stepsOf(named)) == 1 && !slices.ContainsFunc(tree.Items(document), hasName):
			path += named
		default:
			path = path.Index(step.Index)
		}
		document = next
	}
	return path
}
