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

// failures returns those of the bundles at failed that are to be shown, without their clusters.
func (c comparison) failures(failed []string) (failures []Failure) {
	before, after := failedBundles(c.pair.Old), failedBundles(c.pair.New)
	for _, id := range failed {
		old, current := before[id], after[id]
		failure := Failure{Bundle: id, Side: "both", Errors: fielddiff.Messages(current.Err)}
		failure.old, failure.current = old, current
		switch {
		case old.Hidden || current.Hidden: // the render warns of such a failure
			continue
		case old.Err == nil:
			failure.Side, failure.Passes = "new", current.IsNotFollowed()
		case current.Err == nil:
			// What is only missing on this machine is no fault that the change has repaired.
			failure.Side = "old"
			failure.Passes = !hasCode(old.Err, finding.NotFetched, finding.EmptySubmodule) ||
				c.current.record.Accepts(gapIn(old, ""))
		default:
			failure.Untouched = render.IsUntouched(old, current) && !c.pair.ChangesFilesOf(old)
			failure.Passes = failure.Untouched || current.IsNotFollowed()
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
	return failures
}

// runFaults returns the faults of each side that fail the run.
func runFaults(pair render.Pair, failures []Failure) (old, current []finding.Finding) {
	var oldFailing, failing, passing []finding.Finding
	for _, failure := range failures {
		if failure.Passes {
			passing = append(passing, finding.Split(failure.current.Err)...)
		} else {
			oldFailing = append(oldFailing, finding.Split(failure.old.Err)...)
			failing = append(failing, finding.Split(failure.current.Err)...)
		}
	}
	isAmong := func(faults []finding.Finding, fault finding.Finding) bool {
		return slices.ContainsFunc(faults, func(other finding.Finding) bool {
			// A result has one fault for all that is not fetched.
			return other.Error() == fault.Error() || isUnfetched(other) && isUnfetched(fault)
		})
	}
	if pair.Old != nil {
		old = slices.DeleteFunc(finding.Split(pair.Old.Err), func(f finding.Finding) bool {
			return !isAmong(oldFailing, f)
		})
	}
	if pair.New != nil {
		current = slices.DeleteFunc(finding.Split(pair.New.Err), func(f finding.Finding) bool {
			return isAmong(passing, f) && !isAmong(failing, f)
		})
	}
	if slices.ContainsFunc(passing, isUnfetched) { // the one fault may then name a bundle that passes
		return withOwnUnfetched(old, oldFailing), withOwnUnfetched(current, failing)
	}
	return old, current
}

func isUnfetched(fault finding.Finding) bool { return fault.Code == finding.NotFetched }

// withOwnUnfetched replaces a result's one fault for all that is not fetched by those among own.
func withOwnUnfetched(faults, own []finding.Finding) []finding.Finding {
	faults = slices.DeleteFunc(faults, isUnfetched)
	for _, fault := range own {
		if isUnfetched(fault) {
			faults = append(faults, fault)
		}
	}
	return faults
}

// otherFaults returns the faults of a result that are no bundle's, such as the verdict of strict mode.
func otherFaults(result *render.Result) []string {
	if result == nil {
		return nil
	}
	own := map[string]bool{}
	for _, b := range failedBundles(result) {
		for _, text := range fielddiff.Messages(b.Err) {
			own[text] = true
		}
	}
	var faults []string
	for _, fault := range finding.Split(result.Err) {
		if !own[fault.Error()] && !isUnfetched(fault) {
			faults = append(faults, fault.Error())
		}
	}
	return faults
}

func (g *gatherer) failures() []Failure {
	type place struct {
		bundle, side      string
		untouched, passes bool
	}
	var places audiences[place]
	errors := map[place][]string{}
	for _, o := range g.outcomes {
		for _, failure := range o.rest.failures {
			at := place{failure.Bundle, failure.Side, failure.Untouched, failure.Passes}
			places.add(o.clusters, at)
			errors[at] = append(errors[at], failure.Errors...)
		}
	}
	var failures []Failure
	for _, at := range places.values {
		slices.Sort(errors[at])
		failures = append(failures, Failure{
			Bundle: at.bundle, Side: at.side, Untouched: at.untouched, Passes: at.passes,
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
	for i, failure := range failures {
		where := ""
		if r.Clusters > 1 {
			where = "on " + r.names(failure.Clusters)
		}
		page.Line(1, view.Alert, "bundle "+failure.Bundle, failure.when(), where)
		for _, text := range failure.Errors[:min(len(failure.Errors), maxNamed)] {
			if !failure.Passes {
				page.Fault(2, text)
			} else if !untouched || i < maxNamed { // standard error does not have it; the rest are only named
				page.Line(2, view.Plain, text)
			}
		}
	}
}
