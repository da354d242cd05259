package fn

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// placePatchedNodes tells record which nodes of the configs are written in overlays' patches, so that
// messages name those.
func placePatchedNodes(record *filters.Record, changes []filters.Change) {
	var patches []filters.Change
	for _, change := range changes {
		if change.Stage == filters.Overlay && change.Action == filters.Changed && host.IsConfig(change.Item) {
			patches = append(patches, change)
		}
	}
	// A node that a patch added has no line. Its path may not lead to it any more, if a later patch
	// has moved it in its list.
	placeNew := func(top *yaml.Node, source filters.Source) {
		tree.Walk(top, func(n *yaml.Node) {
			if n.Line == 0 {
				record.SetPlace(n, source)
			}
		})
	}
	for _, change := range patches {
		placeNew(change.Item.YNode(), change.Source)
	}
	for _, change := range patches {
		for _, field := range change.Fields {
			key, value := entryAt(change.Item.YNode(), tree.Path(field.Path))
			if value == nil || field.New == nil {
				continue
			}
			source := change.Source.At(field.Line)
			placeNew(value, source)
			if tree.IsScalar(value) || value.Line == 0 {
				record.SetPlace(value, source)
				record.SetPlace(key, source)
			}
		}
	}
}

// entryAt returns the value at a path, and its key if it is in a map.
func entryAt(n *yaml.Node, path tree.Path) (key, value *yaml.Node) {
	steps, _ := path.Steps() // Diff wrote the path
	parent, n := tree.Follow(n, steps)
	for key, value := range tree.Pairs(parent) {
		if value == n {
			return key, n
		}
	}
	return nil, n
}
