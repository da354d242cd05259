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
	var broken, faults []error
	for _, estate := range r.Estates() {
		warning, fault := estate.fetchOwn(clusters)
		broken, faults = append(broken, warning), append(faults, fault)
	}
	return finding.Split(finding.Join(broken...)), finding.Join(faults...)
}

func (r *Repository) fetchOwn(clusters []model.Cluster) (warnings, err error) {
	groups := r.group(clusters)
	plans := make([]source.Plan, len(groups))
	for i, g := range groups {
		plans[i] = g.plan
		g.hold()
	}
	_ = r.downloadAll(plans) // a build may need one of these charts; the faults are taken below
	settled, missing, broken := make([]source.Plan, len(groups)), make([]error, len(groups)), make([]error, len(groups))
	parallel.Each(len(groups), func(i int) {
		defer groups[i].release()
		if plan := groups[i].plan; plan.Revise != nil || slices.ContainsFunc(plan.Bundles, r.namesMoreAsItBuilds) {
			c := groups[i].newRun()
			c.settle()
			settled[i] = c.settled
			missing[i], broken[i] = c.faultsForFetch()
		}
	})
	return finding.Join(broken...), finding.Join(r.downloadAll(append(plans, settled...)), finding.Join(missing...))
}

// downloadAll gets the charts of plans side by side. A bundle whose download has failed asks once more at the end,
// since another bundle's password may have got its chart.
func (r *Repository) downloadAll(plans []source.Plan) error {
	var bundles []*source.Bundle
	asked := map[*source.Bundle]bool{}
	for _, plan := range plans {
		for _, b := range plan.Bundles {
			if !asked[b] {
				asked[b], bundles = true, append(bundles, b)
			}
		}
	}
	faults := make([]error, len(bundles))
	parallel.Each(len(bundles), func(i int) { faults[i] = r.download(bundles[i]) })
	for i, fault := range faults {
		if fault != nil {
			faults[i] = r.download(bundles[i])
		}
	}
	return finding.Join(faults...)
}

func (r *Repository) namesMoreAsItBuilds(b *source.Bundle) bool {
	return b.Inputs != nil && !r.hides(b) && b.Inputs.DownloadsAsItBuilds()
}

// faultsForFetch returns what the builds could not get, and the first other fault of each that may name more.
func (c *clusterRun) faultsForFetch() (missing, broken error) {
	var unfetched, others []finding.Finding
	for b := range c.bundles {
		if b.output == nil || c.repo.hides(b.planned) {
			continue
		}
		for i, fault := range finding.Split(b.output.Err) {
			if isUnfetched(fault) {
				unfetched = append(unfetched, fault)
			} else if i == 0 && c.repo.namesMoreAsItBuilds(b.planned) {
				fault.Text += "; since " + b.ID + " does not build, fetch may have missed what it names"
				others = append(others, fault)
			}
		}
	}
	return finding.Errors(unfetched), finding.Errors(others)
}

func (r *Repository) download(b *source.Bundle) error {
	switch {
	case b.Inputs == nil || r.hides(b):
		return nil
	case b.Inputs.HasChart():
		return r.builder.Download(b.Inputs)
	default: // a fault may have kept its chart from being known
		isHarmless := func(found finding.Finding) bool { return !isFault(found) }
		return finding.Errors(slices.DeleteFunc(slices.Clone(b.Inputs.Faults), isHarmless))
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
	return oneOfUnfetched(finding.Join(faults...), func(count int) string { return fmt.Sprint(count, " more") })
}

// oneOfUnfetched returns the first such fault of err, with words for how many follow.
func oneOfUnfetched(err error, more func(count int) string) error {
	missing := slices.DeleteFunc(finding.Split(err), func(fault finding.Finding) bool { return !isUnfetched(fault) })
	if len(missing) == 0 {
		return nil
	}
	if len(missing) > 1 {
		missing[0].Text += "; that also gets " + more(len(missing)-1)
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
			// A count would differ from cluster to cluster, and so make a fault for each.
			folded = append(folded, oneOfUnfetched(err, func(int) string { return "others" }))
		}
	}
	return finding.Join(folded...)
}
