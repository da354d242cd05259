package explain

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/delta"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/nodes"
	"github.com/strata-krm/strata/internal/view"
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
	DaemonSet delta.Resource `json:"daemonSet"`
	Variant   string         `json:"variant"`
	// Runs is false if the node gets no pod of it, and Reason then says why.
	Runs   bool   `json:"runs"`
	Reason string `json:"reason,omitempty"`
	Won    Rule   `json:"won"`
	Beat   []Rule `json:"beat,omitempty"`
	// Changes are the settings that differ from the base.
	Changes []Step `json:"changes,omitempty"`
}

// Rule is an override, or the default.
type Rule struct {
	Name   string       `json:"name"`
	Source delta.Source `json:"source"`
}

func (v variant) rule() Rule { return Rule{v.Layer, delta.Source(v.Source)} }

// Node explains one node.
func Node(record *filters.Record, node *corev1.Node, showSecrets bool) (NodeReport, error) {
	report := NodeReport{Node: node.Name, Labels: node.Labels, DaemonSets: []Choice{}}
	families, err := familiesOf(record)
	if err != nil {
		return report, err
	}
	set := nodes.NewSet(node)
	for _, f := range families {
		matching := slices.DeleteFunc(f.variants, func(v variant) bool { return len(v.selected(set)) == 0 })
		winner := matching[0]
		choice := Choice{
			DaemonSet: delta.Resource(filters.IDOf(f.base)), Variant: manifest.Name(winner.Item),
			Reason: winner.placement.Objection(node), Won: winner.rule(),
		}
		choice.Runs = choice.Reason == ""
		for _, loser := range matching[1:] {
			if !loser.isDefault() {
				choice.Beat = append(choice.Beat, loser.rule())
			}
		}
		for _, change := range winner.changes(record) {
			change.Resource, change.Fields = filters.IDOf(change.Item), delta.Overridden(change)
			if len(change.Fields) > 0 {
				choice.Changes = append(choice.Changes, stepOf(change, showSecrets))
			}
		}
		report.DaemonSets = append(report.DaemonSets, choice)
	}
	return report, nil
}

// changes returns those that made the variant: its Secrets and ConfigMaps, which are recorded just before it, and itself.
func (v variant) changes(record *filters.Record) []filters.Change {
	if v.isDefault() {
		return nil
	}
	last := slices.IndexFunc(record.Changes, func(change filters.Change) bool { return change.Item == v.Item })
	first := last
	for ; first > 0; first-- {
		if earlier := record.Changes[first-1]; earlier.Stage != filters.NodeOverride || earlier.Resource.Kind == "DaemonSet" {
			break
		}
	}
	return record.Changes[first : last+1]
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
			page.Line(1, view.Alert, choice.Reason+"; otherwise it would run "+choice.Variant)
		}
		page.Line(1, view.Plain, "won", choice.Won.Name, choice.Won.Source.String())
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
