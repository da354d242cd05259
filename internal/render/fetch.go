package render

import (
	"iter"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/source"
)

// allBundles yields each bundle that one of clusters is offered. It builds only where builds name more bundles.
func (r *Repository) allBundles(clusters []model.Cluster) iter.Seq[*source.Bundle] {
	return func(yield func(*source.Bundle) bool) {
		seen := map[*source.Bundle]bool{}
		for _, g := range r.group(clusters) {
			plan := g.plan
			if plan.Revise != nil {
				c := r.newClusterRun(g)
				c.settle()
				plan = c.settled
			}
			for _, b := range plan.Bundles {
				if !seen[b] && !yield(b) {
					return
				}
				seen[b] = true
			}
		}
	}
}

// Fetch loads every chart that clusters need, with its dependencies. With a cache that fetches, that downloads them.
func (r *Repository) Fetch(clusters []model.Cluster) error {
	var faults []error
	for b := range r.allBundles(clusters) {
		faults = append(faults, r.download(b))
	}
	return finding.Join(faults...)
}

func (r *Repository) download(b *source.Bundle) error {
	switch {
	case b.Inputs == nil || r.hides(b):
		return nil
	case b.Inputs.HasChart():
		return r.builder.Download(b.Inputs)
	default: // a fault may have kept its chart from being known
		return finding.Errors(b.Inputs.Faults)
	}
}

func isUnfetched(fault finding.Finding) bool { return fault.Code == finding.NotFetched }

// unfetchedCharts returns one fault for all the charts that the plans of groups name and the cache lacks, or nil.
func (r *Repository) unfetchedCharts(groups []group) error {
	var bundles []*source.Bundle
	for _, g := range groups {
		bundles = append(bundles, g.plan.Bundles...)
	}
	slices.SortStableFunc(bundles, func(a, b *source.Bundle) int { return source.ComparePaths(a.ID, b.ID) })
	var faults []error
	for _, b := range slices.Compact(bundles) {
		faults = append(faults, r.download(b))
	}
	return oneOfUnfetched(finding.Join(faults...))
}

func oneOfUnfetched(err error) error {
	missing := slices.DeleteFunc(finding.Split(err), func(fault finding.Finding) bool { return !isUnfetched(fault) })
	if len(missing) == 0 {
		return nil
	}
	if len(missing) > 1 {
		missing[0].Text += "; that also gets the charts of " + view.Count(len(missing)-1, "more bundle")
	}
	return missing[0]
}

// foldUnfetched replaces the faults of missing charts with one: that of the whole run, if unfetched knows of any.
func foldUnfetched(err error, unfetched func() error) error {
	var folded []error
	for _, fault := range finding.Split(err) {
		switch {
		case !isUnfetched(fault):
			folded = append(folded, fault)
		case unfetched() != nil:
			folded = append(folded, unfetched())
		default:
			folded = append(folded, oneOfUnfetched(err))
		}
	}
	return finding.Join(folded...)
}
