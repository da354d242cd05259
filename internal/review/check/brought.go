package check

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Brought returns the findings that current has and old has not, less those that current's record accepts.
// It judges only the resources that differ, or whose CRD or API does. A reference
// that has lost its target is found at the resource that holds it. Old needs no record.
func (c *Checker) Brought(old, current Subject) []Finding {
	before, after := c.inspect(old), c.inspect(current)
	findings := slices.Concat(after.newRefusals(before), after.newUnmetNeeds(before))
	return slices.DeleteFunc(findings, func(found Finding) bool { return after.Record.Accepts(found.Message) })
}

func (in *inspection) newRefusals(before *inspection) []Finding {
	earlier := make(map[filters.ID]*yaml.RNode, len(before.resources))
	for _, item := range before.resources {
		earlier[filters.IDOf(item)] = item
	}
	changed := slices.DeleteFunc(slices.Clone(in.resources), func(item *yaml.RNode) bool {
		was := earlier[filters.IDOf(item)]
		return was != nil && tree.Equal(was.YNode(), item.YNode()) &&
			before.server.Schema(was) == in.server.Schema(item) && before.served.refusal(was) == in.served.refusal(item)
	})
	var findings []Finding
	for i, verdict := range in.judgeAll(changed) {
		if len(verdict.Problems) == 0 {
			continue
		}
		item, was := changed[i], earlier[filters.IDOf(changed[i])]
		isNew := newProblems(item, verdict.Problems, was, before.problemsOf(was), func(tree.Path) bool { return true })
		for j, refusal := range in.refusals(item, verdict.Problems) {
			if isNew[j] && (refusal.brought || in.history.originalOf(item) == nil) {
				findings = append(findings, Finding{refusal.Message, Error})
			}
		}
	}
	return findings
}

func (in *inspection) newUnmetNeeds(before *inspection) []Finding {
	unmet := in.unmetNeeds(in.resources)
	if len(unmet) == 0 {
		return nil
	}
	type key struct {
		referrer, target filters.ID
		key              string
	}
	// A target that the old side does not show was not lost by the change.
	before.Incomplete, before.Unrendered = false, nil
	known := map[key]bool{}
	for _, need := range before.unmetNeeds(before.resources) {
		known[key{need.Resource, need.target, need.key}] = true
	}
	var findings []Finding
	for _, need := range unmet {
		if !known[key{need.Resource, need.target, need.key}] {
			findings = append(findings, Finding{need.Message, Warning})
		}
	}
	return findings
}
