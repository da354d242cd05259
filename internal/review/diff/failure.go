package diff

import (
	"slices"

	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// faultsOf returns the faults of each bundle that has any, by its directory.
func faultsOf(result *bundle.Result) map[string][]string {
	faults := map[string][]string{}
	for _, b := range bundlesOf(result) {
		if b.Err != nil {
			faults[b.Dir] = fielddiff.Messages(b.Err)
		}
	}
	return faults
}

// failuresOf returns the failures to show, without their clusters, and the directory of every bundle that has failed.
func (c comparer) failuresOf(pair bundle.Pair) (failures []Failure, failed []string) {
	old, current := faultsOf(pair.Old), faultsOf(pair.New)
	hidden, untouched := map[string]bool{}, map[string]bool{}
	for _, b := range bundlesOf(pair.Old) {
		untouched[b.Dir] = b.Err != nil && current[b.Dir] != nil && !pair.FilesOf(b).Any
	}
	for _, b := range slices.Concat(bundlesOf(pair.Old), bundlesOf(pair.New)) {
		hidden[b.Dir] = b.Hidden // the render warns of such a failure
	}
	failed = keysOf(old, current)
	for _, dir := range failed {
		failure := Failure{Bundle: dir, Side: "both", Errors: slices.Clone(current[dir]), Untouched: untouched[dir]}
		if old[dir] == nil {
			failure.Side = "new"
		} else if current[dir] == nil {
			failure.Side = "old"
		}
		for _, text := range old[dir] {
			isSame := func(other string) bool { return c.unplaced.Replace(other) == c.unplaced.Replace(text) }
			if !slices.ContainsFunc(current[dir], isSame) {
				failure.Errors = append(failure.Errors, text)
			}
		}
		if !hidden[dir] {
			failures = append(failures, failure)
		}
	}
	return failures, failed
}

// otherFaults returns the faults of a result that are no bundle's, such as the verdict of strict mode.
func otherFaults(result *bundle.Result) []string {
	if result == nil {
		return nil
	}
	faults := fielddiff.Messages(result.Err)
	for _, own := range faultsOf(result) {
		faults = slices.DeleteFunc(faults, func(fault string) bool { return slices.Contains(own, fault) })
	}
	return faults
}

func (g *gatherer) failures() []Failure {
	type place struct {
		bundle, side string
		untouched    bool
	}
	var places audiences[place]
	errors := map[place][]string{}
	for _, o := range g.outcomes {
		for _, failure := range o.rest.failures {
			at := place{failure.Bundle, failure.Side, failure.Untouched}
			places.add(o.clusters, at)
			errors[at] = append(errors[at], failure.Errors...)
		}
	}
	var failures []Failure
	for _, at := range places.values {
		slices.Sort(errors[at])
		failures = append(failures, Failure{
			Bundle: at.bundle, Side: at.side, Untouched: at.untouched,
			Clusters: places.of(at), Errors: slices.Compact(errors[at]),
		})
	}
	return failures
}

// printFailures lists the bundles that the change has touched, which may hide a part of it, or else the others.
func (r Report) printFailures(page *view.Page, untouched bool) {
	failures := slices.DeleteFunc(slices.Clone(r.Failures), func(f Failure) bool { return f.Untouched != untouched })
	switch {
	case len(failures) == 0:
	case untouched:
		page.Heading("Not compared: cannot be rendered, and its files are unchanged")
	default:
		page.Heading("Not compared: cannot be rendered")
	}
	sides := map[string]string{"old": "before the change", "new": "after the change", "both": "before and after"}
	for _, failure := range failures {
		where := ""
		if r.Clusters > 1 {
			where = "on " + r.names(failure.Clusters)
		}
		page.Line(1, view.Alert, "bundle "+failure.Bundle, sides[failure.Side], where)
		for _, text := range failure.Errors[:min(len(failure.Errors), maxNamed)] {
			page.Fault(2, text)
		}
	}
}
