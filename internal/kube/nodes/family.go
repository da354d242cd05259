package nodes

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
)

// Family is a DaemonSet that has node overrides.
type Family struct {
	// Base is the default.
	Base *yaml.RNode
	// Split is what the config asked for.
	Split *filters.Split
	// Variants are in falling precedence, and the default is last.
	Variants []*Variant

	before   Placement // of Base, before it was split
	position map[*filters.Entry]int
	byKey    map[variantKey]*Variant
}

// Variant is one DaemonSet of a Family.
type Variant struct {
	filters.Variant
	Placement Placement
}

type variantKey struct {
	entries string // their positions
	steady  bool
}

// FamiliesOf returns the DaemonSets that a run has split.
func FamiliesOf(record *filters.Record) ([]*Family, error) {
	var families []*Family
	var faults []error
	placementOf := func(item, of *yaml.RNode) Placement {
		placement, err := PlacementOf(item.YNode())
		faults = append(faults, record.Locate(of, err))
		return placement
	}
	for _, v := range record.Variants {
		if len(families) == 0 || families[len(families)-1].Base != v.Base {
			families = append(families, newFamily(v, placementOf(v.Before, v.Base)))
		}
		f, variant := families[len(families)-1], &Variant{v, placementOf(v.Item, v.Item)}
		if f.Variants = append(f.Variants, variant); v.Rows == nil {
			f.byKey[f.keyOf(v.Entries, v.Steady)] = variant
		}
		for _, row := range v.Rows {
			f.byKey[f.keyOf([]*filters.Entry{row}, false)] = variant
		}
	}
	return families, errors.Join(faults...)
}

func newFamily(first filters.Variant, before Placement) *Family {
	f := &Family{
		Base: first.Base, Split: first.Split, before: before,
		position: map[*filters.Entry]int{}, byKey: map[variantKey]*Variant{},
	}
	for i, entry := range f.Split.Entries {
		f.position[entry] = i
	}
	return f
}

// keyOf identifies a variant by its host entry, or else by all its label entries.
func (f *Family) keyOf(entries []*filters.Entry, steady bool) variantKey {
	var positions []int
	for _, entry := range entries {
		if isHost(entry) {
			positions = nil
		}
		positions = append(positions, f.position[entry])
	}
	return variantKey{fmt.Sprint(positions), steady}
}

// Choice is what the entries of a Family decide for one node. The variant's Placement may still object.
type Choice struct {
	// Variant is nil if the node is skipped.
	Variant *Variant
	// Won has the entries whose settings the node gets, in the order in which they apply, or the one that skips it.
	Won []*filters.Entry
	// Beat has the other entries that match the node, in falling precedence.
	Beat []*filters.Entry
	// HeldBack is the node's host entry, if the steady label keeps that from it.
	HeldBack *filters.Entry
}

// Choices returns the Choice for each node of a set.
func (f *Family) Choices(set *Set) map[*corev1.Node]Choice {
	matching := map[*corev1.Node][]*filters.Entry{}
	for _, entry := range f.Split.Entries {
		for _, node := range set.selectedBy(entry) {
			matching[node] = append(matching[node], entry)
		}
	}
	choices := make(map[*corev1.Node]Choice, len(set.all))
	for _, node := range set.all {
		choices[node] = f.choose(matching[node], hasLabel(node, f.Split.SteadyLabel))
	}
	return choices
}

func isHost(entry *filters.Entry) bool { return entry.Host != "" }

func hasLabel(node *corev1.Node, key string) bool {
	_, has := node.Labels[key]
	return has && key != ""
}

// choose decides for a node that matches some entries, which are in falling precedence.
func (f *Family) choose(matching []*filters.Entry, steady bool) Choice {
	var c Choice
	isSkipped := func(entry *filters.Entry) bool { return entry.Skip }
	if steady && slices.ContainsFunc(matching, isHost) {
		c.HeldBack = matching[0]
		matching = slices.DeleteFunc(matching, isHost)
	}
	switch skipped := slices.IndexFunc(matching, isSkipped); {
	case len(matching) == 0:
	case isHost(matching[0]) || !f.Split.Stack:
		c.Won = []*filters.Entry{matching[0]}
	case skipped >= 0:
		c.Won = []*filters.Entry{matching[skipped]}
	default:
		c.Won = slices.Clone(matching)
		slices.Reverse(c.Won)
	}
	switch c.Variant = f.byKey[f.keyOf(c.Won, steady)]; { // Won gains the entries that a host or a row extends
	case c.Variant == nil:
	case c.Variant.Rows != nil:
		c.Won = slices.Concat(c.Won[0].Row.Extends, c.Won)
	default:
		c.Won = c.Variant.Entries
	}
	c.Beat = slices.DeleteFunc(matching, func(entry *filters.Entry) bool { return slices.Contains(c.Won, entry) })
	return c
}

// selectedBy returns the nodes that an entry asks for, whether or not it wins them.
func (s *Set) selectedBy(entry *filters.Entry) []*corev1.Node {
	if entry.Host != "" && len(entry.Requirements) == 0 {
		return s.onlyNamed(entry.Host)
	}
	var term corev1.NodeSelectorTerm
	for _, r := range entry.Requirements {
		term.MatchExpressions = append(term.MatchExpressions,
			corev1.NodeSelectorRequirement{
				Key: r.Key, Operator: corev1.NodeSelectorOperator(r.Operator), Values: r.Values,
			})
	}
	return s.matching(term)
}
