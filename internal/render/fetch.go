package render

import (
	"fmt"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// Fetch asks the cache for all that clusters take from elsewhere. With a cache that fetches, that downloads it.
// A warning is for a bundle whose build has failed, and may not have come to all that it names.
func (r *Repository) Fetch(clusters []model.Cluster) (warnings []finding.Finding, err error) {
	groups := r.group(clusters)
	faults, broken := make([]error, len(groups)), make([]error, len(groups))
	for _, g := range groups {
		r.hold(g)
	}
	parallel.Each(len(groups), func(i int) {
		defer r.release(groups[i])
		faults[i], broken[i] = r.fetchGroup(groups[i])
	})
	return finding.Split(finding.Join(broken...)), finding.Join(faults...)
}

// fetchGroup builds only where builds name more: other bundles, or a kustomization's remote parts.
func (r *Repository) fetchGroup(g group) (err, broken error) {
	needsBuild := func(b *source.Bundle) bool { return b.Inputs != nil && !r.hides(b) && b.Inputs.DownloadsAsItBuilds() }
	var faults, failures []error
	plan := g.plan
	if plan.Revise != nil || slices.ContainsFunc(plan.Bundles, needsBuild) {
		c := r.newClusterRun(g)
		c.settle()
		plan = c.settled
		for b := range c.bundles {
			if b.output == nil || r.hides(b.planned) || b.planned.Inputs.HasChart() && !needsBuild(b.planned) {
				continue
			}
			for i, fault := range finding.Split(b.output.Err) {
				if isUnfetched(fault) {
					faults = append(faults, fault)
				} else if i == 0 {
					fault.Text += "; since " + b.ID + " does not build, fetch may have missed what it names"
					failures = append(failures, fault)
				}
			}
		}
	}
	for _, b := range plan.Bundles {
		faults = append(faults, r.download(b))
	}
	return finding.Join(faults...), finding.Join(failures...)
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
		missing[0].Text += fmt.Sprintf("; that also gets %d more", len(missing)-1)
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
