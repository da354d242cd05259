package flux

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const inline values.Kind = "spec.values"

// layersOf splits a HelmRelease's spec.values by where each is written, in rising order: what patches have replaced,
// then the HelmRelease's own file and each patch, and then the variables that were filled in.
func layersOf(r object) []values.Layer {
	var replaced, filled layers
	templates := map[tree.Path]*yaml.Node{}
	for _, change := range r.changes {
		for _, field := range change.Fields {
			steps := history.StepsOf(field.Path)
			if len(steps) < 3 || steps[0].Key != "spec" || steps[1].Key != "values" ||
				slices.ContainsFunc(steps, func(step tree.Step) bool { return step.InList }) {
				continue
			}
			switch name := soleVariable(field.Old); {
			case !isSubstitution(change) && tree.IsScalar(field.Old) && field.New != nil && field.Old.Line > 0:
				replaced.put(r, values.Layer{Kind: inline, Source: r.Source.At(field.Old.Line)}, steps, field.Old)
			case isSubstitution(change) && name != "":
				templates[tree.Path(field.Path)] = field.Old
				layer := values.Layer{Kind: values.Kind("the variable " + name), Source: field.Source, OnlyValues: true}
				filled.put(r, layer, steps, field.New)
			}
		}
	}

	var written layers
	var visit func(n *yaml.Node, at tree.Path)
	visit = func(n *yaml.Node, at tree.Path) {
		for key, value := range tree.Pairs(n) {
			if below := at.Key(key.Value); tree.IsMap(value) && len(value.Content) > 0 {
				visit(value, below)
			} else {
				written.put(r, values.Layer{Kind: inline, Source: r.at(value)}, history.StepsOf(string(below)),
					cmp.Or(templates[below], value))
			}
		}
	}
	visit(r.get("values"), "spec.values")
	return slices.Concat(replaced, written, filled)
}

// layers has one for each text and kind.
type layers []values.Layer

// put adds a value at a path that starts with spec.values. Its key gets the line of the layer's Source.
func (all *layers) put(r object, layer values.Layer, steps []tree.Step, value *yaml.Node) {
	at := slices.IndexFunc(*all, func(other values.Layer) bool {
		return other.Kind == layer.Kind && other.Source.Whole() == layer.Source.Whole()
	})
	if at < 0 {
		layer.Node = tree.Map()
		at, *all = len(*all), append(*all, layer)
	}
	parent := (*all)[at].Node
	for i := 2; i < len(steps); i++ {
		child := tree.Get(parent, steps[i].Key)
		if child == nil {
			key, source := tree.String(steps[i].Key), layer.Source
			if child = value; i < len(steps)-1 {
				child, source = tree.Map(), lineAbove(r, steps[:i+1], source)
			}
			key.Line, parent.Content = source.Line, append(parent.Content, key, child)
		}
		parent = child
	}
}

// lineAbove returns where a map that holds a value is written, if that is in the value's text.
func lineAbove(r object, steps []tree.Step, value finding.Position) finding.Position {
	if at, _ := r.locator.Find(steps); at.Whole() == value.Whole() {
		return at
	}
	return value
}
