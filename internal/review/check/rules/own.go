package rules

import (
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// RunOwn reports what Strata's own changes have broken. Most errors are warnings here, but not one in a node
// variant: the API server would take the default, which leaves the variant's nodes out, and those would have no pod.
func (in *Inspection) RunOwn() []finding.Finding {
	var changed []*Resource
	isCopy := map[finding.ID]bool{}
	for _, r := range in.Deployed {
		if slices.ContainsFunc(in.History.Recent(r.Item), history.IsOwnOrRename) {
			changed, isCopy[r.ID] = append(changed, r), in.History.OriginalOf(r.Item) != nil
		}
	}
	own := slices.Clone(in.Rules)
	for i := range own {
		own[i].Run = own[i].RunOwn
	}
	findings := in.Run(own, changed).Findings
	for i, found := range findings {
		if found.Severity == finding.Error && !isCopy[found.Resource] && !in.Rules.Lookup(found.Code).Refuses {
			findings[i].Severity = finding.Warning
		}
	}
	return findings
}

// broughtBy makes a RunOwn of the Run of a Local rule: it reports what a resource did not have
// before Strata's own changes and renames.
func broughtBy(run func(*Pass)) func(*Pass) {
	return func(p *Pass) {
		findingsOf := func(resources ...*Resource) []finding.Finding {
			pass := p.newPass(p.rule, resources)
			run(pass)
			return pass.outcome.Findings
		}
		byResource := map[finding.ID][]finding.Finding{}
		for _, found := range findingsOf(p.Resources...) {
			byResource[found.Resource] = append(byResource[found.Resource], found)
		}
		for _, r := range p.Resources {
			findings := byResource[r.ID]
			if len(findings) == 0 {
				continue
			}
			var earlier []finding.Finding
			if item := p.History.Before(r.Item, history.IsOwnOrRename); item != nil {
				was := *r
				was.Item, was.ID = item, manifest.IDOf(item)
				earlier = findingsOf(&was)
			}
			for _, found := range Less(findings, earlier, func(f finding.Finding) finding.Finding {
				return finding.Finding{Code: f.Code, Field: f.Field} // a cause may quote the name, which has changed
			}) {
				p.Report(found)
			}
		}
	}
}
