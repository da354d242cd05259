package render

import (
	"cmp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
)

// lookupIn returns what the `lookup` of each bundle's chart finds after a round: the objects of the cluster's other
// bundles, and then those of the --clusters files.
func (c *clusterRun) lookupIn(last round) func(*source.Bundle) chart.Lookup {
	type groupKind struct{ group, kind string }
	var scopes kinds.Scopes
	index := sync.OnceValue(func() map[groupKind][]source.Object { // few charts look anything up
		byKind, built := map[groupKind][]source.Object{}, c.builtOf(last)
		for id, objects := range source.ObjectsOf(built) {
			byKind[groupKind{id.Group, id.Kind}] = append(byKind[groupKind{id.Group, id.Kind}], objects...)
		}
		listed := c.repo.options.Inventory.Objects
		for _, item := range listed {
			id := manifest.IDOf(item)
			byKind[groupKind{id.Group, id.Kind}] = append(byKind[groupKind{id.Group, id.Kind}], source.Object{Item: item, ID: id})
		}
		var crds []*yaml.RNode
		for _, crd := range byKind[groupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}] {
			crds = append(crds, crd.Item)
		}
		scopes = kinds.ScopesOf(crds)
		return byKind
	})
	return func(asker *source.Bundle) chart.Lookup {
		return func(wanted finding.ID) (found []chart.Object) {
			seen := map[finding.ID]bool{}
			for _, object := range index()[groupKind{wanted.Group, wanted.Kind}] {
				id := object.ID
				if id.Namespace = cmp.Or(id.Namespace, wanted.Namespace); scopes.ClusterScoped(id.Group, id.Kind) {
					id.Namespace = ""
				}
				if (object.From == nil || object.From.ID != asker.ID) && !seen[id] &&
					cmp.Or(wanted.Name, id.Name) == id.Name &&
					(id.Namespace == "" || cmp.Or(wanted.Namespace, id.Namespace) == id.Namespace) {
					seen[id], found = true, append(found, chart.Object{Item: object.Item, Namespace: id.Namespace})
					c.lookedUp.Store(object.Item, true)
				}
			}
			slices.SortFunc(found, chart.Object.Compare)
			return found
		}
	}
}
