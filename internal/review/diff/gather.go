package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// gatherer makes a report of the outcomes of all clusters, whatever their order.
type gatherer struct {
	lock     sync.Mutex
	clusters []render.ClusterPair
	outcomes []gathered
	// across has, by cluster, the new findings that only all clusters together prove.
	across map[string][]finding.Finding
	// Equal changes are one value, so that those of thousands of clusters fit in memory.
	changes map[string]*Change
	bundles map[string]*BundleChange
}

// gathered is an outcome, with its changes shared.
type gathered struct {
	rest     outcome
	clusters []string
	changes  []*Change
	bundles  []*BundleChange
}

func newGatherer(clusters []render.ClusterPair) *gatherer {
	return &gatherer{clusters: clusters, changes: map[string]*Change{}, bundles: map[string]*BundleChange{}}
}

func (g *gatherer) add(found outcome, clusters []string) {
	added := gathered{
		clusters: clusters,
		changes:  intern(g.changes, found.changes, Change.content),
		bundles: intern(g.bundles, found.bundles, func(b BundleChange) string {
			return fmt.Sprint(encoded(b), b.onlyUpgraded)
		}),
	}
	found.changes, found.bundles = nil, nil
	for i := range found.failures {
		found.failures[i].old, found.failures[i].current = render.Bundle{}, render.Bundle{}
	}
	added.rest = found
	g.outcomes = append(g.outcomes, added)
}

// intern returns, for each value, the one in known that has its content.
func intern[T any](known map[string]*T, values []T, contentOf func(T) string) []*T {
	shared := make([]*T, len(values))
	occurrences := map[string]int{} // resources with no name can be alike
	for i, value := range values {
		content := contentOf(value)
		occurrences[content]++
		content += fmt.Sprint(occurrences[content])
		if known[content] == nil {
			known[content] = &value
		}
		shared[i] = known[content]
	}
	return shared
}

// content is the same for two changes only if they do the same.
func (c Change) content() string {
	c.Fields = append(slices.Clip(c.Fields), c.secrets...)
	if c.relocated != nil {
		return encoded(c) + c.relocated.content()
	}
	return encoded(c)
}

func encoded[T Change | BundleChange | fielddiff.Field](value T) string {
	text, _ := json.Marshal(value) // its values are JSON already
	return string(text)
}

func (g *gatherer) report() Report {
	report := Report{Clusters: len(g.clusters), DisplayNames: map[string]string{}, Groups: g.groups(),
		Failures: g.failures(), Deployed: map[string][]string{}}
	for _, cluster := range g.clusters {
		name := cluster.Latest().String()
		if cluster.Old == nil {
			report.AddedClusters = append(report.AddedClusters, name)
		} else if cluster.New == nil {
			report.RemovedClusters = append(report.RemovedClusters, name)
		}
		if shown := cluster.Latest().DisplayName(); shown != "" {
			report.DisplayNames[name] = shown
		}
	}
	findings, warnings := finding.Fold{ByCause: true}, finding.Fold{}
	var gaps finding.Fold
	var masked audiences[Masked]
	var errors audiences[string]
	for _, o := range g.outcomes {
		for _, found := range o.rest.findings {
			findings.Add(found, o.clusters...)
		}
		for _, warning := range o.rest.warnings {
			warnings.Add(warning, o.clusters...)
		}
		for _, cluster := range o.clusters {
			report.Deployed[cluster] = o.rest.deployed
		}
		for _, gap := range o.rest.notCompared {
			gaps.Add(gap, o.clusters...)
		}
		masked.add(nil, o.rest.masked...)
		errors.add(nil, o.rest.errors...)
		report.Commands = append(report.Commands, o.rest.commands...) // only one cluster has nodes
		report.strict, report.needsClusters = report.strict || o.rest.strict, report.needsClusters ||
			o.rest.needsClusters
	}
	for cluster, list := range g.across {
		for _, found := range list {
			findings.Add(found, cluster)
		}
	}
	report.Findings, report.Warnings, report.NotCompared = findings.List(), warnings.List(), gaps.List()
	// errors first
	slices.SortStableFunc(report.Findings, func(a, b finding.Folded) int { return cmp.Compare(a.Severity, b.Severity) })
	report.Masked, report.Errors = masked.values, errors.values
	return report
}

// audiences has distinct values in the order in which they came, each with its clusters.
type audiences[T comparable] struct {
	values   []T
	clusters map[T][]string
}

func (a *audiences[T]) add(clusters []string, values ...T) {
	if a.clusters == nil {
		a.clusters = map[T][]string{}
	}
	for _, value := range values {
		if _, known := a.clusters[value]; !known {
			a.values = append(a.values, value)
		}
		a.clusters[value] = append(a.clusters[value], clusters...)
	}
}

// of returns a value's clusters, sorted.
func (a *audiences[T]) of(value T) []string {
	return slices.Compact(slices.Sorted(slices.Values(a.clusters[value])))
}

func (g *gatherer) groups() []Group {
	var changes audiences[*Change]
	var bundles audiences[*BundleChange]
	members := map[string][]string{} // an outcome goes by its first cluster
	for _, o := range g.outcomes {
		members[o.clusters[0]] = o.clusters
		changes.add(o.clusters[:1], o.changes...)
		bundles.add(o.clusters[:1], o.bundles...)
	}
	groups, places := []Group{}, map[string]int{}
	groupOf := func(outcomes []string) *Group {
		audience := fmt.Sprintf("%q", outcomes)
		if _, known := places[audience]; !known {
			group := Group{Changes: []Change{}}
			for _, first := range outcomes {
				group.Clusters = append(group.Clusters, members[first]...)
			}
			slices.Sort(group.Clusters)
			places[audience], groups = len(groups), append(groups, group)
		}
		return &groups[places[audience]]
	}
	for _, change := range bundles.values {
		group := groupOf(bundles.of(change))
		group.Bundles = append(group.Bundles, *change)
	}
	for _, change := range changes.values {
		group := groupOf(changes.of(change))
		group.Changes = append(group.Changes, *change)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(b.Clusters), len(a.Clusters)) })
	return groups
}
