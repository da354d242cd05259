// Package diff says what a change to a repository does to each of its clusters.
// A Report has the shape that -o json prints.
package diff

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check"
)

// Side is the repository before or after the change.
type Side struct {
	// Repository is nil if the side has nothing at all.
	Repository *render.Repository
	Clusters   []model.Cluster
	// Relabel, if it is set, names the side in a fault of its own. Both sides are rendered under one label.
	Relabel func(finding.Finding) finding.Finding
	// Rendered, if it is set, sees the record of each result and those of its faults that fail the run, one at a time.
	Rendered func(*filters.Record, []finding.Finding, []model.Cluster)
}

// Options say what a report holds.
type Options struct {
	// Checker judges what the change brings. It is required.
	Checker *check.Checker
	// Nodes, if it is set, has the nodes of the cluster.
	Nodes       *nodes.Set
	ShowSecrets bool
	// DataKinds are more kinds whose resources hold data, each as Kind.group.
	DataKinds []string
	// Projects are the documents of the ProjectFile before and after the change. Either may be nil.
	ProjectFile string
	Projects    [2]*yaml.Node
	// Unread are the parts of the change that no cluster's render looks at, and that may be deployed all the same.
	Unread []finding.Finding
}

// Compare renders both sides for their clusters, which it pairs by name.
func Compare(old, current Side, options Options) (Report, error) {
	finder, err := backref.NewFinder(nil)
	if err != nil {
		return Report{}, err
	}
	clusters := pairClusters(old.Clusters, current.Clusters)
	shared := comparer{Options: options, finder: finder, relabelOld: old.Relabel, across: options.Checker.NewComparison()}
	all := newGatherer(clusters)
	notices := oldNotices{}
	render.Pairs(old.Repository, current.Repository, clusters, func(pair render.Pair) {
		found := shared.compare(pair)
		if pair.New != nil {
			found.findings, found.warnings = pair.New.WithBundles(found.findings), pair.New.WithBundles(found.warnings)
		}
		oldFaults, faults := runFaults(pair, found.failures)
		all.lock.Lock()
		defer all.lock.Unlock()
		var names []string
		for _, cluster := range pair.Clusters {
			names = append(names, cluster.Latest().String())
		}
		all.add(found, names)
		notices.add(pair.Old)
		before, after := sidesOf(pair.Clusters)
		old.show(pair.Old, oldFaults, before)
		current.show(pair.New, faults, after)
	})
	slices.SortFunc(all.outcomes, func(a, b gathered) int { return cmp.Compare(a.clusters[0], b.clusters[0]) })
	all.addUnreadChanges(old.Repository, current.Repository)
	all.across = shared.across.NewFindings()
	report := all.report()
	report.Findings = slices.DeleteFunc(report.Findings, notices.has)
	report.followed = all.followLinks()
	report.Project = projectChange(options)
	return report, nil
}

func (s Side) show(result *render.Result, faults []finding.Finding, clusters []model.Cluster) {
	if s.Rendered != nil && result != nil {
		s.Rendered(result.Record, faults, clusters)
	}
}

// pairClusters returns each cluster as both sides have it, sorted by name.
func pairClusters(old, current []model.Cluster) []render.ClusterPair {
	if len(old) == 1 && len(current) == 1 { // the only cluster is the same one, whatever its name
		return []render.ClusterPair{{Old: &old[0], New: &current[0]}}
	}
	byName := func(clusters []model.Cluster) map[string]*model.Cluster {
		named := make(map[string]*model.Cluster, len(clusters))
		for i := range clusters {
			named[clusters[i].String()] = &clusters[i]
		}
		return named
	}
	before, after := byName(old), byName(current)
	for _, cluster := range current {
		if was, isRegrouped := formerly(cluster, old, current); isRegrouped {
			before[cluster.String()] = before[was.String()]
			delete(before, was.String())
		}
	}
	var pairs []render.ClusterPair
	for _, name := range keysOf(before, after) {
		pairs = append(pairs, render.ClusterPair{Old: before[name], New: after[name]})
	}
	return pairs
}

// formerly finds a cluster of a new estate in one that is gone, if its name leaves no doubt. An estate is only a
// word in the project file, so to name or to rename one changes nothing on a cluster.
func formerly(cluster model.Cluster, old, current []model.Cluster) (model.Cluster, bool) {
	lacks := func(side []model.Cluster, estate string) bool {
		return !slices.ContainsFunc(side, func(c model.Cluster) bool { return c.Estate == estate })
	}
	if !lacks(old, cluster.Estate) {
		return model.Cluster{}, false
	}
	namesakes := func(side, other []model.Cluster) (found []model.Cluster) {
		for _, c := range side {
			if c.Name == cluster.Name && c.Namespace == cluster.Namespace && lacks(other, c.Estate) {
				found = append(found, c)
			}
		}
		return found
	}
	if was := namesakes(old, current); len(was) == 1 && len(namesakes(current, old)) == 1 {
		return was[0], true
	}
	return model.Cluster{}, false
}

func sidesOf(pairs []render.ClusterPair) (old, current []model.Cluster) {
	for _, pair := range pairs {
		if pair.Old != nil {
			old = append(old, *pair.Old)
		}
		if pair.New != nil {
			current = append(current, *pair.New)
		}
	}
	return old, current
}
