package kustomize

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The kinds of layer that an entry of helmCharts brings.
const (
	valuesFile       values.Kind = "valuesFile"
	valuesInline     values.Kind = "valuesInline"
	additionalValues values.Kind = "additionalValuesFiles"
)

func (d *disk) readValues(entry chartEntry, c *HelmChart) error {
	var faults []error
	read := func(target string, kind values.Kind) values.Layer {
		layer, err := d.valuesIn(entry, target, kind)
		faults = append(faults, err)
		return d.respelled(layer)
	}
	if c.ValuesFile != "" {
		c.valuesFile = read(c.ValuesFile, valuesFile)
	}
	for _, target := range c.AdditionalValuesFiles {
		c.additional = append(c.additional, read(target, additionalValues))
	}
	if len(c.ValuesInline) > 0 {
		written := cmp.Or(fieldOf(entry.node, "valuesInline"), fieldOf(entry.node, "valuesLocal"))
		c.inline = d.respelled(values.Layer{Node: written, Source: c.Source, Kind: valuesInline})
	}
	return errors.Join(faults...)
}

func (d *disk) respelled(layer values.Layer) values.Layer {
	layer, warnings := layer.Respelled()
	for _, warning := range warnings {
		d.trace.record.Warn(warning)
	}
	return layer
}

func (d *disk) valuesIn(entry chartEntry, target string, kind values.Kind) (layer values.Layer, err error) {
	value := tree.String(target)
	value.Line = entry.node.Line
	name, err := d.follow(entry.dir, reference{field: string(kind), role: document}, value)
	switch {
	case err != nil:
		return layer, err
	case !d.files.IsFile(name):
		return layer, tree.Errorf(value, tree.Path(kind), "%q is a directory", target)
	}
	d.used[name] = true
	layer = values.Layer{Source: d.files.Source(name), Kind: kind}
	text, err := d.files.Read(name)
	var documents []*yaml.Node
	if err == nil {
		documents, _, err = d.budget.ParseLastWins(text)
	}
	switch {
	case len(documents) > 1:
		err = refuseSecond(documents[1])
	case len(documents) == 1 && !tree.IsMap(documents[0]):
		err = tree.Errorf(documents[0], "", "values must be a map")
	case len(documents) == 1:
		layer.Node = documents[0]
	}
	return layer, layer.Source.Locate(filters.ID{}, err)
}

// Values returns what kustomize gives Helm, and the layers that it is written in. Own is the chart's values.yaml,
// which stands in for a valuesFile, and may be nil.
func (c HelmChart) Values(own *yaml.Node) (values.Map, []values.Layer, error) {
	first, layers := own, []values.Layer{c.valuesFile, c.inline}
	if c.ValuesFile != "" {
		first = c.valuesFile.Node
	}
	switch {
	case c.inline.Node == nil:
	case c.ValuesMerge == "replace" || first == nil:
		first, layers = c.inline.Node, layers[1:]
	default:
		under := tree.Detached(first)
		tree.Walk(under, func(n *yaml.Node) { // kustomize reads this file as YAML 1.2, where no and off are text
			if n.Kind == yaml.ScalarNode && n.ShortTag() == yaml.NodeTagString {
				n.Style = yaml.DoubleQuotedStyle
			}
		})
		over := tree.FromValue(tree.Value(c.inline.Node))
		if c.ValuesMerge == "merge" {
			under, over = over, under
			slices.Reverse(layers)
		}
		merged, err := merge2.Merge(yaml.NewRNode(over), yaml.NewRNode(under), yaml.MergeOptions{})
		if err != nil { // its words may quote values
			return nil, nil, c.Source.Messagef(filters.ID{}, "valuesInline",
				"kustomize cannot merge it with the values file, since a key is a map or a list in only one of them")
		}
		first = merged.YNode()
	}
	given := values.Decode(first)
	for _, layer := range c.additional {
		given = values.Merge(given, values.Decode(layer.Node))
	}
	isEmpty := func(layer values.Layer) bool { return layer.Node == nil }
	return given, slices.DeleteFunc(append(layers, c.additional...), isEmpty), nil
}
