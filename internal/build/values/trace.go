package values

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Setting is one of a chart's merged values. A list is one value, since lists do not merge.
type Setting struct {
	Path tree.Path
	// Value is nil if a null has removed it.
	Value any
	// Entries has the one that set it, and then those that it beat. It is empty for a value that no layer spells out.
	Entries []Entry
}

// Entry is what one layer says of a value.
type Entry struct {
	Layer  Layer
	Source filters.Source
	// Node is the value as it is written, which may be a template.
	Node *yaml.Node
}

// IsTemplate reports whether Fleet fills the entry in, so that the value differs from what is written.
func (e Entry) IsTemplate() bool {
	if !tree.IsScalar(e.Node) || e.Layer.Kind == Defaults || e.Layer.Kind == From {
		return false
	}
	return e.Layer.Kind == TemplateValues || strings.Contains(e.Node.Value, "${") ||
		strings.HasPrefix(e.Node.Value, labelPrefix)
}

// Trace says where each of a chart's merged values came from.
type Trace struct {
	// Layers are in rising order, the defaults first.
	Layers []Layer
	// Filled has the values of fleet.yaml and its files, after their templates.
	Filled Map
	// Subcharts has the paths of the dependencies' values.
	Subcharts map[tree.Path]bool
}

// cursor is a place in a layer.
type cursor struct {
	Entry
	// filled is the same place in Trace.Filled. Where that has none, a later layer has removed what this one says.
	filled  any
	removed bool
	// inherited says that it is in the globals of a chart above.
	inherited bool
}

// Settings lists the values, sorted by path. A global is listed for a dependency only where that has a say in it.
func (t Trace) Settings(merged Map) []Setting {
	var cursors []cursor
	for _, layer := range slices.Backward(t.Layers) {
		cursors = append(cursors, cursor{Entry: Entry{Layer: layer, Node: layer.Node}, filled: t.Filled})
	}
	return t.below("", merged, cursors, nil)
}

// below takes cursors in falling order. Globals has those at the globals of the charts above.
func (t Trace) below(path tree.Path, merged Map, cursors, globals []cursor) []Setting {
	inner := descend(cursors)
	if path == "" || t.Subcharts[path] {
		inner["global"] = slices.Concat(globals, inner["global"])
		globals = slices.Clone(inner["global"])
		for i := range globals {
			globals[i].inherited = true
		}
	}
	keys := slices.Collect(maps.Keys(merged))
	for key, at := range inner {
		if _, kept := merged[key]; !kept && len(at) > 1 && at[0].Layer.Kind != Defaults && tree.IsNull(at[0].Node) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	var settings []Setting
	for _, key := range keys {
		at := inner[key]
		if fields, _ := merged[key].(Map); len(fields) > 0 || slices.ContainsFunc(at, hasKeys) && fields != nil {
			settings = append(settings, t.below(path.Key(key), fields, at, globals)...)
		} else if fields == nil && len(at) == 0 ||
			slices.ContainsFunc(at, func(c cursor) bool { return !c.inherited }) {
			settings = append(settings, Setting{path.Key(key), merged[key], entriesOf(at)})
		}
	}
	return settings
}

func hasKeys(c cursor) bool { return tree.IsMap(c.Node) && len(c.Node.Content) > 0 }

// descend returns the cursors one level down, by key. A template stands for all that it gave.
func descend(cursors []cursor) map[string][]cursor {
	inner := map[string][]cursor{}
	for _, c := range cursors {
		filled, _ := c.filled.(Map)
		move := func(key string, to Entry) {
			value, present := filled[key]
			removed := !present && c.Layer.Kind != Defaults && c.Layer.Kind != From
			inner[key] = append(inner[key], cursor{to, value, removed, c.inherited})
		}
		for key, value := range tree.Pairs(c.Node) {
			move(key.Value, Entry{c.Layer, c.Layer.At(key), value})
		}
		if c.IsTemplate() {
			for key := range filled {
				move(key, c.Entry)
			}
		}
	}
	return inner
}

func entriesOf(cursors []cursor) []Entry {
	var entries, removed []Entry
	for _, c := range cursors {
		if c.removed {
			removed = append(removed, c.Entry)
		} else {
			entries = append(entries, c.Entry)
		}
	}
	return append(entries, removed...)
}

// Places returns a function that says where a key is written, in each layer that has it. A key that a template gave
// is at that template. Holder says that the key is there for the sake of YAML's anchors.
func Places(layers []Layer) func([]tree.Step) (places []filters.Source, holder bool) {
	index := tree.IndexOf(nil) // it serves the nodes of any document
	return func(steps []tree.Step) ([]filters.Source, bool) { return placesIn(layers, index, steps) }
}

func placesIn(layers []Layer, index *tree.Index, steps []tree.Step) (places []filters.Source, holder bool) {
	var nearest filters.Source
	reached := 0
	for _, layer := range layers {
		if layer.OnlyValues {
			continue
		}
		n, depth, at := layer.Node, 0, layer.Source
		for ; depth < len(steps) && index.From(n, steps[depth]) != nil; depth++ {
			if tree.IsMap(n) {
				at = layer.At(index.KeyOf(n, steps[depth]))
			}
			n = index.From(n, steps[depth])
		}
		if depth == len(steps) {
			places = append(places, at)
			tree.Walk(n, func(inner *yaml.Node) { holder = holder || inner.Anchor != "" && (inner == n || depth == 1) })
		} else if depth >= reached {
			nearest, reached = at, depth
		}
	}
	if len(places) == 0 {
		return []filters.Source{nearest}, false
	}
	return slices.Compact(places), holder
}
