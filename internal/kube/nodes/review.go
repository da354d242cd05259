package nodes

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// MaxNamed is how many nodes a sentence names before it counts the rest.
const MaxNamed = 3

// Review is what the node overrides of a result come to on a set of nodes.
type Review struct {
	Outcomes []*Outcome
	// Findings are the warnings of all Outcomes, accepted ones too.
	Findings []filters.Message
	// Commands give and take steady labels, each for one batch of nodes.
	Commands []string
}

// Outcome is what the overrides of one DaemonSet come to.
type Outcome struct {
	*Family
	// Running has the nodes of each variant, and Skipped those that each entry leaves with no pod.
	Running  map[*Variant][]*corev1.Node
	Skipped  map[*filters.Entry][]*corev1.Node
	Findings []filters.Message

	set     *Set
	choices map[*corev1.Node]Choice
	// The nodes for which each entry and each variant was chosen, whether or not they get its pod.
	entryWon   map[*filters.Entry][]*corev1.Node
	variantWon map[*Variant][]*corev1.Node
}

// Review places the DaemonSets among items that record has variants for.
func (s *Set) Review(items []*yaml.RNode, record *filters.Record) (Review, error) {
	families, err := FamiliesOf(record)
	if err != nil {
		return Review{}, err
	}
	daemonSets := map[string][]labelled{} // by namespace
	for _, item := range items {
		if namespace := manifest.Namespace(item); manifest.Kind(item) == "DaemonSet" {
			daemonSets[namespace] = append(daemonSets[namespace], labelled{item, podLabelsOf(item)})
		}
	}
	var review Review
	var faults []error
	for _, f := range families {
		others, err := f.otherPods(daemonSets[manifest.Namespace(f.Base)], s, record)
		outcome := f.outcomeOn(s)
		outcome.judge(others)
		review.Outcomes, faults = append(review.Outcomes, outcome), append(faults, err)
		review.Findings = append(review.Findings, outcome.Findings...)
	}
	review.Commands, err = s.labelCommands(review.Outcomes)
	return review, errors.Join(append(faults, err)...)
}

// labelled is a DaemonSet with the labels of its pods.
type labelled struct {
	item      *yaml.RNode
	podLabels labels.Set
}

// otherPods returns, for each node, a DaemonSet outside the family whose pod there the base's selector matches.
func (f *Family) otherPods(among []labelled, set *Set, record *filters.Record) (map[*corev1.Node]string, error) {
	var written metav1.LabelSelector
	_, err := structs.DecodeLoosely(tree.Get(f.Base.YNode(), "spec", "selector"), "spec.selector", &written)
	selector, selectorErr := metav1.LabelSelectorAsSelector(&written)
	if err = errors.Join(err, selectorErr); err != nil || selector.Empty() {
		return nil, record.Locate(f.Base, err)
	}
	own := map[*yaml.RNode]bool{}
	for _, v := range f.Variants {
		own[v.Item] = true
	}
	others := map[*corev1.Node]string{}
	for _, other := range among {
		item := other.item
		if own[item] || !selector.Matches(other.podLabels) {
			continue
		}
		placement, err := PlacementOf(item.YNode())
		if err != nil {
			return nil, record.Locate(item, err)
		}
		for _, node := range set.Running(placement) {
			others[node] = manifest.Name(item)
		}
	}
	return others, nil
}

func podLabelsOf(daemonSet *yaml.RNode) labels.Set {
	podLabels := labels.Set{}
	for key, value := range tree.Pairs(tree.Get(daemonSet.YNode(), "spec", "template", "metadata", "labels")) {
		podLabels[key.Value] = value.Value
	}
	return podLabels
}

func (f *Family) outcomeOn(set *Set) *Outcome {
	o := &Outcome{
		Family: f, set: set, choices: f.Choices(set),
		Running: map[*Variant][]*corev1.Node{}, Skipped: map[*filters.Entry][]*corev1.Node{},
		entryWon: map[*filters.Entry][]*corev1.Node{}, variantWon: map[*Variant][]*corev1.Node{},
	}
	for _, node := range set.all {
		choice := o.choices[node]
		for _, entry := range choice.Won {
			o.entryWon[entry] = append(o.entryWon[entry], node)
		}
		if choice.Variant == nil {
			o.Skipped[choice.Won[0]] = append(o.Skipped[choice.Won[0]], node)
			continue
		}
		o.variantWon[choice.Variant] = append(o.variantWon[choice.Variant], node)
		if o.runs(node) {
			o.Running[choice.Variant] = append(o.Running[choice.Variant], node)
		}
	}
	return o
}

func (o *Outcome) runs(node *corev1.Node) bool {
	v := o.choices[node].Variant
	return v != nil && v.Placement.Objection(node) == ""
}

// judge finds what is wrong with each entry, and with the variants in which it comes last.
func (o *Outcome) judge(others map[*corev1.Node]string) {
	variants := map[*filters.Entry][]*Variant{}
	for _, v := range o.Variants {
		if entries := slices.Concat(v.Entries, v.Rows); len(entries) > 0 {
			last := entries[len(entries)-1]
			variants[last] = append(variants[last], v)
		}
	}
	for _, entry := range o.Split.Entries {
		o.judgeEntry(entry)
		for _, v := range variants[entry] {
			o.judgeVariant(v, others)
		}
	}
}

func (o *Outcome) warn(code string, source filters.Source, layer, format string, args ...any) {
	message := source.Messagef(manifest.IDOf(o.Base), "", "%s: %s", layer, fmt.Sprintf(format, args...))
	o.Findings = append(o.Findings, message.WithCode(code))
}

func (o *Outcome) judgeEntry(entry *filters.Entry) {
	warn := func(code, format string, args ...any) { o.warn(code, entry.Source, entry.Layer, format, args...) }
	selected, won := o.set.selectedBy(entry), o.entryWon[entry]
	heldBack := those(selected, func(node *corev1.Node) bool { return o.choices[node].HeldBack == entry })
	// A node that the base would run on either runs the variant, or is said to have lost its pod.
	reached := slices.ContainsFunc(won, func(node *corev1.Node) bool {
		return o.runs(node) || o.before.Objection(node) == ""
	})
	const unused = "no node reaches this override: "
	switch {
	case len(heldBack) > 0:
		warn(finding.OverrideHeldBack,
			"the override is held back while %s has the label %s; once this is applied, remove the label",
			some(heldBack), o.Split.SteadyLabel)
	case len(selected) == 0 && entry.Host != "":
		warn(finding.HostNotFound, "this host is not among the nodes%s", o.set.hintFor(entry.Host))
	case entry.Row != nil: // one inventory serves DaemonSets that run on different nodes
	case reached || entry.Skip && len(won) > 0:
	case len(won) > 0:
		warn(finding.OverrideUnused, unused+"the DaemonSet does not run on %s, since %s",
			some(won), o.choices[won[0]].Variant.Placement.Objection(won[0]))
	case len(selected) > 0:
		warn(finding.OverrideUnused, unused+"others take precedence on %s", some(selected))
	case len(entry.Requirements) > 1:
		warn(finding.OverrideUnused, unused+"none matches the selector")
	default:
		warn(finding.OverrideUnused, unused+"none has the label")
	}
}

func (o *Outcome) judgeVariant(v *Variant, others map[*corev1.Node]string) {
	ranBase := func(node *corev1.Node) bool { return o.before.Objection(node) == "" }
	lost := those(o.variantWon[v], func(node *corev1.Node) bool { return ranBase(node) && !o.runs(node) })
	if len(lost) > 0 {
		o.warn(finding.NodeWithoutPod, v.Source, v.Layer,
			"the patch leaves %s with no pod: %s", some(lost), v.Placement.Objection(lost[0]))
	}
	doubled := those(o.Running[v], func(node *corev1.Node) bool { return others[node] != "" && !ranBase(node) })
	if len(doubled) > 0 {
		o.warn(finding.NodeWithTwoPods, v.Source, v.Layer,
			"the patch leaves %s with two pods: %s runs there too", some(doubled), others[doubled[0]])
	}
}

func those(nodes []*corev1.Node, keep func(*corev1.Node) bool) []*corev1.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(node *corev1.Node) bool { return !keep(node) })
}

func some(nodes []*corev1.Node) string { return view.Some(Names(nodes), MaxNamed) }

// hintFor knows the usual slips: a node's name in place of its hostname label, and for a row the reverse.
func (s *Set) hintFor(host string) string {
	if node := s.Named(host); node != nil {
		return fmt.Sprintf("; the node of that name has %s=%s", corev1.LabelHostname, node.Labels[corev1.LabelHostname])
	}
	if labelled := s.Labelled(corev1.LabelHostname, []string{host}); len(labelled) > 0 {
		return fmt.Sprintf("; the node with that %s is named %s", corev1.LabelHostname, labelled[0].Name)
	}
	if node := s.byShortName[shortName(host)]; node != nil && (node.Name == shortName(host) || host == shortName(host)) {
		return "; there is one named " + node.Name
	}
	return ""
}
