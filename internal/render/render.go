package render

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// Render renders the repository for one cluster.
func (r *Repository) Render(cluster model.Cluster) *Result {
	g := r.group([]model.Cluster{cluster})[0]
	g.hold()
	defer g.release()
	return g.newRun().render()
}

// RenderAll renders each distinct result once, on all cores, and hands it to
// done with the clusters that get it. Done is called from several goroutines, in no set order.
func (r *Repository) RenderAll(clusters []model.Cluster, done func(*Result, []model.Cluster)) {
	groups := r.group(clusters)
	for _, g := range groups {
		g.hold()
	}
	parallel.Each(len(groups), func(i int) {
		g := groups[i]
		defer g.release()
		result := g.newRun().render()
		if !g.repo.options.OwnRandomness || !slices.ContainsFunc(result.Bundles, Bundle.isRandom) {
			done(result, g.clusters)
			return
		}
		done(result, g.clusters[:1])
		parallel.Each(len(g.clusters)-1, func(n int) {
			alone := g
			alone.clusters = g.clusters[n+1 : n+2]
			done(alone.newRun().render(), alone.clusters)
		})
	})
}

func (b Bundle) isRandom() bool { return b.output != nil && b.output.Random }

// group is the clusters that serve the same APIs and get the very same bundles, and so the same result.
type group struct {
	repo     *Repository
	clusters []model.Cluster
	plan     source.Plan
	// unfetched returns one fault for all the charts that the run lacks.
	unfetched func() error
}

type groupKey struct {
	kubeVersion, apis string
	listsAPIs         bool
	// bundles has a number for each.
	bundles string
}

func (r *Repository) groupOwn(clusters []model.Cluster) (groups []group) {
	plans := make([]source.Plan, len(clusters))
	parallel.Each(len(clusters), func(i int) { plans[i] = r.discover(clusters[i]) })
	unfetched := sync.OnceValue(func() error { return r.unfetchedCharts(groups) })

	places, numbers := map[groupKey]int{}, map[*source.Bundle]uint64{}
	for i, cluster := range clusters {
		var bundles []byte
		for _, b := range plans[i].Bundles {
			if numbers[b] == 0 {
				numbers[b] = uint64(len(numbers) + 1)
			}
			bundles = binary.AppendUvarint(bundles, numbers[b])
		}
		served := r.options.CapabilitiesOf(cluster)
		key := groupKey{served.KubeVersion, strings.Join(served.APIs, " "), served.APIs != nil, string(bundles)}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, group{repo: r, plan: plans[i], unfetched: unfetched})
		}
		groups[places[key]].clusters = append(groups[places[key]].clusters, cluster)
	}
	return groups
}

// hold keeps the builds of a group's bundles until it is released.
func (g group) hold() {
	for _, b := range g.plan.Bundles {
		if b.Inputs != nil {
			g.repo.builder.Hold(b.Inputs)
		}
	}
}

func (g group) release() {
	for _, b := range g.plan.Bundles {
		if b.Inputs != nil {
			g.repo.builder.Release(b.Inputs)
		}
	}
}
