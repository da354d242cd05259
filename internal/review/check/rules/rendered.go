package rules

import (
	"slices"

	"github.com/strata-krm/strata/internal/finding"
)

// RenderWarnings returns the warnings of the render, with those that only a check gives, since something outside
// the repository may make them untrue.
func (in *Inspection) RenderWarnings() []finding.Finding {
	warnings := slices.Concat(in.Result.Record.Warnings, in.Result.Doubts)
	for _, b := range in.Result.Bundles {
		for _, run := range b.Helm.All() {
			if !b.Hidden {
				warnings = append(warnings, run.Unread()...)
			}
		}
	}
	return warnings
}
