package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// NodesReport says which nodes run each variant.
type NodesReport struct {
	Nodes      int     `json:"nodes"`
	DaemonSets []Table `json:"daemonSets"`
	// Commands are the changes of steady labels that are due, each for one batch of nodes.
	Commands []string `json:"commands,omitempty"`
	// Accepted counts the warnings that are left out.
	Accepted int `json:"accepted,omitempty"`
}

// Table has the variants of one DaemonSet, in falling precedence.
type Table struct {
	DaemonSet fielddiff.Resource `json:"daemonSet"`
	Variants  []Row              `json:"variants"`
	// Skipped has the entries whose nodes get no pod. They have no Name.
	Skipped  []Row    `json:"skipped,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Row is one variant.
type Row struct {
	Name  string   `json:"name,omitempty"`
	Rule  Rule     `json:"rule"`
	Nodes []string `json:"nodes"`
}

// HasWarnings reports whether any table has one.
func (r NodesReport) HasWarnings() bool {
	return slices.ContainsFunc(r.DaemonSets, func(table Table) bool { return len(table.Warnings) > 0 })
}

// Nodes explains all the nodes of a cluster.
func Nodes(result *render.Result, set *nodes.Set) (NodesReport, error) {
	review, err := set.Review(result.Items(), result.Record)
	report := NodesReport{Nodes: len(set.All()), DaemonSets: []Table{}, Commands: review.Commands}
	for _, outcome := range review.Outcomes {
		table := tableOf(outcome)
		for _, warning := range outcome.Findings {
			if result.Record.Accepts(warning) {
				report.Accepted++
				continue
			}
			warning.Resource = filters.ID{} // the table's heading names it
			table.Warnings = append(table.Warnings, warning.Error())
		}
		report.DaemonSets = append(report.DaemonSets, table)
	}
	return report, err
}

func tableOf(outcome *nodes.Outcome) Table {
	table := Table{DaemonSet: fielddiff.Resource(manifest.IDOf(outcome.Base))}
	for _, v := range outcome.Variants {
		table.Variants = append(table.Variants, Row{
			manifest.Name(v.Item), ruleOfVariant(v), nodes.Names(outcome.Running[v]),
		})
	}
	for _, entry := range outcome.Split.Entries {
		if entry.Skip {
			table.Skipped = append(table.Skipped, Row{Rule: ruleOf(entry), Nodes: nodes.Names(outcome.Skipped[entry])})
		}
	}
	return table
}

// Print lays the report out.
func (r NodesReport) Print(page *view.Page) {
	if len(r.DaemonSets) == 0 {
		page.Line(0, view.Plain, noOverrides)
	}
	for _, table := range r.DaemonSets {
		running := 0
		for _, row := range table.Variants {
			running += len(row.Nodes)
		}
		heading := fmt.Sprintf("%%s runs on %d of %s", running, view.Count(r.Nodes, "node"))
		page.Heading(heading, table.DaemonSet.String())
		page.Line(1, view.Faint, "VARIANT", "RULE", "PODS", "NODES")
		for _, row := range table.Variants {
			page.Line(1, view.Plain, row.Name, row.Rule.Name, strconv.Itoa(len(row.Nodes)),
				view.Some(row.Nodes, nodes.MaxNamed))
		}
		for _, row := range table.Skipped {
			page.Line(1, view.Faint, "(skipped)", row.Rule.Name, "0", view.Some(row.Nodes, nodes.MaxNamed))
		}
		for _, warning := range table.Warnings {
			page.Line(1, view.Alert, "warning: "+warning)
		}
	}
	if r.Accepted > 0 {
		page.Line(1, view.Faint, strings.TrimSpace(finding.AcceptedLine(r.Accepted)))
	}
	if len(r.Commands) > 0 {
		page.Heading(nodes.CommandsAdvice)
	}
	for _, command := range r.Commands {
		page.Line(1, view.Plain, command)
	}
}
