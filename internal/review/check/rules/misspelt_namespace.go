package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
)

func misspeltNamespace() Rule {
	return Rule{
		Code: "misspelt-namespace", Severity: finding.Warning,
		Doc: "Nothing makes a resource's namespace, and it looks like a typo of a known or much-used " +
			"namespace: `biling` for `billing`",
		Remedy: "Take the suggested name. If the namespace is made elsewhere, list it in the clusters file",
		Run: func(p *Pass) {
			slips := misspeltNamespaces(p.Inspection)
			for _, r := range p.Resources {
				if meant := slips[r.Namespace]; meant != "" {
					found := p.AtPath(r, "metadata.namespace", "nothing makes the namespace %q", r.Namespace)
					found.Target = finding.ID{Kind: "Namespace", Name: r.Namespace}
					p.Report(found.Suggesting(meant))
				}
			}
		},
	}
}

// misspeltNamespaces returns, for each namespace that is a slip, the one that was meant.
func misspeltNamespaces(in *Inspection) map[string]string {
	const many = 3
	uses := map[string]int{}
	for _, r := range in.Deployed {
		uses[r.Namespace]++
	}
	delete(uses, "")
	usual := finding.NamesOf(slices.DeleteFunc(slices.Collect(maps.Keys(uses)), func(name string) bool {
		return uses[name] < many
	}))
	slips, made := map[string]string{}, in.namespaces().names
	for name := range uses {
		if !made.Has(name) && !slices.Contains(in.Unrendered, name) {
			slips[name] = cmp.Or(made.Slip(name), usual.Slip(name))
		}
	}
	return slips
}
