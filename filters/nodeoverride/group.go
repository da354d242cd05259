package nodeoverride

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/filters"
)

const (
	maxStacks = 256
	maxTerms  = 64
	// maxWorkingTerms is more, since a later entry may cut a region down again.
	maxWorkingTerms = 4 * maxTerms

	fewerTerms = "each selector of several labels multiplies them, so give such a group of nodes one label of its own"
)

// group is the nodes that get the same entries, and so one variant.
type group struct {
	rules []*rule // in the order in which they apply; none for the default
	id    string
	nodes region
}

// last returns the entry that stands for the group in messages.
func (g *group) last() *rule { return g.rules[len(g.rules)-1] }

func (r *rule) constraints() []constraint {
	var all []constraint
	for _, requirement := range r.requirements() {
		all = append(all, constraintOf(requirement))
	}
	return all
}

// leaveOut returns the nodes that do not match a label entry.
func leaveOut(nodes region, r *rule) (region, error) {
	if nodes = nodes.without(r.constraints()...); len(nodes) > maxWorkingTerms {
		return nil, r.errorf(r.path,
			"leaving these nodes out of the other variants takes more than %d affinity terms; %s", maxTerms, fewerTerms)
	}
	return nodes, nil
}

// groupByLast gives each node the last label entry that matches it. It returns
// a group for each entry, skipped and unreachable ones too, and the other nodes.
func groupByLast(base string, labels []*rule) ([]*group, region, error) {
	groups, rest := make([]*group, len(labels)), allNodes()
	for i, r := range slices.Backward(labels) {
		groups[i] = &group{rules: []*rule{r}, id: r.id(base), nodes: rest.within(r.constraints()...)}
		var err error
		if rest, err = leaveOut(rest, r); err != nil {
			return nil, nil, err
		}
	}
	return groups, rest, nil
}

// groupByAll returns a group for each set of label entries that some node could match, smaller
// sets first, and the nodes that match none. The nodes of a skipped entry are in a group of that alone.
func groupByAll(base string, labels []*rule) ([]*group, region, error) {
	var skipped []*group
	all, err := []*group{{nodes: allNodes()}}, error(nil)
	for _, r := range labels {
		if r.skip && err == nil {
			skipped = append(skipped, &group{rules: []*rule{r}, nodes: allNodes().within(r.constraints()...)})
			all[0].nodes, err = leaveOut(all[0].nodes, r)
		}
	}
	for _, r := range labels {
		if !r.skip && err == nil {
			all, err = stackOn(all, r)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	groups := all[1:]
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(len(a.rules), len(b.rules)) })
	nameStacks(base, groups)
	return append(groups, skipped...), all[0].nodes, nil
}

// stackOn parts each group into the nodes that match an entry and the others. The
// default stays first, even with no nodes.
func stackOn(groups []*group, r *rule) ([]*group, error) {
	var outside, inside []*group
	constraints := r.constraints()
	for i, g := range groups {
		if matching := g.nodes.within(constraints...); !matching.isEmpty() {
			inside = append(inside, &group{rules: append(slices.Clip(g.rules), r), nodes: matching})
		}
		rest, err := leaveOut(g.nodes, r)
		if err != nil {
			return nil, err
		}
		if i == 0 || !rest.isEmpty() {
			outside = append(outside, &group{rules: g.rules, nodes: rest})
		}
	}
	if len(outside)-1+len(inside) > maxStacks {
		return nil, r.errorf(r.path,
			"with this entry, stack makes more than %d variants, one for each set of entries that a node "+
				"could match; use fewer entries, or make them exclude each other, as values of one label do", maxStacks)
	}
	return append(outside, inside...), nil
}

// groupByHost returns a group for each host entry, with the label entries that it extends.
func groupByHost(base string, hosts []*rule, labels map[string]*rule) []*group {
	groups := make([]*group, len(hosts))
	for i, r := range hosts {
		groups[i] = &group{id: r.id(base)}
		for _, extended := range r.extends {
			groups[i].rules = append(groups[i].rules, labels[extended])
		}
		groups[i].rules = append(groups[i].rules, r)
	}
	return groups
}

// hostSet is the nodes that host entries take. Its lists are sorted, so that reordering hosts rolls no pod.
type hostSet struct {
	otherLabels []constraint
	otherNames  []filters.Requirement // matchFields takes one value to a requirement
}

func hostSetOf(hosts []*rule) hostSet {
	var set hostSet
	var labels, names []string
	for _, r := range hosts {
		if r.byNodeName() {
			names = append(names, r.host)
		} else {
			labels = append(labels, r.host)
		}
	}
	if len(labels) > 0 {
		set.otherLabels = []constraint{{key: hostnameLabel, notIn: sortedSet(labels)}}
	}
	for _, name := range sortedSet(names) {
		set.otherNames = append(set.otherNames, filters.Requirement{
			Key: nameField, Operator: opNotIn, Values: []string{name},
		})
	}
	return set
}

// others places a variant on those of some nodes that have no host entry.
func (s hostSet) others(nodes region) placement {
	return placement{nodes: nodes.within(s.otherLabels...), fields: s.otherNames}
}

// only places a host's variant. One node can match a host by its label and another by its name; the label wins.
func (s hostSet) only(host *rule) placement {
	if host.byNodeName() {
		return s.named(host.host)
	}
	return placement{nodes: allNodes().within(host.constraints()...)}
}

// named places a variant on the nodes of some names, less those that a host entry takes by their label.
func (s hostSet) named(names ...string) placement {
	return placement{nodes: allNodes().within(s.otherLabels...), names: names}
}
