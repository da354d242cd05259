package values

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Kind says what a layer is, by the key of fleet.yaml that brings it.
type Kind string

// The kinds of layer, in rising order.
const (
	Defaults       Kind = "chart default"
	Inline         Kind = "helm.values"
	File           Kind = "helm.valuesFiles"
	TemplateValues Kind = "helm.templateValues"
	// From is a key of a ConfigMap or a Secret. Its values may be secret, and its lines are not those of a file.
	From Kind = "helm.valuesFrom"
)

// Layer is a map of values, which may be nil, and where it is written.
type Layer struct {
	Node   *yaml.Node
	Source filters.Source
	Kind   Kind
	// Owner names the customization or the object that it belongs to, if any.
	Owner string
	// OnlyValues is set if its keys are written elsewhere, as they are for a variable.
	OnlyValues bool
}

// At returns the place of one of its keys.
func (l Layer) At(key *yaml.Node) filters.Source {
	if l.Kind == From {
		return l.Source
	}
	return l.Source.At(key.Line)
}

// Respelled returns the layer with its keys as Helm and Fleet read them: y as "true", and 1.30 as "1.3".
func (l Layer) Respelled() (Layer, []filters.Message) {
	if l.Node == nil {
		return l, nil
	}
	var record filters.Record
	l.Node = tree.Clone(l.Node)
	for _, key := range yamlio.TakeMerged(l.Node) {
		record.Warn(l.Source.Place(key))
	}
	record.WarnOfSyntax(l.Source, filters.ID{}, l.Node)
	for _, key := range tree.RespellKeys(l.Node, "values") {
		record.Warn(l.Source.Place(key).WithCode(finding.Respelled))
	}
	return l, record.Warnings
}

// Under returns the layer of a dependency as part of its parent's values.
func (l Layer) Under(keys []string) Layer {
	for _, key := range slices.Backward(keys) {
		outer := tree.Map()
		outer.Content = []*yaml.Node{tree.String(key), l.Node}
		l.Node = outer
	}
	return l
}

// Layers returns those that the values were made of, in rising order.
func (f Filled) Layers() []Layer {
	layers := slices.Clone(f.template.layers)
	for _, key := range slices.Sorted(maps.Keys(f.expressions)) {
		written := f.template.expressions[key]
		layers = append(layers, Layer{Node: tree.String(written.Text), Source: written.Source,
			Kind: TemplateValues}.Under([]string{key}))
	}
	return layers
}
