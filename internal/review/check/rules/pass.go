package rules

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Pass is one run of one rule on one cluster. It is for one goroutine.
type Pass struct {
	*Inspection
	// Resources are those to report on. Whatever they are judged against comes from Objects.
	Resources []*Resource
	// Bundles are those for a rule that is OfBundle.
	Bundles []*render.Bundle

	rule     Rule
	outcome  Outcome
	locators map[*Resource]*history.Locator
}

// Outcome is what rules have found, accepted findings too.
type Outcome struct {
	Findings []finding.Finding
	// Unchecked are the resources that have no schema.
	Unchecked []*Resource
	// Unknown counts the values that are not known, for each resource that has some.
	Unknown map[finding.ID]int
	// Claims are for a Ledger.
	Claims []Claim
	// Fired are the rules that have found something.
	Fired []Rule
}

// Run runs those of rules that have a function, side by side, on some of the resources.
func (in *Inspection) Run(rules []Rule, resources []*Resource) Outcome {
	return in.runEach(rules, func(rule Rule) Outcome { return in.outcomeOf(rule, resources) })
}

// RunOnBundles is Run for rules that are OfBundle, on the bundles with these IDs.
func (in *Inspection) RunOnBundles(rules []Rule, ids map[string]bool) Outcome {
	return in.runEach(rules, func(rule Rule) Outcome {
		pass := in.newPass(rule, nil)
		pass.Bundles = slices.DeleteFunc(slices.Clone(pass.Bundles), func(b *render.Bundle) bool { return !ids[b.ID] })
		rule.Run(pass)
		return pass.outcome
	})
}

func (in *Inspection) runEach(rules []Rule, outcomeOf func(Rule) Outcome) (all Outcome) {
	outcomes := make([]Outcome, len(rules))
	parallel.Each(len(rules), func(i int) { outcomes[i] = outcomeOf(rules[i]) })
	for i, outcome := range outcomes {
		if len(outcome.Findings) > 0 {
			all.Fired = append(all.Fired, rules[i])
		}
		all.Findings = append(all.Findings, outcome.Findings...)
		all.Claims = append(all.Claims, outcome.Claims...)
		all.Unchecked = append(all.Unchecked, outcome.Unchecked...)
		if outcome.Unknown != nil {
			all.Unknown = outcome.Unknown
		}
	}
	for i, found := range all.Findings {
		all.Findings[i] = in.hideSecrets()(found)
	}
	for i, claim := range all.Claims {
		if claim.Finding.Text != "" {
			all.Claims[i].Finding = in.hideSecrets()(claim.Finding)
		}
	}
	return all
}

// outcomeOf runs a rule. It does so once for all the resources, however often that is asked for.
func (in *Inspection) outcomeOf(rule Rule, resources []*Resource) Outcome {
	if rule.Run == nil {
		return Outcome{}
	}
	run := func() Outcome {
		pass := in.newPass(rule, resources)
		rule.Run(pass)
		return pass.outcome
	}
	if len(resources) < len(in.Deployed) {
		return run()
	}
	return in.outcomes.Get(rule.Code, run)
}

func (in *Inspection) newPass(rule Rule, resources []*Resource) *Pass {
	return &Pass{
		Inspection: in, Resources: resources, Bundles: in.shownBundles, rule: rule,
		locators: map[*Resource]*history.Locator{},
	}
}

// Report adds a finding, unless it rests on a value that is not known.
// It gets the rule's code and severity unless it has its own.
func (p *Pass) Report(found finding.Finding) {
	if !p.restsOnUnknown(found) {
		p.add(found)
	}
}

// add is Report for the API server's findings, whose code knows better what each rests on.
func (p *Pass) add(found finding.Finding) {
	found.Code, found.Severity = cmp.Or(found.Code, p.rule.Code), cmp.Or(found.Severity, p.rule.Severity)
	p.outcome.Findings = append(p.outcome.Findings, found)
}

// At returns a finding about a node of r, at the line that set it.
func (p *Pass) At(r *Resource, n *yaml.Node, format string, args ...any) finding.Finding {
	return p.at(r, p.locator(r).StepsTo(n), format, args...)
}

// AtPath is At for a field that r may lack. The line is then that of the nearest field which would hold it.
func (p *Pass) AtPath(r *Resource, field tree.Path, format string, args ...any) finding.Finding {
	return p.at(r, history.StepsOf(string(field)), format, args...)
}

func (p *Pass) at(r *Resource, steps []tree.Step, format string, args ...any) finding.Finding {
	source, _ := p.locator(r).Find(steps)
	found := source.Messagef(r.ID, string(p.locator(r).Path(steps)), format, args...)
	found.Bundle, found.Cause = r.Bundle.ID, found.Text
	return found
}

func (p *Pass) locator(r *Resource) *history.Locator {
	if p.locators[r] == nil {
		p.locators[r] = p.History.LocatorOf(r.Item)
	}
	return p.locators[r]
}
