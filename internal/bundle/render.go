package bundle

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source/fleet"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// Render renders the repository for one cluster. Each call renders afresh.
func (r *Repository) Render(cluster model.Cluster) *Result {
	return r.newClusterRun(r.group([]model.Cluster{cluster})[0]).render()
}

// RenderAll renders each distinct result once, on all cores, and hands it to
// done with the clusters that get it. The Resolutions in it are those of the
// first. Done is called from several goroutines, in no set order. Each call renders afresh.
func (r *Repository) RenderAll(clusters []model.Cluster, done func(*Result, []model.Cluster)) {
	groups := r.group(clusters)
	parallel.Each(len(groups), func(i int) {
		g := groups[i]
		groups[i] = group{} // a build is freed with the last group that has its recipe
		done(r.newClusterRun(g).render(), g.clusters)
	})
}

// group is the clusters that have the same capabilities, and the same options
// and recipe for every bundle, and so the same result.
type group struct {
	clusters []model.Cluster
	// bundles are those that the clusters are offered, and recipes has one for each, which is nil if that is not built.
	bundles []*bundle
	recipes []*recipe
	// unfetched returns one fault for all the charts that the run lacks.
	unfetched func() error
}

func (r *Repository) group(clusters []model.Cluster) []group {
	offered := r.offers(clusters)
	byBundle := make([][]*assignment, len(r.bundles))
	parallel.Each(len(r.bundles), func(n int) { byBundle[n] = r.bundles[n].assign(clusters, offered[n]) })
	byCluster := make([][]*assignment, len(clusters))
	for n, assignments := range byBundle {
		for at, i := range offered[n] {
			byCluster[i] = append(byCluster[i], assignments[at])
		}
	}

	var groups []group
	known := map[string]int{}
	unfetched := sync.OnceValue(func() error { return r.unfetchedCharts(clusters) })
	for i, cluster := range clusters {
		key := fmt.Appendf(nil, "%#v", r.capabilitiesOf(cluster))
		for _, assigned := range byCluster[i] {
			key = fmt.Appendf(key, "%p", assigned)
		}
		at, seen := known[string(key)]
		if !seen {
			g := group{unfetched: unfetched}
			for _, assigned := range byCluster[i] {
				g.bundles, g.recipes = append(g.bundles, assigned.bundle), append(g.recipes, assigned.recipe)
			}
			at, known[string(key)], groups = len(groups), len(groups), append(groups, g)
		}
		groups[at].clusters = append(groups[at].clusters, cluster)
	}
	return groups
}

// offers returns, for each bundle, the indexes of the clusters that it is offered to. So a cluster costs
// nothing for the bundles of other GitRepos. Those of the only set are offered to all, which then learn why not.
func (r *Repository) offers(clusters []model.Cluster) [][]int {
	where := func(holds func(*model.Cluster) bool) (indexes []int) {
		for i := range clusters {
			if holds(&clusters[i]) {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	targeted := map[*bundleSet][]int{}
	for _, set := range r.sets {
		targeted[set] = where(func(cluster *model.Cluster) bool {
			return len(r.sets) == 1 && set.cluster == nil || set.targets(cluster)
		})
	}
	offered := make([][]int, len(r.bundles))
	for n, b := range r.bundles {
		offered[n] = targeted[b.set]
		if len(r.sets) > 1 && b.overridesTargets() {
			offered[n] = where(b.targets)
		}
	}
	return offered
}

func (b *bundle) overridesTargets() bool {
	return b.settingsErr == nil && b.selected.Settings.OverrideTargets != nil
}

// targets reports whether the bundle's set is meant for a cluster, or its overrideTargets reach past that to it.
func (b *bundle) targets(cluster *model.Cluster) bool {
	return b.set.targets(cluster) || b.overridesTargets() && b.choose(*cluster).Key.Deploy
}

// describe returns the bundles of a group, unbuilt.
func (g group) describe() []Bundle {
	described := make([]Bundle, len(g.bundles))
	count := map[string]int{}
	for i, b := range g.bundles {
		described[i] = b.on(g.clusters[0], g.recipes[i])
		count[described[i].Dir]++
	}
	for i, b := range g.bundles {
		if count[described[i].Dir] > 1 {
			described[i].Dir = path.Join(described[i].Dir, "@"+strings.ReplaceAll(b.set.gitRepo.String(), "/", "_"))
		}
	}
	return described
}

// on describes the bundle on a cluster, unbuilt. The recipe is nil if it is not going to be built.
func (b *bundle) on(cluster model.Cluster, r *recipe) Bundle {
	described := Bundle{
		Dir: b.dir, Name: b.name, ForFleet: b.isForFleet(), Hidden: b.hidden,
		bundle: b, warnings: slices.Concat(b.warnings, b.selected.Warnings),
	}
	if b.optionsFile != "" {
		described.Dir = path.Join(b.dir, "@"+strings.ReplaceAll(b.optionsFile, "/", "_"))
	}
	if b.settingsErr != nil {
		return described
	}
	choice := b.choose(cluster)
	described.Resolution, described.warnings = choice.Resolution, append(described.warnings, choice.Warnings...)
	described.Release, described.Namespace = b.releaseName(choice.Resolution), releaseNamespace(choice.Key)
	if b.isForFleet() {
		described.Lifecycle = fleet.LifecycleOf(choice.Resolution.Effective(), described.Namespace, described.Release)
	}
	if r != nil {
		described.Style, described.overlays = r.style(), b.overlaysOf(choice)
		for _, chosen := range described.overlays {
			described.Overlays = append(described.Overlays, chosen.Name)
		}
	}
	return described
}
