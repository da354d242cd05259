package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// printSummary starts a page. If all changes are for the same clusters, it names them.
func (r Report) printSummary(page *view.Page) {
	var changed []string
	for _, group := range r.Groups {
		changed = append(changed, group.Clusters...)
	}
	changed = slices.Compact(slices.Sorted(slices.Values(changed)))
	counts, all := r.counts(), view.Count(r.Clusters, "cluster")
	switch {
	case !r.Differs():
		page.Heading(strings.Join(append([]string{r.sameness()}, counts...), "; "))
	case r.Clusters == 1 && changed[0] == "":
		page.Heading(strings.Join(counts, ", "))
	case r.Clusters == 1:
		page.Heading("On %s: "+strings.Join(counts, ", "), r.names(changed))
	case len(r.Groups) == 1 && len(changed) < r.Clusters:
		page.Heading(fmt.Sprintf("%d of %s (%%s): %s", len(changed), all, strings.Join(counts, ", ")), r.names(changed))
	default:
		page.Heading(fmt.Sprintf("%d of %s: %s", len(changed), all, strings.Join(counts, ", ")))
	}
}

// sameness says "No differences" only if no cluster can have any.
func (r Report) sameness() string {
	switch {
	case slices.ContainsFunc(r.Failures, func(f Failure) bool { return f.Side == "new" && !f.Passes }):
		return "The change keeps a bundle from rendering; the others are unchanged"
	case len(r.Failures) > 0:
		return "The bundles that render are unchanged"
	case len(r.NotCompared) > 0 && !r.needsClusters:
		return "What can be compared is unchanged"
	case r.Project != nil && !r.needsClusters:
		return "No resource changes"
	case r.needsClusters:
		return "Unchanged where no customization applies; to compare the rest, give --clusters"
	case r.Clusters == 1:
		return "No differences"
	default:
		return "No differences on " + view.Count(r.Clusters, "cluster")
	}
}

func (r Report) counts() []string {
	var bundles, resources, rest []string
	count := func(parts *[]string, n int, noun, what string) {
		if n > 0 && *parts == nil {
			*parts = append(*parts, view.Count(n, noun)+" "+what)
		} else if n > 0 {
			*parts = append(*parts, fmt.Sprint(n, " ", what))
		}
	}
	for _, action := range []filters.Action{filters.Added, filters.Changed, filters.Removed} {
		count(&bundles, r.countBundles(func(b BundleChange) bool {
			return b.Action == action && !b.isOnlyNoted()
		}), "bundle", string(action))
		count(&resources, r.countResources(func(c Change) bool {
			return c.Action == action && (action != filters.Changed || len(c.Fields) > 0)
		}), "resource", string(action))
	}
	count(&resources, r.countResources(func(c Change) bool { return c.FromBundle != "" }), "resource", "moved")
	count(&resources, r.countResources(Change.restartsPods), "resource", "to roll")
	for _, kind := range noteKinds() {
		if kind.counted != "" {
			count(&resources, r.countResources(func(c Change) bool {
				return c.has(kind.kind)
			}), "resource", kind.counted)
		}
	}
	if n := r.countBundles(func(b BundleChange) bool { return b.onlyUpgraded }); n > 0 {
		rest = append(rest, view.Count(n, "bundle")+" only upgraded")
	}
	if r.Project != nil {
		rest = append(rest, r.Project.File+" changed")
	}
	if len(r.Findings) > 0 {
		rest = append(rest, view.Count(len(r.Findings), "new finding"))
	}
	if r.Differs() && len(r.Failures) > 0 {
		rest = append(rest, view.Count(len(r.Failures), "bundle")+" not compared")
	}
	return slices.Concat(bundles, resources, rest)
}

func (r Report) countBundles(holds func(BundleChange) bool) int {
	bundles := map[string]bool{}
	for _, group := range r.Groups {
		for _, change := range group.Bundles {
			if holds(change) {
				bundles[change.Bundle] = true
			}
		}
	}
	return len(bundles)
}

func (r Report) countResources(holds func(Change) bool) int {
	resources := map[fielddiff.Resource]bool{}
	for _, group := range r.Groups {
		for _, change := range group.Changes {
			if holds(change) {
				resources[change.Resource] = true
			}
		}
	}
	return len(resources)
}

// names lists some of clusters, by their display names where they have them.
func (r Report) names(clusters []string) string {
	shown := make([]string, len(clusters))
	for i, name := range clusters {
		shown[i] = cmp.Or(r.DisplayNames[name], name)
	}
	slices.Sort(shown)
	return view.Some(shown, maxNamed)
}
