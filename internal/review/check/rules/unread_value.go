package rules

import "github.com/strata-krm/strata/internal/finding"

// unreadValue asks the charts. A source finds the values of a bundle that has none.
func unreadValue() Rule {
	return Rule{
		Code: finding.UnreadValue, Severity: finding.Warning,
		Doc:      "The chart never reads a value that it is given, such as `replicaCuont`",
		Remedy:   "Correct the key, or remove it",
		OfBundle: true,
		Run: func(p *Pass) {
			for _, b := range p.Bundles {
				for _, run := range b.Helm.All() {
					for _, found := range run.Unread() {
						found.Bundle = b.ID
						p.Report(found)
					}
				}
			}
		},
	}
}
