package rules

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// invalidField asks the API server's code, and so gives the other codes of its group too.
func invalidField() Rule {
	return Rule{
		Code: finding.InvalidField, Severity: finding.Error,
		Doc: "A required field is missing, or a value breaks a rule of Kubernetes or of a CRD, such as " +
			"`containerPort: 70000`. A CEL rule past its cost limit counts too",
		Remedy: "The message has the server's reason. Accept it if a mutating webhook mends the field",
		Run:    reportRefusals, Local: true, RunOwn: reportOwnRefusals,
	}
}

// problemsOf returns all that a verdict on r holds. Those with no severity are errors.
func (in *Inspection) problemsOf(r *Resource, verdict validate.Verdict) []finding.Finding {
	return slices.Concat(verdict.Problems, in.asApplied(r, verdict.Unapplied), verdict.Warnings)
}

func reportRefusals(p *Pass) {
	p.outcome.Unknown = map[finding.ID]int{}
	for i, verdict := range p.judgeAll(itemsOf(p.Resources)) {
		r := p.Resources[i]
		if !verdict.Checked && len(verdict.Problems) == 0 && !unknown.Of(r.Item.YNode()).Is(r.Get("kind")) {
			p.outcome.Unchecked = append(p.outcome.Unchecked, r)
			requireSchema(p, r)
		}
		if verdict.Unknown > 0 {
			p.outcome.Unknown[r.ID] = verdict.Unknown
		}
		for _, refusal := range p.refusals(r, p.problemsOf(r, verdict)) {
			// What a copy inherits is said of its original.
			if original := p.byItem()[p.History.OriginalOf(r.Item)]; refusal.brought || original == nil ||
				original.Bundle.Hidden {
				p.add(refusal.Finding)
			}
		}
	}
}

func requireSchema(p *Pass, r *Resource) {
	if p.Options.RequireSchemas {
		found := p.AtPath(r, "kind", "there is no schema for %s %s; --crds adds CRDs or a catalogue",
			manifest.APIVersion(r.Item), r.ID.Kind)
		found.Code, found.Target = finding.NoSchema, finding.ID{Group: r.ID.Group, Kind: r.ID.Kind}
		p.Report(found)
	}
}

func reportOwnRefusals(p *Pass) {
	suspects := p.suspects(slices.DeleteFunc(slices.Clone(p.Resources), func(r *Resource) bool {
		return !slices.ContainsFunc(p.History.Recent(r.Item), history.IsOwn)
	}))
	for i, verdict := range p.judgeAll(itemsOf(suspects)) {
		for _, refusal := range p.refusals(suspects[i], p.problemsOf(suspects[i], verdict)) {
			switch {
			case !refusal.brought || refusal.Code == finding.InvalidCRD || refusal.Code == finding.ValidatorFault:
				continue
			case refusal.Code == finding.DroppedField || refusal.Code == finding.ServerSideApply:
			case refusal.Code == finding.UnknownField || refusal.Code == finding.Placeholder:
				// The field may be newer than Strata, and a later tool may fill the placeholder in.
				refusal.Severity = finding.Warning
			case p.History.OriginalOf(suspects[i].Item) != nil:
				refusal.Text += "; the API server would refuse this, and the override's nodes would have no pod"
			default:
				refusal.Text += "; the API server would refuse this"
			}
			p.add(refusal.Finding)
		}
	}
}

// refusal is a problem that the server finds, at the line that caused it.
type refusal struct {
	finding.Finding
	// brought is set if the resource did not have it before Strata's own changes.
	brought bool
}

// refusals places the problems of r.
func (p *Pass) refusals(r *Resource, problems []finding.Finding) []refusal {
	if len(problems) == 0 {
		return nil
	}
	own := slices.DeleteFunc(p.History.Recent(r.Item), func(change filters.Change) bool { return !history.IsOwn(change) })
	var before *yaml.RNode
	brought := map[finding.Finding]bool{}
	if len(own) > 0 {
		before = p.History.Before(r.Item, history.IsOwn)
		for _, problem := range p.newProblems(r, problems, before, own) {
			brought[problem] = true
		}
	}
	locator := p.locator(r)
	refusals := make([]refusal, len(problems))
	for i, problem := range problems {
		steps, isNew := history.StepsOf(problem.Field), brought[problem]
		source, changed := locator.Find(steps)
		if isNew && !changed && (own[0].Stage != filters.Template || history.SetsNear(own, steps)) {
			source = history.NearestCause(own, steps)
		}
		problem.Source, problem.Resource, problem.Bundle = source, r.ID, r.Bundle.ID
		_, value := locator.Follow(steps)
		if isNew && before != nil && value == nil {
			problem = hintAtMisspeltElement(problem, before.YNode(), steps)
		}
		refusals[i] = refusal{withAdvice(problem, value, steps), isNew}
	}
	return refusals
}

// newProblems returns the problems that before, which may be nil, was free of. A field that changes left alone
// has the same problem under another text too, since a text may quote what Strata changes, such as a variant's name.
func (p *Pass) newProblems(
	r *Resource, problems []finding.Finding, before *yaml.RNode, changes []filters.Change,
) []finding.Finding {
	if before == nil {
		return problems
	}
	var edited, others []finding.Finding
	for _, problem := range problems {
		if history.Sets(changes, history.StepsOf(problem.Field)) {
			edited = append(edited, problem)
		} else {
			others = append(others, problem)
		}
	}
	placeAndText := func(f finding.Finding) finding.Finding {
		return finding.Finding{Code: f.Code, Field: f.Field, Text: f.Text}
	}
	earlier := p.problemsOf(r, p.judge(before))
	unexplained := Less(earlier, others, codeAndField)
	return append(Less(others, earlier, codeAndField), Less(edited, unexplained, placeAndText)...)
}

// hintAtMisspeltElement explains a field that is missing from an element which a patch has added,
// as one does that misspells a container's name.
func hintAtMisspeltElement(problem finding.Finding, before *yaml.Node, steps []tree.Step) finding.Finding {
	if len(steps) < 2 {
		return problem
	}
	name := steps[len(steps)-2].Name
	list, element := tree.Follow(before, steps[:len(steps)-1])
	if name == "" || element != nil || !isNamedList(list) {
		return problem
	}
	problem.Text += fmt.Sprintf("; there was no %q to patch, so it is added", name)
	return problem.Hinting(name, namesIn(list.Content))
}

// namesIn returns the names of the elements of a list.
func namesIn(elements []*yaml.Node) finding.Names {
	var names []string
	for _, element := range elements {
		if name := tree.Text(element, "name"); name != "" {
			names = append(names, name)
		}
	}
	return finding.NamesOf(names)
}

// withAdvice marks the refusals that have a usual cause.
func withAdvice(problem finding.Finding, value *yaml.Node, steps []tree.Step) finding.Finding {
	id := problem.Resource
	isStore := manifest.IsStore(id)
	switch {
	case problem.Code == finding.UnknownField || problem.Code == finding.UnservedAPI || problem.Severity != "":
	case problem.Code == finding.Placeholder || strings.Contains(tree.Text(value), "${"):
		problem.Code = finding.Placeholder
		problem.Text += "; it holds ${, so accept this if a later tool fills it in"
	case isStore && len(steps) == 2 && steps[0].Key != "metadata" && tree.IsMap(value):
		problem.Text += "; a file is one text, so to change a setting in it, use spec.conf"
	}
	return problem
}
