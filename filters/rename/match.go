package rename

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// match is a rule that selects a resource.
type match struct {
	plan
	former bool // by a name or namespace that the resource had earlier in a kustomize build
}

// plan returns a plan for each resource that the rules select, in the order of items. Its name has no hash yet.
func (f Filter) plan(resources *catalog) ([]plan, error) {
	candidates := resources.candidates(f)
	plans, err := f.planAmong(resources.items, candidates)
	if err != nil && len(candidates) < len(resources.all) {
		return f.planAmong(resources.items, resources.all) // the message tells of matches outside the scope
	}
	return plans, err
}

func (f Filter) planAmong(items []*yaml.RNode, resources []*resource) ([]plan, error) {
	var faults []error
	matches := f.preferPresent(f.matches(resources))
	plans := make([]plan, 0, len(matches))
	used := make([]bool, len(f.Rules))
	outside := map[int]*yaml.RNode{}
	for _, m := range matches {
		if !f.Scope.Contains(f.Record.Origin(m.item).Path) {
			outside[m.rule] = cmp.Or(outside[m.rule], m.item)
			continue
		}
		used[m.rule], m.name = true, f.Rules[m.rule].stem(m.id.Name)
		if len(plans) == 0 || plans[len(plans)-1].item != m.item {
			plans = append(plans, m.plan)
			continue
		}
		first := plans[len(plans)-1]
		if first.name != m.name || f.Rules[first.rule].Hash != f.Rules[m.rule].Hash {
			faults = append(faults, f.faultf(m.rule, m.id,
				"two rules disagree: this one names it %s, and %s names it %s",
				f.outcome(m.plan), fieldOfRule(first.rule), f.outcome(first)))
		}
	}
	return plans, errors.Join(append(faults, f.refuseUnused(items, used, outside))...)
}

func (f Filter) outcome(p plan) string {
	if f.Rules[p.rule].Hash {
		return fmt.Sprintf("%q with a hash", p.name)
	}
	return fmt.Sprintf("%q", p.name)
}

// matches looks each resource up among the rules, so that neither list is scanned for the other.
func (f Filter) matches(resources []*resource) []match {
	// Rules with one selector form a chain, in their order. Its links count from 1.
	first, next := make(map[filters.ID]int, len(f.Rules)), make([]int, len(f.Rules))
	for i, rule := range slices.Backward(f.Rules) {
		selector := filters.ID{Kind: rule.Kind, Namespace: rule.Namespace, Name: rule.Name}
		first[selector], next[i] = i+1, first[selector]
	}
	matches := make([]match, 0, len(resources))
	var names, namespaces []string
	for _, r := range resources {
		id := r.id
		const present = 2 // the entries of each list that are not history
		names, namespaces = append(names[:0], "", id.Name), append(namespaces[:0], "", effective(id.Namespace))
		for _, previous := range r.history {
			names, namespaces = appendNew(names, previous.Name), appendNew(namespaces, previous.Namespace)
		}
		for i, name := range names {
			for j, namespace := range namespaces {
				selector := filters.ID{Kind: id.Kind, Namespace: namespace, Name: name}
				for link := first[selector]; link > 0; link = next[link-1] {
					if f.Rules[link-1].selectsGroup(id.Group) {
						matches = append(matches,
							match{plan{resource: r, rule: link - 1}, i >= present || j >= present})
					}
				}
			}
		}
	}
	return matches
}

// preferPresent drops a match by history where the rule also selects a resource as it is now.
func (f Filter) preferPresent(matches []match) []match {
	if !slices.ContainsFunc(matches, func(m match) bool { return m.former }) {
		return matches
	}
	type place struct {
		rule      int
		namespace string
	}
	placeOf := func(m match) place {
		return place{m.rule, cmp.Or(f.Rules[m.rule].Namespace, effective(m.id.Namespace))}
	}
	taken := map[place]bool{}
	for _, m := range matches {
		taken[placeOf(m)] = taken[placeOf(m)] || !m.former
	}
	return slices.DeleteFunc(matches, func(m match) bool { return m.former && taken[placeOf(m)] })
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func effective(namespace string) string { return cmp.Or(namespace, "default") }

// maxHints bounds the unused rules that get a hint, since each hint reads all the items.
const maxHints = 10

func (f Filter) refuseUnused(items []*yaml.RNode, used []bool, outside map[int]*yaml.RNode) error {
	var faults []error
	for i := range f.Rules {
		switch rule := &f.Rules[i]; {
		case used[i]:
		case outside[i] != nil:
			faults = append(faults, f.faultf(i, filters.ID{},
				"the rule matches only outside the config's directory %s: %s; set globalScope: true, "+
					"or move the config up",
				f.Scope.Dir(), f.describe(outside[i])))
		case len(faults) < maxHints:
			faults = append(faults,
				f.faultf(i, filters.ID{}, "nothing matches %s; %s", rule.selection(), f.hint(rule, items)))
		default:
			faults = append(faults, f.faultf(i, filters.ID{}, "nothing matches %s", rule.selection()))
		}
	}
	return errors.Join(faults...)
}

// hint says what comes nearest to a rule that matches nothing.
func (f Filter) hint(rule *Rule, items []*yaml.RNode) string {
	var kinds, names []string
	var namesake, local *yaml.RNode
	for _, item := range items {
		id := manifest.IDOf(item)
		named := rule.Name == "" || slices.Contains(host.Names(item), rule.Name)
		switch {
		case id.Kind == rule.Kind && named && host.IsLocalConfig(item):
			local = item
		case !host.IsResource(item) || id.Name == "":
		case id.Kind != rule.Kind:
			kinds = append(kinds, id.Kind)
		case !named:
			names = append(names, host.Names(item)...)
		case namesake == nil:
			namesake = item
		}
	}
	switch {
	case namesake != nil && !rule.selectsGroup(manifest.IDOf(namesake).Group):
		return fmt.Sprintf("%s is in the group %s", f.describe(namesake), cmp.Or(manifest.IDOf(namesake).Group, "core"))
	case namesake != nil && manifest.IDOf(namesake).Namespace == "":
		return f.describe(namesake) + " has no namespace"
	case namesake != nil:
		return f.describe(namesake) + " is in another namespace"
	case local != nil:
		return f.describe(local) + " is local-config, which is never changed"
	case len(names) > 0:
		return structs.Suggest(rule.Name, names)
	case len(kinds) > 0:
		return "the input has no such kind; " + structs.Suggest(rule.Kind, kinds)
	default:
		return "the input has no resources"
	}
}
