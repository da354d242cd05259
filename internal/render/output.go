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
)

// printable leaves only what is bound for the cluster, each resource once.
func printable(items []*yaml.RNode, record *filters.Record) ([]*yaml.RNode, error) {
	items = slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		return !filters.IsResource(item) || host.IsCarrier(item)
	})
	for _, item := range items {
		host.DeleteAnnotations(item, host.IsBookkeeping)
	}
	return dropDuplicates(items, record)
}

// dropDuplicates keeps the first of identical resources, and refuses those that differ.
// Helm makes a hook at a time of its own, so that may share its name with any other.
func dropDuplicates(items []*yaml.RNode, record *filters.Record) ([]*yaml.RNode, error) {
	type identity struct {
		filters.ID
		hook string // all of it, as data
	}
	scopes := kinds.ScopesOf(items)
	first := make(map[identity]*yaml.RNode, len(items))
	var faults []error
	items = slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		id := identity{ID: filters.IDOf(item)}
		if id.Name == "" || !filters.IsResource(item) || host.IsConfig(item) {
			return false
		}
		if id.Namespace != "" && scopes.ClusterScoped(id.Group, id.Kind) {
			id.Namespace = ""
		}
		if chart.HookEvents(item) != nil {
			id.hook = tree.JSON(item.YNode())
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
		if filters.IsResource(item) &&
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

// withoutRemovalHooks takes out the hooks that Helm runs only to delete or roll back a release, which `kubectl apply`
// would run at once. Where Helm has no part in a bundle, such a resource is deployed like any other.
func withoutRemovalHooks(items []*yaml.RNode, byHelm func(*yaml.RNode) bool, record *filters.Record) []*yaml.RNode {
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		events := chart.RemovalHook(item)
		if events == "" {
			return false
		}
		text := "is a %s hook, which Helm would not install; do not apply it with the rest"
		if byHelm(item) {
			text = "is left out, since it is a %s hook, which an install does not run; --removal-hooks prints it"
		}
		record.Warn(record.Messagef(item, "", text, events).WithCode(finding.RemovalHook))
		return byHelm(item)
	})
}
