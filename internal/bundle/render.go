package bundle

import (
	"cmp"
	"fmt"
	"path"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/fleet"
	"github.com/strata-krm/strata/internal/parallel"
)

// RenderedStream is the Stream of a Source whose line counts in the output of a Helm template.
const RenderedStream = "rendered"

// Result is what a cluster gets.
type Result struct {
	// Bundles has every bundle, deployed or not, sorted by directory.
	Bundles []Bundle
	// Record has the warnings, and says where each item came from and what changed it.
	Record *filters.Record
	// Err holds every fault. Bundles with no Err of their own are rendered all the same.
	Err error
}

// Bundle is one bundle on one cluster.
type Bundle struct {
	// Dir is its directory in the repository, "." for the root.
	Dir        string
	Resolution fleet.Resolution
	// Style is "" if the bundle is not deployed, or its settings cannot be read.
	Style Style
	// Overlays has all the overlays that were applied, in order.
	Overlays []overlay.Name
	// Changes is the part of the Record that its overlays and namespaces made.
	Changes []filters.Change
	// Items are its resources, as they are printed. There are none if Err is set.
	Items []*yaml.RNode
	Err   error

	bundle *bundle
}

// SourceOf returns the file and line of a place in the Resolution.
func (b Bundle) SourceOf(place fleet.Place) filters.Source {
	if b.bundle == nil {
		return filters.Source{}
	}
	return b.bundle.sourceOf(place)
}

// Source returns its directory, as messages name it.
func (b Bundle) Source() filters.Source {
	if b.bundle == nil {
		return filters.Source{}
	}
	return b.bundle.repo.folder.Source(b.Dir)
}

// FilesOf returns the files of one of the Overlays, in the order in which they are applied.
func (b Bundle) FilesOf(name overlay.Name) []filters.Source {
	var sources []filters.Source
	for _, f := range b.bundle.filesOf(selected{Name: name}) {
		sources = append(sources, cmp.Or(b.bundle.inline[f.name].source, b.bundle.repo.folder.Source(path.Join(b.Dir, f.name))))
	}
	return sources
}

// Items returns the resources of all bundles.
func (r *Result) Items() []*yaml.RNode {
	var items []*yaml.RNode
	for _, b := range r.Bundles {
		items = append(items, b.Items...)
	}
	return items
}

// Render renders the repository for one cluster. Each call renders afresh.
func (r *Repository) Render(cluster fleet.Cluster) *Result {
	return r.finish(r.plan(cluster, &sync.Map{}))
}

// RenderAll renders each distinct result once, on all cores, and hands it to
// done with the clusters that get it. The Resolutions in it are those of the
// first. Done is called from several goroutines, in no set order. Each call renders afresh.
func (r *Repository) RenderAll(clusters []fleet.Cluster, done func(*Result, []fleet.Cluster)) {
	groups := r.group(clusters)
	parallel.Each(len(groups), func(i int) {
		g := groups[i]
		groups[i] = group{} // a build is freed with the last plan that has it
		done(r.finish(g.plan), g.clusters)
	})
}

// plan has, for each bundle, how it resolved and the job that builds it, which is nil if it is not built.
type plan struct {
	bundles []Bundle
	jobs    []*job
}

type group struct {
	plan     plan
	clusters []fleet.Cluster
}

func (r *Repository) group(clusters []fleet.Cluster) []group {
	var jobs sync.Map
	plans := make([]plan, len(clusters))
	parallel.Each(len(clusters), func(i int) { plans[i] = r.plan(clusters[i], &jobs) })
	var groups []group
	known := map[string]int{}
	for i, p := range plans {
		var key []byte
		for _, j := range p.jobs {
			key = fmt.Appendf(key, "%p", j)
		}
		at, seen := known[string(key)]
		if !seen {
			at, known[string(key)], groups = len(groups), len(groups), append(groups, group{plan: p})
		}
		groups[at].clusters = append(groups[at].clusters, clusters[i])
	}
	return groups
}

type jobKey struct {
	bundle                 *bundle
	recipe, values, remark string
}

func (r *Repository) plan(cluster fleet.Cluster, jobs *sync.Map) plan {
	p := plan{bundles: make([]Bundle, len(r.bundles)), jobs: make([]*job, len(r.bundles))}
	for i, b := range r.bundles {
		resolution := b.settings.Resolve(cluster)
		p.bundles[i] = Bundle{Dir: b.dir, Resolution: resolution, Err: b.settingsErr, bundle: b}
		if b.settingsErr != nil || !resolution.Deploy {
			continue
		}
		j := &job{bundle: b, recipe: b.recipeFor(resolution)}
		if j.values != nil && j.err == nil {
			j.filled, j.fillErr = j.values.Fill(cluster)
		}
		shared, _ := jobs.LoadOrStore(jobKey{b, j.key, j.filled.Key, fmt.Sprint(j.filled.Warnings, j.fillErr)}, j)
		p.jobs[i], p.bundles[i].Style = shared.(*job), j.style()
		for _, chosen := range j.overlays {
			p.bundles[i].Overlays = append(p.bundles[i].Overlays, chosen.Name)
		}
	}
	return p
}
