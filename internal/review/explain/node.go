package explain

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/secret"
)

const noOverrides = "No DaemonSet has node overrides."

// NodeReport says what one node gets from each DaemonSet that has overrides.
type NodeReport struct {
	Node       string            `json:"node"`
	Labels     map[string]string `json:"labels"`
	DaemonSets []Choice          `json:"daemonSets"`
}

// Choice is the variant of a DaemonSet that falls to the node.
type Choice struct {
	DaemonSet fielddiff.Resource `json:"daemonSet"`
	// Variant is "" if the node is skipped.
	Variant string `json:"variant"`
	// Runs is false if the node gets no pod of it, and Reason then says why.
	Runs   bool   `json:"runs"`
	Reason string `json:"reason,omitempty"`
	Won    Rule   `json:"won"`
	// Takes lists the entries in the order in which they apply, if stack or extends gives the node several.
	Takes []Rule `json:"takes,omitempty"`
	Beat  []Rule `json:"beat,omitempty"`
	// HeldBack is the node's host entry, if the steady label keeps that from it.
	HeldBack *Rule `json:"heldBack,omitempty"`
	// Changes are the settings that differ from the base.
	Changes []Step `json:"changes,omitempty"`

	steadyLabel string
}

// Rule is an override, or the default.
type Rule struct {
	Name   string           `json:"name"`
	Source fielddiff.Source `json:"source"`
}

func ruleOf(entry *filters.Entry) Rule { return Rule{entry.Layer, fielddiff.Source(entry.Source)} }

func rulesOf(entries []*filters.Entry) []Rule {
	var rules []Rule
	for _, entry := range entries {
		rules = append(rules, ruleOf(entry))
	}
	return rules
}

func ruleOfVariant(v *nodes.Variant) Rule { return Rule{v.Layer, fielddiff.Source(v.Source)} }

// Node explains one node.
func Node(record *filters.Record, node *corev1.Node, showSecrets bool) (NodeReport, error) {
	show := fielddiff.Describer{ShowSecrets: showSecrets, Secrets: secret.Of(record.Secrets(nil)...)}
	report := NodeReport{Node: node.Name, Labels: node.Labels, DaemonSets: []Choice{}}
	families, err := nodes.FamiliesOf(record)
	if err != nil {
		return report, err
	}
	set := nodes.NewSet(node)
	for _, f := range families {
		chosen := f.Choices(set)[node]
		choice := choiceOf(f, chosen, node)
		for _, change := range changesOf(chosen, record) {
			change.Resource, change.Fields = manifest.IDOf(change.Item), fielddiff.Overridden(change)
			if len(change.Fields) > 0 {
				choice.Changes = append(choice.Changes, stepOf(change, show))
			}
		}
		report.DaemonSets = append(report.DaemonSets, choice)
	}
	return report, nil
}

func choiceOf(f *nodes.Family, chosen nodes.Choice, node *corev1.Node) Choice {
	choice := Choice{
		DaemonSet: fielddiff.Resource(manifest.IDOf(f.Base)), Beat: rulesOf(chosen.Beat), steadyLabel: f.Split.SteadyLabel,
	}
	if v := chosen.Variant; v == nil {
		choice.Won, choice.Reason = ruleOf(chosen.Won[0]), "its entry has skip: true"
	} else {
		choice.Won, choice.Reason, choice.Variant = ruleOfVariant(v), v.Placement.Objection(node), manifest.Name(v.Item)
	}
	if chosen.Variant != nil && chosen.Variant.Rows != nil {
		choice.Won = ruleOf(chosen.Won[len(chosen.Won)-1])
	}
	choice.Runs = choice.Reason == ""
	if len(chosen.Won) > 1 {
		choice.Takes = rulesOf(chosen.Won)
	}
	if chosen.HeldBack != nil {
		choice.HeldBack = new(ruleOf(chosen.HeldBack))
	}
	return choice
}

// changesOf returns the changes that made a variant: its Secrets and ConfigMaps, and itself.
func changesOf(chosen nodes.Choice, record *filters.Record) []filters.Change {
	v := chosen.Variant
	if v == nil || len(chosen.Won) == 0 {
		return nil
	}
	copies, files := v.Copies, []filters.Change(nil)
	if row := chosen.Won[len(chosen.Won)-1].Row; row != nil { // its variant's stores hold other rows' files too
		copies, files = nil, row.Files
	}
	return slices.Concat(files, slices.DeleteFunc(slices.Clone(record.Changes), func(change filters.Change) bool {
		made := change.Stage == filters.NodeOverride && change.Action == filters.Added
		return !made || change.Item != v.Item && !slices.Contains(copies, change.Item)
	}))
}

// Print lays the report out.
func (r NodeReport) Print(page *view.Page) {
	page.Heading("Node %s", r.Node)
	printLabels(page, r.Labels)
	if len(r.DaemonSets) == 0 {
		page.Line(1, view.Plain, noOverrides)
	}
	for _, choice := range r.DaemonSets {
		if choice.Runs {
			page.Heading("%s: the node runs %s", choice.DaemonSet.String(), choice.Variant)
		} else {
			page.Heading("%s: the node gets no pod", choice.DaemonSet.String())
			page.Line(1, view.Alert, choice.whyNoPod())
		}
		if rule := choice.HeldBack; rule != nil {
			page.Line(1, view.Alert, fmt.Sprintf("%s: %s is held back while the node has the label %s",
				rule.Source.String(), rule.Name, choice.steadyLabel))
		}
		page.Line(1, view.Plain, "won", choice.Won.Name, choice.Won.Source.String())
		for _, rule := range choice.Takes {
			page.Line(1, view.Plain, "takes", rule.Name, rule.Source.String())
		}
		for _, rule := range choice.Beat {
			page.Line(1, view.Faint, "beat", rule.Name, rule.Source.String())
		}
		for _, step := range choice.Changes {
			page.Line(1, view.Plain, step.Resource.String())
			for _, field := range step.Fields {
				field.PrintSettings(page, 2)
			}
		}
	}
}

func (c Choice) whyNoPod() string {
	if c.Variant == "" {
		return c.Reason
	}
	return c.Reason + "; otherwise it would run " + c.Variant
}
