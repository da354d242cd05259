package nodeoverride

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const defaultLayer = "default"

// family is a DaemonSet that is being split, with what its variants share.
type family struct {
	*run
	overrides Overrides
	whole     *rule
	base      *yaml.RNode
	original  *yaml.RNode // the base as it came, without the hosts' annotations
	hosts     hostSet
	start     *draft
	failed    map[*rule]bool
	idleNulls map[*rule][]finding.Finding
	entries   map[*rule]*filters.Entry
	asked     *filters.Split
	made      map[*group][]filters.Variant
	searched  map[use]bool    // for text that names the store
	shelved   map[string]bool // by name
	warned    map[placeInItem]bool
}

// split adds the variants of base, and leaves base the nodes that they do not take.
func (r *run) split(base *yaml.RNode, key string) error {
	overrides := r.Overrides[key]
	labels, hosts := overrides.rules(key)
	f := &family{
		run: r, overrides: overrides, whole: overrides.whole(key), base: base,
		original: host.Copy(base), shelved: map[string]bool{},
		failed: map[*rule]bool{}, idleNulls: map[*rule][]finding.Finding{}, made: map[*group][]filters.Variant{},
		searched: map[use]bool{}, warned: map[placeInItem]bool{},
	}
	f.start = &draft{
		family: f, item: f.original, sources: sources{}, extended: map[*yaml.RNode]*store{}, next: map[*rule]*draft{},
	}
	rows, err := f.readRows(key, byName(labels), hosts)
	if err != nil {
		return err
	}
	f.warnOfPlaceholders(slices.Concat(labels, hosts))
	f.hosts = hostSetOf(slices.Concat(hosts, rows))
	f.describeEntries(labels, slices.Concat(hosts, rows))

	groupLabels := groupByLast
	if overrides.Stack {
		groupLabels = groupByAll
	}
	labelGroups, rest, err := groupLabels(manifest.Name(base), labels)
	others := &group{nodes: rest}
	if err == nil {
		err = f.checkExclusions(key, append(slices.Clip(labelGroups), others))
	}
	if err != nil {
		return f.inConfig(err)
	}
	// The default goes first, so that a fault of the base is reported once, and as the base's.
	before := tree.Clone(base.YNode())
	if err := errors.Join(checkOutline(base.YNode()), f.schedule(base.YNode(), f.placementOf(others), "")); err != nil {
		return r.record.Locate(base, err)
	}
	hostGroups := groupByHost(manifest.Name(base), hosts, byName(labels))
	if err := f.addVariants(others, slices.Concat(labelGroups, hostGroups)); err != nil {
		return f.inConfig(err)
	}
	shared, err := f.addRows(rows, byName(labels))
	if err != nil {
		return f.inConfig(err)
	}
	f.warnOfUnreachable(labels, labelGroups, others)
	for _, entry := range slices.Concat(labels, hosts, rows[:min(len(rows), 1)]) {
		for _, null := range f.idleNulls[entry.written()] {
			f.warn(finding.ConfIdleNull, base, null)
		}
	}
	f.recordVariants(before, hostGroups, shared, append(labelGroups, others))
	return nil
}

// inConfig places faults in the config, and says which DaemonSet they are about.
func (f *family) inConfig(err error) error {
	return f.record.LocateIn(f.source, manifest.IDOf(f.base), err)
}

func (f *family) addVariants(others *group, groups []*group) error {
	if err := f.checkTerms(f.base, others); err != nil {
		return err
	}
	var faults []error
	if f.overrides.SteadyLabel != "" {
		faults = append(faults, f.addTwin(f.variantOf(others, host.Copy(f.original)), others, f.start, ""))
	}
	for _, g := range groups {
		if !g.last().skip {
			faults = append(faults, f.addVariant(g))
		}
	}
	return errors.Join(faults...)
}

// recordVariants records the change of the default, which was before, and all variants in falling precedence.
func (f *family) recordVariants(before *yaml.Node, hostGroups []*group, shared []filters.Variant, rest []*group) {
	labelGroups, others := rest[:len(rest)-1], rest[len(rest)-1]
	if fields := history.FieldsBetween(before, f.base.YNode()); len(fields) > 0 {
		f.record.Add(filters.Change{
			Stage: filters.NodeOverride, Layer: defaultLayer, Action: filters.Changed,
			Source: f.placeOf(f.whole), Item: f.base, Fields: fields,
		})
	}
	f.made[others] = append(f.made[others], f.variantOf(others, f.base))
	slices.Reverse(labelGroups)
	slices.SortStableFunc(hostGroups, func(a, b *group) int { return byPrecedence(a.last(), b.last()) })
	for _, g := range hostGroups {
		f.record.Variants = append(f.record.Variants, f.made[g]...)
	}
	f.record.Variants = append(f.record.Variants, shared...)
	for _, g := range rest {
		f.record.Variants = append(f.record.Variants, f.made[g]...)
	}
}

// byPrecedence puts the hosts that are matched by their label before those that are by their name.
func byPrecedence(a, b *rule) int { return cmp.Compare(len(b.requirements()), len(a.requirements())) }

func (f *family) describeEntries(labels, hosts []*rule) {
	f.entries = make(map[*rule]*filters.Entry, len(labels)+len(hosts))
	f.asked = &filters.Split{Stack: f.overrides.Stack, SteadyLabel: f.overrides.SteadyLabel}
	rules := slices.Concat(hosts, labels)
	slices.SortStableFunc(rules[:len(hosts)], byPrecedence)
	slices.Reverse(rules[len(hosts):])
	for _, r := range rules {
		f.entries[r] = &filters.Entry{
			Layer: r.layer(), Host: r.host, Requirements: r.requirements(), Skip: r.skip, Source: f.placeOf(r),
		}
		if r.row != nil {
			f.entries[r].Row = &filters.Row{}
		}
		f.asked.Entries = append(f.asked.Entries, f.entries[r])
	}
}

func (f *family) warnOfUnreachable(labels []*rule, groups []*group, others *group) {
	reached := map[*rule]bool{}
	for _, g := range groups {
		if !f.hosts.others(g.nodes).nodes.isEmpty() {
			for _, r := range g.rules {
				reached[r] = true
			}
		}
	}
	for _, r := range labels {
		cause := "those that take precedence cover all its values"
		if allNodes().within(r.constraints()...).isEmpty() {
			cause = "its selector contradicts itself"
		}
		if !reached[r] {
			f.warn(finding.OverrideUnreachable, f.base, r.errorf(r.path, "no node will run this override: %s", cause))
		}
	}
	if others.nodes.isEmpty() {
		f.warn(finding.OverrideUnreachable, f.base,
			f.whole.errorf(f.whole.path, "no node will run the default: the label entries cover every node"))
	}
}

// placementOf returns where the variant of a group runs. Its twin has the nodes with the steady label.
func (f *family) placementOf(g *group) placement {
	var p placement
	if len(g.rules) > 0 && g.last().host != "" {
		p = f.hosts.only(g.last())
	} else {
		p = f.hosts.others(g.nodes)
	}
	if len(g.rules) > 0 {
		p.first, _ = g.last().label()
	}
	return f.withoutSteady(p)
}

func (f *family) withoutSteady(p placement) placement {
	if f.overrides.SteadyLabel != "" {
		p.nodes = p.nodes.within(constraint{key: f.overrides.SteadyLabel, absent: true})
	}
	return p
}

// schedule gives a DaemonSet its nodes. The id of the default is "".
func (f *family) schedule(daemonSet *yaml.Node, nodes placement, id string) error {
	if err := nodes.confine(daemonSet); err != nil || !f.overrides.Exclusive {
		return err
	}
	return repelOthers(daemonSet, tree.Get(f.original.YNode(), "spec", "selector"), id)
}

// checkTerms refuses an affinity that selectors have multiplied past the limit.
func (f *family) checkTerms(daemonSet *yaml.RNode, g *group) error {
	if count := len(termsOf(daemonSet.YNode())); count > maxTerms && len(g.nodes) > 1 {
		cause := f.causeOf(g)
		return cause.errorf(cause.path, "the node affinity of %s would have %d terms, and the limit is %d; %s",
			cmp.Or(g.id, "the default"), count, maxTerms, fewerTerms)
	}
	return nil
}

func (f *family) causeOf(g *group) *rule {
	if len(g.rules) == 0 {
		return f.whole
	}
	return g.last()
}

// checkOutline refuses a DaemonSet that lacks the maps into which a variant is written.
func checkOutline(daemonSet *yaml.Node) error {
	if spec := tree.Get(daemonSet, "spec", "template", "spec"); !tree.IsMap(spec) {
		return tree.Errorf(cmp.Or(spec, daemonSet), "spec.template.spec", "must be a map, not %s", tree.Shape(spec))
	}
	for _, field := range []string{
		"spec.selector", "spec.selector.matchLabels",
		"spec.template.metadata", "spec.template.metadata.labels", "spec.template.metadata.annotations",
	} {
		if n := tree.Get(daemonSet, strings.Split(field, ".")...); !tree.IsNull(n) && !tree.IsMap(n) {
			return tree.Errorf(n, tree.Path(field), "must be a map, not %s", tree.Shape(n))
		}
	}
	return nil
}
