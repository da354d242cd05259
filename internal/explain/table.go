package explain

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/delta"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/nodes"
	"github.com/strata-krm/strata/internal/strict"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/view"
)

const maxNamed = 3

// NodesReport says which nodes run each variant.
type NodesReport struct {
	Nodes      int     `json:"nodes"`
	DaemonSets []Table `json:"daemonSets"`
}

// Table has the variants of one DaemonSet, in falling precedence.
type Table struct {
	DaemonSet delta.Resource `json:"daemonSet"`
	Variants  []Row          `json:"variants"`
	Warnings  []string       `json:"warnings,omitempty"`
}

// Row is one variant.
type Row struct {
	Name  string   `json:"name"`
	Rule  Rule     `json:"rule"`
	Nodes []string `json:"nodes"`
}

// HasWarnings reports whether any table has one.
func (r NodesReport) HasWarnings() bool {
	return slices.ContainsFunc(r.DaemonSets, func(table Table) bool { return len(table.Warnings) > 0 })
}

// Nodes explains all the nodes of a cluster.
func Nodes(result *bundle.Result, set *nodes.Set) (NodesReport, error) {
	report := NodesReport{Nodes: len(set.All()), DaemonSets: []Table{}}
	families, err := familiesOf(result.Record)
	if err != nil {
		return report, err
	}
	daemonSets := slices.DeleteFunc(result.Items(), func(item *yaml.RNode) bool { return manifest.Kind(item) != "DaemonSet" })
	var faults []error
	for _, f := range families {
		others, err := f.otherPods(daemonSets, set, result.Record)
		report.DaemonSets, faults = append(report.DaemonSets, f.table(set, others)), append(faults, err)
	}
	return report, errors.Join(faults...)
}

// otherPods returns, for each node, a DaemonSet outside the family whose pod there the base's selector matches.
func (f *family) otherPods(daemonSets []*yaml.RNode, set *nodes.Set, record *filters.Record) (map[*corev1.Node]string, error) {
	var written metav1.LabelSelector
	_, err := strict.DecodeLoosely(tree.Get(f.base.YNode(), "spec", "selector"), "spec.selector", &written)
	selector, selectorErr := metav1.LabelSelectorAsSelector(&written)
	if err = errors.Join(err, selectorErr); err != nil || selector.Empty() {
		return nil, record.Locate(f.base, err)
	}
	own := map[*yaml.RNode]bool{}
	for _, v := range f.variants {
		own[v.Item] = true
	}
	others := map[*corev1.Node]string{}
	for _, item := range daemonSets {
		podLabels := labels.Set{}
		for key, value := range tree.Pairs(tree.Get(item.YNode(), "spec", "template", "metadata", "labels")) {
			podLabels[key.Value] = value.Value
		}
		if own[item] || manifest.Namespace(item) != manifest.Namespace(f.base) || !selector.Matches(podLabels) {
			continue
		}
		placement, err := nodes.PlacementOf(item.YNode())
		if err != nil {
			return nil, record.Locate(item, err)
		}
		for _, node := range set.Running(placement) {
			others[node] = manifest.Name(item)
		}
	}
	return others, nil
}

func (f *family) table(set *nodes.Set, others map[*corev1.Node]string) Table {
	table := Table{DaemonSet: delta.Resource(filters.IDOf(f.base))}
	taken := map[*corev1.Node]bool{}
	for _, v := range f.variants {
		selected, running := v.selected(set), set.Running(v.placement)
		won := slices.DeleteFunc(slices.Clone(selected), func(node *corev1.Node) bool { return taken[node] })
		for _, node := range won {
			taken[node] = true
		}
		table.Variants = append(table.Variants, Row{manifest.Name(v.Item), v.rule(), nodes.Names(running)})
		if v.isDefault() {
			continue
		}
		lost := slices.DeleteFunc(slices.Clone(won), func(node *corev1.Node) bool {
			return f.before.Objection(node) != "" || v.placement.Objection(node) == ""
		})
		doubled := slices.DeleteFunc(slices.Clone(running), func(node *corev1.Node) bool { return others[node] == "" || f.before.Objection(node) == "" })
		warn := func(format string, args ...any) {
			table.Warnings = append(table.Warnings, fmt.Sprintf("%s: %s: ", v.Source, v.Layer)+fmt.Sprintf(format, args...))
		}
		switch {
		case len(selected) == 0 && v.Host != "":
			warn("this host is not among the nodes%s", hintFor(v.Host, set))
		case len(selected) == 0:
			warn("no node reaches this override: none has the label")
		case len(won) == 0:
			warn("no node reaches this override: others take precedence on %s", some(selected))
		case len(lost) > 0:
			warn("the patch leaves %s with no pod: %s", some(lost), v.placement.Objection(lost[0]))
		case len(running) == 0:
			warn("no node reaches this override: the DaemonSet does not run on %s, since %s", some(won), v.placement.Objection(won[0]))
		}
		if len(doubled) > 0 {
			warn("the patch leaves %s with two pods: %s runs there too", some(doubled), others[doubled[0]])
		}
	}
	return table
}

func some(list []*corev1.Node) string { return view.Some(nodes.Names(list), maxNamed) }

// hintFor knows the usual slip: a node's name in place of its hostname label.
func hintFor(host string, set *nodes.Set) string {
	if node := set.Named(host); node != nil {
		return fmt.Sprintf("; the node of that name has %s=%s", corev1.LabelHostname, node.Labels[corev1.LabelHostname])
	}
	return ""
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
		page.Heading(fmt.Sprintf("%%s runs on %d of %s", running, view.Count(r.Nodes, "node")), table.DaemonSet.String())
		page.Line(1, view.Faint, "VARIANT", "RULE", "PODS", "NODES")
		for _, row := range table.Variants {
			page.Line(1, view.Plain, row.Name, row.Rule.Name, strconv.Itoa(len(row.Nodes)), view.Some(row.Nodes, maxNamed))
		}
		for _, warning := range table.Warnings {
			page.Line(1, view.Alert, "warning: "+warning)
		}
	}
}
