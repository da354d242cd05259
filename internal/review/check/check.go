// Package check runs the rules: on every cluster of a repository, on both sides of a change, and on what
// the function has made. It reads a result and its record, and changes no resource.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// Options say what holds for every cluster.
type Options = rules.Options

// Checker runs the rules. It is safe for concurrent use.
type Checker struct {
	*rules.Checker
	// own has the checker of each estate that has other options.
	own map[*render.Repository]*rules.Checker
}

// New returns a Checker. Nothing is prepared before it is needed.
func New(options Options) *Checker {
	return &Checker{rules.NewChecker(options), map[*render.Repository]*rules.Checker{}}
}

// Delegate lets another checker judge the results of an estate. Call it before the first is judged.
func (c *Checker) Delegate(estate *render.Repository, to *Checker) { c.own[estate] = to.Checker }

// JudgeAlike gives an estate the checker of another.
func (c *Checker) JudgeAlike(estate, other *render.Repository) { c.own[estate] = c.own[other] }

func (c *Checker) of(result *render.Result) *rules.Checker {
	return cmp.Or(c.own[result.Estate], c.Checker)
}

// Inspect prepares the rules' view of what a cluster gets.
func (c *Checker) Inspect(result *render.Result, cluster model.Cluster) *rules.Inspection {
	return c.of(result).Inspect(result, cluster)
}

// AfterStages judges what Strata's own changes did to items. It adds warnings to
// record, and returns what must be refused. If whole is set, it checks all of items instead, as spec.check asks.
func (c *Checker) AfterStages(items []*yaml.RNode, record *filters.Record, whole bool) error {
	if !whole && !slices.ContainsFunc(record.Changes, history.IsOwnOrRename) {
		return nil
	}
	in := c.Inspect(resultOf(items, record), model.Cluster{})
	var outcome rules.Outcome
	if whole {
		outcome = in.Run(c.Rules, in.Deployed)
		var ledger rules.Ledger
		ledger.Add(in, outcome.Claims, nil)
		for _, claim := range ledger.Settle(c.Rules) {
			outcome.Findings = append(outcome.Findings, claim.Finding)
		}
		noteUnchecked(record, outcome.Unchecked)
		if count := sum(outcome.Unknown); count > 0 {
			record.Notes = append(record.Notes, finding.Finding{Text: "unchecked: " + view.Count(count, "unknown value")})
		}
	} else {
		outcome.Findings = in.RunOwn()
	}
	fold := finding.Fold{ByCause: true}
	for _, found := range withoutKnown(outcome.Findings, record) {
		if record.Accepts(found) {
			record.Warn(found)
		} else {
			fold.Add(found)
		}
	}
	var faults []error
	for _, found := range fold.List() {
		switch found.Severity {
		case finding.Error:
			faults = append(faults, found.Counted())
		case finding.Note:
			record.Notes = append(record.Notes, found.Counted())
		default:
			record.Warn(found.Counted())
		}
	}
	return errors.Join(faults...)
}

// resultOf makes one bundle of items, whose deployer is not known.
func resultOf(items []*yaml.RNode, record *filters.Record) *render.Result {
	return &render.Result{Bundles: []render.Bundle{{Items: items}}, Record: record}
}

// withoutKnown drops the warnings that record has already. A config that ran
// inside a kustomization has judged its own changes, when the resources had other names.
func withoutKnown(findings []finding.Finding, record *filters.Record) []finding.Finding {
	about := func(f finding.Finding) finding.Finding {
		return finding.Finding{Source: f.Source, Resource: finding.ID{Kind: f.Resource.Kind}, Field: f.Field, Code: f.Code}
	}
	known := map[finding.Finding]bool{}
	for _, warning := range record.Warnings {
		known[about(warning)] = true
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return !isError(f) && known[about(f)] })
}

func isError(f finding.Finding) bool { return f.Severity == finding.Error }

// noteUnchecked counts by kind the resources that have no schema.
func noteUnchecked(record *filters.Record, unchecked []*rules.Resource) {
	counts := map[string]int{}
	for _, r := range unchecked {
		counts[r.ID.Kind]++
	}
	var kinds []string
	for _, kind := range sortedKeys(counts) {
		kinds = append(kinds, fmt.Sprint(counts[kind], " ", kind))
	}
	if len(kinds) > 0 {
		text := "unchecked, for want of a schema: " + strings.Join(kinds, ", ")
		record.Notes = append(record.Notes, finding.Finding{Text: text})
	}
}
