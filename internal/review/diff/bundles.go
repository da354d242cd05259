package diff

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// bundleChanges says what happens to the bundles whose deployer is known, and to the charts of all.
func (c comparison) bundleChanges() []BundleChange {
	var found []BundleChange
	unreadable := map[string]bool{} // such a bundle only seems to be missing on that side
	for _, b := range slices.Concat(bundlesOf(c.pair.Old), bundlesOf(c.pair.New)) {
		unreadable[b.ID] = unreadable[b.ID] || b.Err != nil && !b.Deployed
	}
	for _, in := range c.current.installs {
		switch old := in.counterpart; {
		case unreadable[in.ID]:
		case in.Hidden && cmp.Or(old, in).Hidden:
		case old == nil && in.Lifecycle.IsKnown():
			found = append(found, BundleChange{
				Action: filters.Added, Bundle: in.ID, Chart: chartChange(Chart{}, in.chart),
				Fields: optionChanges(nil, in.Options),
			})
		case old != nil:
			if change := c.bundleChanged(old, in); change.Chart != nil || len(change.Fields)+len(change.Notes) > 0 {
				found = append(found, change)
			}
		}
	}
	for _, in := range c.old.installs {
		if in.counterpart == nil && in.Lifecycle.IsKnown() && !in.Hidden && !unreadable[in.ID] {
			found = append(found, BundleChange{
				Action: filters.Removed, Bundle: in.ID, Chart: chartChange(in.chart, Chart{}),
				Notes: []Note{removalOf(in)},
			})
		}
	}
	return found
}

func (c comparison) bundleChanged(old, current *install) BundleChange {
	change := BundleChange{
		Action: filters.Changed, Bundle: current.ID,
		Chart: chartChange(old.chart, current.chart), Fields: optionChanges(old.Options, current.Options),
	}
	if old.ID != current.ID {
		change.FromBundle = old.ID
	}
	if !current.touched { // otherwise the resources say it better
		change.Fields = append(change.Fields, c.valueChanges(old, current)...)
	}
	switch lifecycle := current.Lifecycle; {
	case !old.Lifecycle.IsKnown():
	case !old.lasts():
		change.Notes = []Note{removalOf(old)}
	case current.hooks == nil && !current.touched && len(change.Fields) == 0, !current.isUpdated():
	case lifecycle.Paused:
		change.Notes = []Note{{Held, "is paused, so " + lifecycle.Deployer + " applies none of its changes yet"}}
	case current.hooks != nil:
		change.Notes = []Note{{Hook, "is upgraded, which runs its hooks: " + view.Some(current.hooks, maxNamed)}}
	}
	change.onlyUpgraded = !current.touched && change.isOnlyNoted()
	return change
}

// removalOf says what the deployer does with an install that does not last. Its old settings count, not the new ones.
func removalOf(old *install) Note {
	lifecycle, cause, then := old.Lifecycle, "the cluster no longer gets it", ""
	if current := old.counterpart; current != nil {
		cause, then = "its release changes", ", and installs "+cmp.Or(current.Lifecycle.Release, current.Name)
		switch now := current.Lifecycle; {
		case current.Name != old.Name:
			cause = fmt.Sprintf("its name changes from %s to %s", old.Name, current.Name)
		case old.Displaced != "":
			cause = old.Displaced
		case now.IsKnown() && now.Deployer != lifecycle.Deployer:
			cause, then = now.Deployer+" deploys it from now on", ""
		case old.swapsChart:
			cause = fmt.Sprintf("the chart %s takes the place of %s", current.chart.Name, old.chart.Name)
		case now.Identity != lifecycle.Identity:
			cause = fmt.Sprintf("%s takes the place of %s", now.Identity, lifecycle.Identity)
		}
	}
	if why, keeps := lifecycle.DoesToAll(model.KeptIfRemoved); keeps {
		return Note{Kept, fmt.Sprintf("%s; since %s, %s leaves the resources of %s on the cluster%s",
			cause, why, lifecycle.Deployer, cmp.Or(lifecycle.Release, old.Name), then)}
	}
	what := old.Name
	if lifecycle.Release != "" {
		what = "the release " + lifecycle.Release
	}
	if old.Err == nil {
		what += " (" + view.Count(len(old.Items), "resource") + ")"
	}
	return Note{Uninstall, fmt.Sprintf("%s, so %s uninstalls %s%s", cause, lifecycle.Deployer, what, then)}
}

func chartChange(old, current Chart) *ChartChange {
	if old == current {
		return nil
	}
	return &ChartChange{old, current}
}

// optionChanges compares two maps, either of which may be nil.
func optionChanges(old, current *yaml.Node) []fielddiff.Field {
	sorted := func(n *yaml.Node) *yaml.Node { return tree.FromValue(tree.Value(cmp.Or(n, tree.Map()))) }
	fields := leavesOf(history.FieldsBetween(sorted(old), sorted(current)))
	for _, field := range fields {
		for _, value := range []*yaml.Node{field.Old, field.New} {
			if value != nil {
				tree.Walk(value, func(n *yaml.Node) { n.Value = secret.HideLogins(n.Value) })
			}
		}
	}
	return fielddiff.Describer{}.Describe(fields)
}

// valueChanges names the Helm values that differ. Any of them may be a password.
func (c comparison) valueChanges(old, current *install) []fielddiff.Field {
	if old.Helm == current.Helm { // the sides share a build
		return nil
	}
	at := func(in *install) *yaml.Node {
		top, helm := tree.Map(), tree.Map()
		tree.Set(helm, "values", in.values())
		tree.Set(top, "helm", helm)
		return top
	}
	changed := slices.DeleteFunc(leavesOf(history.FieldsBetween(at(old), at(current))), func(field filters.Field) bool {
		return differsByChance(filters.ID{}, field)
	})
	fields := c.describer(filters.ID{}).Describe(changed)
	for i, field := range fields {
		if !c.ShowSecrets {
			fields[i] = fielddiff.Field{Path: field.Path, Action: field.Action, Hidden: true}
		}
	}
	return fields
}

// leavesOf splits each map that is added or removed into its keys.
func leavesOf(fields []filters.Field) []filters.Field {
	var leaves []filters.Field
	for _, field := range fields {
		if fielddiff.CanSplit(field) {
			leaves = append(leaves, leavesOf(fielddiff.Split(field))...)
		} else {
			leaves = append(leaves, field)
		}
	}
	return leaves
}
