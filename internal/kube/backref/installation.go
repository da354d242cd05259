package backref

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/scope"
)

// Installation is what is known of the place where resources will be installed. The zero value knows nothing.
type Installation struct {
	// Namespace is that of the resources which state none. It is never written into them.
	Namespace string
	// Definitions are CustomResourceDefinitions beside those among the resources, which win.
	Definitions []*yaml.RNode
}

// NewIndexIn is NewIndex for resources that will be installed in a known place.
func NewIndexIn(in Installation, items []*yaml.RNode) *Index { return newIndex(in, items, nil) }

// Follow points the references among items at the new names of moves, all at
// once, and records what it changes. It refuses a reference that could mean
// resources whose names now differ, and a referrer outside within. Under
// kustomize build it also updates the moved items' previous names. The record may be nil.
func (f *Finder) Follow(
	in Installation, items []*yaml.RNode, moves []Move, within scope.Scope, record *filters.Record,
) error {
	if len(moves) == 0 {
		return nil
	}
	record = cmp.Or(record, &filters.Record{})
	if err := record.Admit(items); err != nil {
		return err
	}
	tracker := Track(in, items, record, f)
	if err := tracker.Follow(f, moves, within); err != nil {
		return err
	}
	return tracker.CheckLeftovers()
}

// SoleNamespace returns the namespace that items name, as their own or in a reference.
// It returns "" if they name none, or several.
func SoleNamespace(items []*yaml.RNode) string {
	named := map[string]bool{}
	var w walker
	for _, item := range items {
		if !host.IsResource(item) {
			continue
		}
		named[manifest.Namespace(item)] = true
		if id := manifest.IDOf(item); id.Group == "" && id.Kind == "Namespace" {
			named[id.Name] = true
		}
		for _, ref := range (&Finder{}).find(&w, item) {
			// A host such as example.com only looks like name.namespace.
			if ref.stated && ref.target.form != hostName {
				named[ref.Namespace] = true
			}
		}
	}
	delete(named, "")
	if len(named) == 1 {
		for namespace := range named {
			return namespace
		}
	}
	return ""
}
