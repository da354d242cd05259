package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// AfterStages judges what Strata's own changes did to items. It adds warnings to
// record, and returns what must be refused. If whole is set, it checks all of items instead, as spec.check asks.
func (c *Checker) AfterStages(items []*yaml.RNode, record *filters.Record, whole bool) error {
	if !whole && !slices.ContainsFunc(record.Changes, isOwn) {
		return nil
	}
	in := c.inspect(Subject{Items: items, Record: record})
	var findings []Finding
	if whole {
		var unchecked []*yaml.RNode
		findings, unchecked = in.all(in.resources)
		noteUnchecked(record, unchecked)
	} else {
		findings = in.ownFindings()
	}
	var repeats folder
	for _, found := range withoutKnown(findings, record) {
		if record.Accepts(found.Message) {
			record.Warn(found.Message)
		} else {
			repeats.add(found, nil)
		}
	}
	var faults []error
	for _, entry := range repeats.entries() {
		if entry.isError() {
			faults = append(faults, entry.Message())
		} else {
			record.Warn(entry.Message())
		}
	}
	return errors.Join(faults...)
}

// withoutKnown drops the warnings that record has already. A config that ran
// inside a kustomization has judged its own changes, when the resources had other names.
func withoutKnown(findings []Finding, record *filters.Record) []Finding {
	about := func(m filters.Message) filters.Message {
		m.Resource, m.Text = filters.ID{Kind: m.Resource.Kind}, ""
		return m
	}
	known := map[filters.Message]bool{}
	for _, warning := range record.Warnings {
		known[about(warning)] = true
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return !f.isError() && known[about(f.Message)] })
}

// noteUnchecked counts by kind the resources that have no schema.
func noteUnchecked(record *filters.Record, unchecked []*yaml.RNode) {
	counts := map[string]int{}
	for _, item := range unchecked {
		counts[manifest.Kind(item)]++
	}
	var kinds []string
	for _, kind := range sortedKeys(counts) {
		kinds = append(kinds, fmt.Sprint(counts[kind], " ", kind))
	}
	if len(kinds) > 0 {
		text := "unchecked, for want of a schema: " + strings.Join(kinds, ", ")
		record.Notes = append(record.Notes, filters.Message{Text: text})
	}
}

func (in *inspection) ownFindings() []Finding {
	changed := slices.DeleteFunc(slices.Clone(in.resources), func(item *yaml.RNode) bool {
		return !slices.ContainsFunc(in.history.recent(item), isOwn)
	})
	var findings []Finding
	for _, item := range changed {
		findings = append(findings, in.history.misfires(item)...)
	}
	suspects := in.suspects(changed)
	for i, verdict := range in.judgeAll(suspects) {
		for _, refusal := range in.refusals(suspects[i], verdict.Problems) {
			if refusal.brought && refusal.Code != finding.InvalidCRD && refusal.Code != finding.ValidatorFault {
				findings = append(findings, in.ownFinding(suspects[i], refusal.Message))
			}
		}
	}
	return findings
}

// ownFinding refuses a node variant. The server would take the default, which
// leaves the variant's nodes out, and those would have no pod. An unknown field
// may be newer than Strata, and a later tool may fill a placeholder in.
func (in *inspection) ownFinding(item *yaml.RNode, message filters.Message) Finding {
	switch {
	case message.Code == finding.UnknownField || message.Code == finding.Placeholder:
	case in.history.originalOf(item) != nil:
		message.Text += "; the API server would refuse this, and the override's nodes would have no pod"
		return Finding{message, Error}
	default:
		message.Text += "; the API server would refuse this"
	}
	return Finding{message, Warning}
}
