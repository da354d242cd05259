package rules

import "github.com/strata-krm/strata/internal/finding"

func idleKustomizeEntry() Rule {
	return Rule{
		Code: "idle-kustomize-entry", Severity: finding.Warning,
		Doc: "A kustomization's patch has a `target` that matches no resource, or an entry of its `images` no image, " +
			"in any build that uses it. kustomize says nothing. It refuses such an entry of `replicas` itself",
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
