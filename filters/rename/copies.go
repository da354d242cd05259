package rename

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// withCopies adds a plan for each node variant's copy of a resource that gets a hash. The copy gets
// a hash too and no other change, or a new content would roll all pods but those of the overridden nodes.
func (f Filter) withCopies(resources *catalog, plans []plan) []plan {
	if len(resources.copies) == 0 {
		return plans
	}
	planned := make(map[*yaml.RNode]bool, len(plans))
	for _, p := range plans {
		planned[p.item] = true
	}
	all := plans
	for _, p := range plans {
		for _, copied := range resources.copies[p.item] {
			if f.Rules[p.rule].Hash && !planned[copied.item] && f.Scope.Contains(f.Record.Origin(copied.item).Path) {
				planned[copied.item] = true
				all = append(all, plan{copied, p.rule, copied.id.Name})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b plan) int { return a.position - b.position })
	return all
}
