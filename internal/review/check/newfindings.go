package check

import (
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// NewFindings returns the findings that current has and old has not, where accepted ones count for neither.
// A Local rule judges only the resources that differ, and a rule runs on old only if it has found something.
func NewFindings(old, current *rules.Inspection) []finding.Finding {
	// A target that the old side does not show was not lost by the change.
	old.Unrendered = nil
	was, changed := differing(old, current)
	var local, wide []rules.Rule
	for _, rule := range current.Rules {
		if rule.Local {
			local = append(local, rule)
		} else if rule.Settle == nil { // the others are a Comparison's
			wide = append(wide, rule)
		}
	}
	now, before := runOnBoth(local, old, current, was, changed)
	moreNow, moreBefore := runOnBoth(wide, old, current, old.Deployed, current.Deployed)
	now, before = append(now, moreNow...), append(before, moreBefore...)

	// The render warns of what one of Strata's own changes has broken, which a rule has found too.
	subjectOf := func(f finding.Finding) finding.Finding {
		return finding.Finding{Resource: f.Resource, Field: f.Field, Code: f.Code}
	}
	warnings := rules.Less(Brought(counted(old, old.RenderWarnings()), counted(current, current.RenderWarnings())),
		now, subjectOf)
	return append(Brought(counted(old, before), counted(current, now)), warnings...)
}

// counted returns the findings that a check would list, at their real files.
func counted(in *rules.Inspection, findings []finding.Finding) (listed []finding.Finding) {
	for _, found := range findings {
		if found.Severity != finding.Note && !in.Accepts(found) {
			listed = append(listed, in.Real(found))
		}
	}
	return listed
}

func runOnBoth(
	list []rules.Rule, old, current *rules.Inspection, was, resources []*rules.Resource,
) (now, before []finding.Finding) {
	outcome := current.Run(list, resources)
	return outcome.Findings, old.Run(outcome.Fired, was).Findings
}

// differing returns the resources of each side that a Local rule may judge in another way than on the other.
func differing(old, current *rules.Inspection) (was, changed []*rules.Resource) {
	if dropsAcceptance(old.Result.Record.Acceptances(), current.Result.Record.Acceptances()) {
		return old.Deployed, current.Deployed
	}
	earlier := make(map[finding.ID]*rules.Resource, len(old.Deployed))
	for _, r := range old.Deployed {
		earlier[r.ID] = r
	}
	alike := make(map[*rules.Resource]bool, len(old.Deployed))
	for _, r := range current.Deployed {
		if before := earlier[r.ID]; before != nil && !alike[before] && current.JudgesAlike(r, old, before) {
			alike[before] = true
		} else {
			changed = append(changed, r)
		}
	}
	return slices.DeleteFunc(slices.Clone(old.Deployed), func(r *rules.Resource) bool { return alike[r] }), changed
}

// dropsAcceptance reports whether a finding of a resource that has not changed may no longer be accepted.
func dropsAcceptance(old, current []filters.Acceptance) bool {
	return slices.ContainsFunc(old, func(was filters.Acceptance) bool {
		return !slices.ContainsFunc(current, func(is filters.Acceptance) bool {
			is.Config, is.Line = was.Config, was.Line
			return is == was
		})
	})
}

// Brought returns the findings of now that before lacks. One is not new if it has only moved within its file,
// or with its resource to another file, nor if its text quotes another value for the same cause.
func Brought(before, now []finding.Finding) []finding.Finding {
	return rules.Less(now, before, func(f finding.Finding) finding.Finding {
		same := finding.Finding{
			Code: f.Code, Severity: f.Severity, Resource: f.Resource, Field: f.Field, Target: f.Target, Cause: f.Cause,
		}
		if f.Code == finding.KustomizeNotice { // it is no worse for moving with its directory
			same.Text = f.Text
		} else if f.Resource == (finding.ID{}) {
			same.Source.File = f.Source.File
		}
		return same
	})
}
