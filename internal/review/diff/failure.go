package diff

import (
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// failedBundles returns the bundles that have faults, by their IDs.
func failedBundles(result *render.Result) map[string]render.Bundle {
	failed := map[string]render.Bundle{}
	for _, b := range bundlesOf(result) {
		if b.Err != nil {
			failed[b.ID] = b
		}
	}
	return failed
}

// failuresOf returns the failures to show, without their clusters, and the ID of every bundle that has failed.
func (c comparer) failuresOf(pair render.Pair) (failures []Failure, failed []string) {
	before, after := failedBundles(pair.Old), failedBundles(pair.New)
	failed = keysOf(before, after)
	for _, id := range failed {
		old, current := before[id], after[id]
		failure := Failure{Bundle: id, Side: "both", Errors: fielddiff.Messages(current.Err)}
		switch {
		case old.Hidden || current.Hidden: // the render warns of such a failure
			continue
		case old.Err == nil:
			failure.Side = "new"
		case current.Err == nil:
			failure.Side = "old"
		default:
			failure.Untouched = render.IsUntouched(old, current)
		}
		for _, fault := range finding.Split(old.Err) {
			if slices.Contains(finding.Split(current.Err), fault) {
				continue
			}
			if c.relabelOld != nil {
				fault = c.relabelOld(fault)
			}
			failure.Errors = append(failure.Errors, fault.Error())
		}
		failures = append(failures, failure)
	}
	return failures, failed
}

// otherFaults returns the faults of a result that are no bundle's, such as the verdict of strict mode.
func otherFaults(result *render.Result) []string {
	if result == nil {
		return nil
	}
	faults := fielddiff.Messages(result.Err)
	for _, b := range failedBundles(result) {
		own := fielddiff.Messages(b.Err)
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

const untouchedHeading = "Not compared: cannot be rendered, and its files are unchanged"

func (f Failure) when() string {
	return map[string]string{"old": "before the change", "new": "after the change", "both": "before and after"}[f.Side]
}

// printFailures lists the bundles that the change has touched, which may hide a part of it, or else the others.
func (r Report) printFailures(page *view.Page, untouched bool) {
	failures := slices.DeleteFunc(slices.Clone(r.Failures), func(f Failure) bool { return f.Untouched != untouched })
	switch {
	case len(failures) == 0:
	case untouched:
		page.Heading(untouchedHeading)
	default:
		page.Heading("Not compared: cannot be rendered")
	}
	for _, failure := range failures {
		where := ""
		if r.Clusters > 1 {
			where = "on " + r.names(failure.Clusters)
		}
		page.Line(1, view.Alert, "bundle "+failure.Bundle, failure.when(), where)
		for _, text := range failure.Errors[:min(len(failure.Errors), maxNamed)] {
			page.Fault(2, text)
		}
	}
}
