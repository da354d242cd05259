package check

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// NewFindings returns the findings that current has and old has not, where accepted ones count for neither.
// A Local or OfBundle rule judges only what differs, and a rule runs on old only if it has found something.
func NewFindings(old, current *rules.Inspection) []finding.Finding {
	// A target that the old side does not show was not lost by the change.
	old.Unrendered = nil
	if slices.Equal(failedIDs(old), failedIDs(current)) {
		current.Before = old
	}
	was, changed := differing(old, current)
	var local, ofBundle, wide []rules.Rule
	for _, rule := range current.Rules {
		switch {
		case rule.Local:
			local = append(local, rule)
		case rule.OfBundle:
			ofBundle = append(ofBundle, rule)
		case rule.Settle == nil: // the others are a Comparison's
			wide = append(wide, rule)
		}
	}
	now, before := runOnBoth(local, old, current, was, changed)
	moreNow, moreBefore := runOnBoth(wide, old, current, old.Deployed, current.Deployed)
	bundles := differingBundles(old, current, slices.Concat(was, changed))
	inBundles := current.RunOnBundles(ofBundle, bundles)
	now = slices.Concat(now, moreNow, inBundles.Findings)
	before = slices.Concat(before, moreBefore, old.RunOnBundles(inBundles.Fired, bundles).Findings)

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

// differingBundles returns the IDs of the bundles that have one of resources, that only one side has, or that the
// sides build or deploy in different ways.
func differingBundles(old, current *rules.Inspection, resources []*rules.Resource) map[string]bool {
	ids, earlier := map[string]bool{}, map[string]render.Bundle{}
	for _, b := range old.Result.Bundles {
		ids[b.ID], earlier[b.ID] = true, b
	}
	for _, b := range current.Result.Bundles {
		was, existed := earlier[b.ID]
		ids[b.ID] = !existed || !render.IsUntouched(was, b) || was.Lifecycle.Deployer != b.Lifecycle.Deployer
	}
	for _, r := range resources {
		ids[r.Bundle.ID] = true
	}
	return ids
}

func failedIDs(in *rules.Inspection) (ids []string) {
	for _, b := range in.Result.Bundles {
		if b.Err != nil {
			ids = append(ids, b.ID)
		}
	}
	return ids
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
// or with its resource to another file, nor if its text quotes another value for the same cause, or a name has another hash.
func Brought(before, now []finding.Finding) []finding.Finding {
	return rules.Less(now, before, func(f finding.Finding) finding.Finding {
		same := finding.Finding{
			Code: f.Code, Severity: f.Severity, Field: f.Field,
			Resource: manifest.WithoutHash(f.Resource), Target: manifest.WithoutHash(f.Target),
		}
		same.Cause = strings.ReplaceAll(f.Cause, f.Resource.Name, same.Resource.Name)
		same.Cause = strings.ReplaceAll(same.Cause, f.Target.Name, same.Target.Name)
		if f.Target != (finding.ID{}) { // the field is only the first that names the target
			same.Field = ""
		}
		if f.Code == finding.KustomizeNotice { // it is no worse for moving with its directory
			same.Text = f.Text
		} else if f.Resource == (finding.ID{}) && f.Code != finding.UnreadValue { // a value is its release's, in any file
			same.Source.File = f.Source.File
		}
		return same
	})
}
