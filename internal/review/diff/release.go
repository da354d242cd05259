package diff

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// release is a bundle as one cluster has it. Fleet installs every bundle as a Helm release, with or without a chart.
type release struct {
	dir string
	// name is that of Fleet's Bundle, and helmName the release's namespace/name. A change to either is an uninstall.
	name, helmName string
	// forFleet is unset if another tool applies the resources, and hidden is set if --bundle leaves them out.
	forFleet, hidden bool
	// options has the keys of fleet.yaml and of the GitRepo, as they hold on the cluster.
	options *yaml.Node
	chart   Chart
	values  map[string]any
	// hooks names the resources that Helm makes anew at each upgrade.
	hooks    []string
	rendered render.Bundle

	// counterpart is the same bundle on the other side, or nil.
	counterpart *release
}

func releaseOf(b render.Bundle) *release {
	return &release{
		dir: b.ID, name: b.Name, helmName: b.Lifecycle.Release, forFleet: b.Lifecycle.Release != "", hidden: b.Hidden,
		options: b.Options, chart: Chart(b.Chart), values: valuesOf(b), rendered: b,
	}
}

func valuesOf(b render.Bundle) map[string]any {
	if b.Helm == nil {
		return nil
	}
	return b.Helm.Values.Given
}

func (r *release) isSet(option ...string) bool {
	return tree.Value(tree.Get(r.options, option...)) == true
}

// lasts reports whether the other side has the same release, so that Fleet upgrades it.
func (r *release) lasts() bool {
	return r.counterpart != nil && r.counterpart.name == r.name && r.counterpart.helmName == r.helmName
}

// linkReleases finds each bundle's counterpart: the one with its name, or else its directory, or else its resources.
func linkReleases(old, current []*release, matches []match) {
	link := func(a, b *release) {
		if a != nil && b != nil && a.counterpart == nil && b.counterpart == nil {
			a.counterpart, b.counterpart = b, a
		}
	}
	linkBy := func(key func(*release) string) {
		unlinked := map[string]*release{}
		for _, r := range old {
			if r.counterpart == nil {
				unlinked[key(r)] = r
			}
		}
		for _, r := range current {
			link(unlinked[key(r)], r)
		}
	}
	linkBy(func(r *release) string { return r.name })
	linkBy(func(r *release) string { return r.dir })
	for _, m := range matches {
		if m.old != nil && m.current != nil {
			link(m.old.in, m.current.in)
		}
	}
}

// bundleChanges says what happens to the bundles that Fleet deploys, and to the charts of all.
func (c comparison) bundleChanges(changes []Change) []BundleChange {
	var found []BundleChange
	touched := map[string]bool{}
	for _, change := range changes {
		touched[change.Bundle] = true
	}
	unreadable := map[string]bool{} // such a bundle only seems to be missing on that side
	for _, b := range slices.Concat(bundlesOf(c.pair.Old), bundlesOf(c.pair.New)) {
		unreadable[b.ID] = unreadable[b.ID] || b.Err != nil && !b.Deployed
	}
	for _, r := range c.current.releases {
		switch old := r.counterpart; {
		case unreadable[r.dir]:
		case r.hidden && cmp.Or(old, r).hidden:
		case old == nil && r.forFleet:
			added := BundleChange{Action: filters.Added, Bundle: r.dir, Chart: chartChange(Chart{}, r.chart)}
			added.Fields = optionChanges(tree.Map(), r.options)
			found = append(found, added)
		case old != nil:
			if change := c.bundleChanged(old, r, touched[r.dir]); change.Chart != nil ||
				len(change.Fields)+len(change.Notes) > 0 {
				found = append(found, change)
			}
		}
	}
	for _, r := range c.old.releases {
		if r.counterpart == nil && r.forFleet && !r.hidden && !unreadable[r.dir] {
			found = append(found, BundleChange{
				Action: filters.Removed, Bundle: r.dir, Chart: chartChange(r.chart, Chart{}),
				Notes: []Note{uninstallOf(r)},
			})
		}
	}
	return found
}

// bundleChanged compares two versions of a bundle. Touched says whether any of its resources changes.
func (c comparison) bundleChanged(old, current *release, touched bool) BundleChange {
	change := BundleChange{
		Action: filters.Changed, Bundle: current.dir,
		Chart: chartChange(old.chart, current.chart), Fields: optionChanges(old.options, current.options),
	}
	if old.dir != current.dir {
		change.FromBundle = old.dir
	}
	if !touched { // otherwise the resources say it better
		change.Fields = append(change.Fields, c.valueChanges(old.values, current.values)...)
	}
	upgrades := touched || slices.ContainsFunc(change.Fields, startsUpgrade) ||
		current.hooks != nil && c.pair.StoresOther(old.rendered, current.rendered)
	switch {
	case !old.forFleet:
	case !old.lasts():
		change.Notes = []Note{uninstallOf(old)}
	case !upgrades:
	case current.isSet("paused"):
		change.Notes = []Note{{Held, "is paused, so Fleet applies none of its changes yet"}}
	case current.hooks != nil:
		change.Notes = []Note{{Hook, "is upgraded, which runs its hooks: " + view.Some(current.hooks, maxNamed)}}
	}
	change.onlyUpgraded = !touched && change.isOnlyNoted()
	return change
}

// startsUpgrade reports whether Fleet upgrades a release when this option changes.
func startsUpgrade(option fielddiff.Field) bool {
	inert := []string{"labels", "paused", "dependsOn", "rolloutStrategy", "imageScans", "diff", "correctDrift",
		"gitRepo"}
	return !slices.ContainsFunc(inert, func(key string) bool { return isAt(option.Path, key) })
}

// uninstallOf says what Fleet does with a release that does not last. The old keepResources counts, not the new one.
func uninstallOf(old *release) Note {
	cause, then := "the cluster no longer gets it", ""
	if current := old.counterpart; current != nil {
		cause, then = "its release changes", ", and installs "+current.helmName
		if current.name != old.name {
			cause = fmt.Sprintf("its name changes from %s to %s", old.name, current.name)
		}
	}
	if old.isSet("keepResources") {
		return Note{Kept, fmt.Sprintf("%s; with keepResources, Fleet leaves the resources of %s on the cluster%s",
			cause, old.helmName, then)}
	}
	size := ""
	if old.rendered.Err == nil {
		size = " (" + view.Count(len(old.rendered.Items), "resource") + ")"
	}
	return Note{Uninstall, fmt.Sprintf("%s, so Fleet uninstalls the release %s%s%s", cause, old.helmName, size, then)}
}

func chartChange(old, current Chart) *ChartChange {
	if old == current {
		return nil
	}
	return &ChartChange{old, current}
}

func optionChanges(old, current *yaml.Node) []fielddiff.Field {
	sorted := func(n *yaml.Node) *yaml.Node { return tree.FromValue(tree.Value(n)) }
	fields := leavesOf(filters.FieldsBetween(sorted(old), sorted(current)))
	for _, field := range fields {
		for _, value := range []*yaml.Node{field.Old, field.New} {
			if tree.IsString(value) {
				value.Value = secret.HideLogins(value.Value)
			}
		}
	}
	return fielddiff.Describer{}.Describe(fields)
}

// valueChanges names the Helm values that differ. Any of them may be a password.
func (c comparison) valueChanges(old, current map[string]any) []fielddiff.Field {
	at := func(values map[string]any) *yaml.Node {
		return tree.FromValue(map[string]any{"helm": map[string]any{"values": values}})
	}
	fields := fielddiff.Describer{}.Describe(leavesOf(filters.FieldsBetween(at(old), at(current))))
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
