// Package rules is the registry of all that Strata can find: each code, with its severity, its
// description and the function that looks for it. A rule is a file of this package and a line of Groups.
package rules

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
)

// Rule is one code of a finding. It fires only if the input proves the fault, or has a near miss that shows
// what was meant. What an operator, a failed bundle or another repository may bring is no fault.
type Rule struct {
	// Code is what users accept the finding by, so it never changes.
	Code string
	// Severity is that of its findings in check, unless a finding has its own.
	Severity finding.Severity
	// Varies stands for Severity in the manual, where that is not the whole truth.
	Varies string
	// Doc says what the finding means, and Remedy what to do. Both are Markdown, with no full stop at the end.
	Doc, Remedy string

	// Run reports what is wrong with one cluster. It is nil if rendering or another rule gives the code.
	Run func(*Pass)
	// Local is set if Run judges each of Pass.Resources by itself, its schema, its deployer and the cluster's
	// version. A diff then gives it only the resources for which one of these has changed.
	Local bool
	// OfBundle is set if Run judges each of Pass.Bundles by its build and its resources alone. A diff then gives it
	// only the bundles that have changed.
	OfBundle bool
	// Settle is set if Run makes claims in place of findings. After all clusters, it gets those that have one Key,
	// and returns the ones that stand. Partial says that some clusters or bundles were not seen.
	Settle func(claims []Claimed, partial bool) []Claimed
	// RunOwn, if it is set, runs in place of Run where nobody has asked for a check, on the resources that
	// Strata's own stages have changed. It reports what those changes broke; see broughtBy.
	RunOwn func(*Pass)
	// Refuses is set if an error of RunOwn refuses the run. Otherwise it is a warning, but for one in a node variant.
	Refuses bool
	// Conditional is set if a check does not always look for the code, as without --nodes.
	Conditional bool
	// OnlyRender is set for a caution to those who apply what render prints. It is no finding of a check.
	OnlyRender bool
}

// Group is the rules of one section of the manual.
type Group struct {
	Title string
	Rules []Rule
}

// Registry is a list of rules.
type Registry []Rule

// All returns the rules of all groups.
func All() (all Registry) {
	for _, group := range Groups() {
		all = append(all, group.Rules...)
	}
	return all
}

// Lookup returns the rule that has a code, or one that says nothing.
func (r Registry) Lookup(code string) Rule {
	if at := slices.IndexFunc(r, func(rule Rule) bool { return rule.Code == code }); at >= 0 {
		return r[at]
	}
	return Rule{Code: code}
}

// OfRender returns the warnings of a render as a check rates them.
func (r Registry) OfRender(warnings []finding.Finding) (findings []finding.Finding) {
	for _, warning := range warnings {
		rule := r.Lookup(warning.Code)
		if warning.Severity = cmp.Or(warning.Severity, finding.Warning); rule.Severity == finding.Note {
			warning.Severity = finding.Note
		}
		if !rule.OnlyRender {
			findings = append(findings, warning)
		}
	}
	return findings
}
