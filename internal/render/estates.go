package render

import (
	"slices"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
)

// Join makes one repository of several estates: readings of one directory, each under its own Options.Estate.
// It has the clusters of all.
func Join(estates ...*Repository) *Repository {
	if len(estates) == 1 {
		return estates[0]
	}
	return &Repository{estates: estates}
}

// Estates returns those that r is joined of, or else r itself.
func (r *Repository) Estates() []*Repository {
	if r.estates == nil {
		return []*Repository{r}
	}
	return r.estates
}

// Estate returns the one with a name, or nil. R may be nil.
func (r *Repository) Estate(name string) *Repository {
	if r == nil {
		return nil
	}
	if at := slices.IndexFunc(r.Estates(), func(e *Repository) bool { return e.options.Estate == name }); at >= 0 {
		return r.Estates()[at]
	}
	return nil
}

// Clusters returns at least one, which may have no name.
func (r *Repository) Clusters() (clusters []model.Cluster) {
	for _, estate := range r.Estates() {
		for _, cluster := range estate.source.Clusters() {
			cluster.Estate = estate.options.Estate
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

// discover asks the source, which knows nothing of estates.
func (r *Repository) discover(cluster model.Cluster) source.Plan {
	cluster.Estate = ""
	return r.source.Discover(cluster)
}

// group sorts clusters into those that get the same result.
func (r *Repository) group(clusters []model.Cluster) (groups []group) {
	for _, estate := range r.Estates() {
		isOthers := func(cluster model.Cluster) bool { return cluster.Estate != estate.options.Estate }
		groups = append(groups, estate.groupOwn(slices.DeleteFunc(slices.Clone(clusters), isOthers))...)
	}
	return groups
}
