// Package fleet finds the bundles of a Fleet repository: a directory with a fleet.yaml, or one that a GitRepo names.
// It is the default source, so a plain directory of manifests is one such bundle.
package fleet

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
)

// Kind describes the source.
func Kind() source.Kind { return source.Kind{Tool: "Fleet", Open: open, Detect: detect} }

// repository is a directory of bundles. Each file is read once, when it is first needed.
type repository struct {
	source.Repository
	sets    []*bundleSet
	bundles []*bundle // sorted by directory
	// byDir has the first bundle of each directory.
	byDir    map[string]*bundle
	selector *selection.Selector
	// configCluster stands in for an inventory, if configsHaveCluster. Each bundle then has that of its nearest config.
	configCluster      model.Cluster
	configsHaveCluster bool
	warnings           []finding.Finding
}

// open finds the bundles and reads their settings. A fault of one bundle is left for its build.
func open(given source.Repository) (source.Source, error) {
	r := &repository{Repository: given}
	for _, step := range []func() error{r.findBundles, r.readManifests, r.readSettings, r.dropEmptyBundles} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.nameBundles()
	r.warnOfNoTargets()
	return r, nil
}

// Clusters returns those of the inventory, or else the one that the configs describe, which may have no name.
func (r *repository) Clusters() []model.Cluster {
	if len(r.Inventory.Clusters) > 0 {
		return r.Inventory.Clusters
	}
	return []model.Cluster{r.configCluster}
}

// Discover returns every bundle that the cluster is offered, deployed or not.
func (r *repository) Discover(cluster model.Cluster) source.Plan {
	offered := r.offeredTo(&cluster)
	uses := map[string]int{}
	for _, b := range offered {
		uses[b.baseID()]++
	}
	assignments := make([]*assignment, len(offered))
	plan := source.Plan{Settle: r.selector.Settle}
	for i, b := range offered {
		assignments[i] = b.assign(cluster, uses[b.baseID()] > 1)
		plan.Bundles = append(plan.Bundles, assignments[i].described)
		plan.Doubts = append(plan.Doubts, assignments[i].doubts...)
	}
	conflicts, unmet := conflictsOf(assignments)
	plan.Warnings, plan.Doubts = slices.Concat(r.warnings, conflicts), append(plan.Doubts, unmet...)
	if slices.ContainsFunc(assignments, (*assignment).readsValuesFrom) {
		plan.Revise = func(built []source.Built) source.Plan { return withValuesFrom(plan, assignments, built) }
	}
	return plan
}

// offeredTo leaves out the bundles of the GitRepos that do not target a cluster, so that those cost it nothing.
// The bundles of the only GitRepo are offered to all clusters, which then learn why they do not get them.
func (r *repository) offeredTo(cluster *model.Cluster) (offered []*bundle) {
	if len(r.sets) == 1 {
		return r.bundles
	}
	targeted := make(map[*bundleSet]bool, len(r.sets))
	for _, set := range r.sets {
		targeted[set] = set.targets(cluster)
	}
	for _, b := range r.bundles {
		if targeted[b.set] || b.overridesTargets() && b.targets(cluster) {
			offered = append(offered, b)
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

// choose asks the selector what the bundle gets on a cluster. With no inventory, the configs may describe the cluster.
func (b *bundle) choose(cluster model.Cluster) selection.Choice {
	isUnknown := cluster.Name == "" && cluster.Labels == nil
	if len(b.repo.Inventory.Clusters) == 0 && (b.repo.configsHaveCluster || isUnknown) {
		return b.selected.Choose(nil, b.set.gitRepo)
	}
	return b.selected.Choose(&cluster, b.set.gitRepo)
}

// baseID is the bundle's ID on a cluster that does not get its directory from another GitRepo too.
func (b *bundle) baseID() string { return withSuffix(b.dir, b.optionsFile) }

func withSuffix(id, suffix string) string {
	if suffix == "" {
		return id
	}
	return path.Join(id, "@"+strings.ReplaceAll(suffix, "/", "_"))
}

// newRecord returns one that only needs to know whether a mistake is a fault.
func (r *repository) newRecord() *filters.Record { return &filters.Record{Policy: r.selector.Policy()} }

func releaseNamespace(key selection.Key) string {
	return cmp.Or(key.Namespace, key.DefaultNamespace, "default")
}
