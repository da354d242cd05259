package render

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// printable leaves only what is bound for the cluster, each resource once. It refuses a resource that is too large
// to be written, so that the commands which write none have the same limit.
func printable(items []*yaml.RNode, record *filters.Record) ([]*yaml.RNode, error) {
	items = slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		return !host.IsResource(item) || host.IsCarrier(item)
	})
	var faults []error
	for _, item := range items {
		host.DeleteAnnotations(item, host.IsBookkeeping)
		if err := yamlio.CheckSize(item.YNode()); err != nil {
			faults = append(faults, record.Locate(item, err))
		}
	}
	items, err := dropDuplicates(items, record)
	return items, errors.Join(append(faults, err)...)
}

// identity tells a resource from the others of its cluster.
type identity struct {
	filters.ID
	// hook has all of a Helm hook, as data. Helm makes that at a time of its own, so it may share its name with any other.
	hook string
}

// identifier returns a function that gives the identity of each of items, if it has one.
func identifier(items []*yaml.RNode) func(*yaml.RNode) (_ identity, isNamed bool) {
	scopes := kinds.ScopesOf(items)
	return func(item *yaml.RNode) (identity, bool) {
		id := identity{ID: manifest.IDOf(item)}
		if id.Namespace != "" && scopes.ClusterScoped(id.Group, id.Kind) {
			id.Namespace = ""
		}
		if chart.HookEvents(item) != nil {
			id.hook = tree.JSON(item.YNode())
		}
		return id, id.Name != "" && host.IsResource(item) && !host.IsConfig(item)
	}
}

// dropDuplicates keeps the first of identical resources, and refuses those that differ.
func dropDuplicates(items []*yaml.RNode, record *filters.Record) ([]*yaml.RNode, error) {
	identify, first := identifier(items), make(map[identity]*yaml.RNode, len(items))
	var faults []error
	items = slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		id, isNamed := identify(item)
		if !isNamed {
			return false
		}
		earlier := first[id]
		switch {
		case earlier == nil:
			first[id] = item
		case tree.Equal(earlier.YNode(), item.YNode()):
			record.Warn(record.Messagef(item, "",
				"is printed once; %s defines the same",
				record.Origin(earlier).Source).WithCode(finding.DuplicateResource))
		default:
			faults = append(faults, record.Messagef(item, "",
				"is defined twice; %s defines it differently", record.Origin(earlier).Source))
		}
		return earlier != nil
	})
	return items, errors.Join(faults...)
}

// withoutSkippedCRDs leaves out a CRD of a chart's crds/ that the cluster gets anyway. Of two charts' that
// differ, it keeps the last, since each install overwrites the CRD.
func withoutSkippedCRDs(items []*yaml.RNode, inCRDsDir map[*yaml.RNode]bool, record *filters.Record) []*yaml.RNode {
	if len(inCRDsDir) == 0 {
		return items
	}
	kept := map[string]*yaml.RNode{}
	for _, item := range manifest.CRDsAmong(items) {
		earlier := kept[manifest.Name(item)]
		if host.IsResource(item) &&
			(earlier == nil || inCRDsDir[earlier] && (!inCRDsDir[item] || !tree.Equal(earlier.YNode(), item.YNode()))) {
			kept[manifest.Name(item)] = item
		}
	}
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		other := kept[manifest.Name(item)]
		if !inCRDsDir[item] || !manifest.IsCRD(item) || other == nil || other == item {
			return false
		}
		if inCRDsDir[other] && !tree.Equal(other.YNode(), item.YNode()) {
			record.Warn(record.Messagef(item, "", "is left out; %s defines it differently, and Helm keeps whichever "+
				"it installs last", record.Origin(other).Source).WithCode(finding.DuplicateResource))
		}
		return true
	})
}
