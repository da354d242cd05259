package kustomize

import (
	"path"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// markGenerators has each generator of a kustomization mark what it makes, which is then placed at its entry.
func (t *trace) markGenerators(kustomization *yaml.Node, source filters.Source) {
	for _, kind := range []string{"ConfigMap", "Secret"} {
		for _, entry := range tree.Items(fieldOf(kustomization, kind+"Generator")) {
			if !tree.IsMap(entry) || tree.Text(fieldOf(entry, "behavior")) == "merge" { // that keeps its origin
				continue
			}
			annotations, err := tree.Ensure(entry, "options", "annotations")
			if err != nil {
				continue // the build reports it
			}
			outline := outlineOf(entry, kind)
			t.record.SetOrigin(outline, filters.Origin{Source: t.record.Place(source, entry)})
			t.setMark(outline, outline)
			t.outlines[outline] = true
			tree.Set(annotations, markKey, tree.String(host.Annotation(outline, markKey)))
		}
	}
}

// outlineOf returns the resource that a generator's entry makes, without values. It has the lines of the entry.
func outlineOf(entry *yaml.Node, kind string) *yaml.RNode {
	outline := tree.FromValue(map[string]any{
		"apiVersion": "v1", "kind": kind, "metadata": map[string]any{"name": tree.Text(entry, "name")},
		"data": map[string]any{},
	})
	tree.Walk(outline, func(n *yaml.Node) { n.Line = entry.Line })
	data := tree.Get(outline, "data")
	for _, element := range append(valuesAt(entry, "literals"), valuesAt(entry, "files")...) {
		name, _, _ := strings.Cut(textOf(element), "=")
		key := tree.String(path.Base(name))
		key.Line = element.Line
		data.Content = append(data.Content, key, key)
	}
	return yaml.NewRNode(outline)
}
