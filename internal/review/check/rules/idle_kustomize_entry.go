package rules

import "github.com/strata-krm/strata/internal/finding"

func idleKustomizeEntry() Rule {
	return Rule{
		Code: "idle-kustomize-entry", Severity: finding.Warning,
		Doc: "A patch's `target` or an `images` entry matches nothing in any build of its kustomization. " +
			"kustomize says nothing",
		Remedy: "Take the suggested name, or remove the entry",
		Run: func(p *Pass) {
			for _, b := range p.Result.Bundles {
				for _, entry := range b.Kustomized().Entries {
					claim := Claim{Key: entry.Source.String() + " " + entry.Field, Certain: !entry.Shared}
					if !entry.Idle {
						p.Claim(claim)
					} else if !b.Hidden && p.Result.Find(entry.Source) != nil { // a remote base is not the user's to mend
						claim.Finding = entry.Finding
						claim.Finding.Bundle = b.ID
						p.Claim(claim)
					}
				}
			}
		},
		Settle: unlessUsed,
	}
}
