package rules

import (
	"slices"

	"github.com/strata-krm/strata/internal/finding"
)

func misspeltNamespace() Rule {
	return Rule{
		Code: "misspelt-namespace", Severity: finding.Warning,
		Doc: "A resource is in a namespace that nothing makes, and that is a slip of one which the cluster has, " +
			"as `biling` is of `billing`. Any other namespace may come from elsewhere",
		Remedy: "Take the suggested name. If the namespace is made elsewhere, list it in the clusters file",
		Run: func(p *Pass) {
			slips := map[string]string{}
			for _, r := range p.Resources {
				meant, known := slips[r.Namespace]
				if !known && r.Namespace != "" {
					meant = slipOf(r.Namespace, p.namespaces().names)
					slips[r.Namespace] = meant
				}
				if meant != "" && !slices.Contains(p.Unrendered, r.Namespace) {
					found := p.AtPath(r, "metadata.namespace", "nothing makes the namespace %q", r.Namespace)
					found.Target = finding.ID{Kind: "Namespace", Name: r.Namespace}
					p.Report(found.Suggesting(meant))
				}
			}
		},
	}
}
