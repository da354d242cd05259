package nodeoverride

import (
	"cmp"
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
)

const defaultLayer = "default"

// family is a DaemonSet that is being split, with what its variants share.
type family struct {
	*run
	base      *yaml.RNode
	exclusive bool
	original  *yaml.RNode // the base as it came, without the hosts' annotations
	pod       *pod
}

// variant is the DaemonSet of one override, while it is made.
type variant struct {
	*family
	*rule
	id    string
	item  *yaml.RNode
	lines map[tree.Path]int // the line of the patch that set each field
}

// split adds the variants of base, and leaves base the nodes that they do not take.
func (r *run) split(base *yaml.RNode, key string) error {
	overrides := r.Overrides[key]
	f := &family{run: r, base: base, exclusive: overrides.Exclusive, original: host.Copy(base), pod: r.podOf(base, base)}
	rules := overrides.rules(key)
	placements, rest := place(rules)

	// The default goes first, so that a fault of the base is reported once, and as the base's.
	before := tree.Clone(base.YNode())
	if err := errors.Join(checkOutline(base.YNode()), f.schedule(base.YNode(), rest, "")); err != nil {
		return r.Record.Locate(base, err)
	}
	variants := make(map[*rule]*variant, len(rules))
	var faults []error
	for _, rule := range rules {
		variants[rule] = &variant{family: f, rule: rule, id: rule.id(manifest.Name(base)), item: yaml.NewRNode(tree.Clone(f.original.YNode()))}
		faults = append(faults, variants[rule].build(placements[rule]))
	}
	if err := errors.Join(faults...); err != nil {
		return r.Source.Locate(filters.IDOf(base), err)
	}

	source := r.Source.At(overrides.Line)
	if fields := filters.FieldsBetween(before, base.YNode()); len(fields) > 0 {
		r.Record.Add(filters.Change{Stage: filters.NodeOverride, Layer: defaultLayer, Action: filters.Changed, Source: source, Item: base, Fields: fields})
	}
	for _, rule := range byPrecedence(rules) {
		key, values := rule.label()
		r.Record.Variants = append(r.Record.Variants, filters.Variant{
			Base: base, Item: variants[rule].item, Before: f.original, ID: variants[rule].id, Layer: rule.layer(),
			Host: rule.host, LabelKey: key, LabelValues: values, Source: r.Source.At(rule.line),
		})
	}
	r.Record.Variants = append(r.Record.Variants, filters.Variant{Base: base, Item: base, Before: f.original, Layer: defaultLayer, Source: source})
	return nil
}

// checkOutline refuses a DaemonSet that lacks the maps into which a variant is written.
func checkOutline(daemonSet *yaml.Node) error {
	if spec := tree.Get(daemonSet, "spec", "template", "spec"); !tree.IsMap(spec) {
		return tree.Errorf(cmp.Or(spec, daemonSet), "spec.template.spec", "must be a map, not %s", tree.Shape(spec))
	}
	for _, field := range []string{"spec.selector", "spec.selector.matchLabels", "spec.template.metadata", "spec.template.metadata.labels", "spec.template.metadata.annotations"} {
		if n := tree.Get(daemonSet, strings.Split(field, ".")...); !tree.IsNull(n) && !tree.IsMap(n) {
			return tree.Errorf(n, tree.Path(field), "must be a map, not %s", tree.Shape(n))
		}
	}
	return nil
}

// schedule gives a DaemonSet its nodes. The id of the default is "".
func (f *family) schedule(daemonSet *yaml.Node, nodes placement, id string) error {
	if err := nodes.confine(daemonSet); err != nil || !f.exclusive {
		return err
	}
	return repelOthers(daemonSet, tree.Get(f.original.YNode(), "spec", "selector"), id)
}

func (v *variant) build(nodes placement) error {
	name := manifest.Name(v.base) + "-" + v.id
	if len(name) > maxName {
		return v.errorf(v.path, "the variant's name, %s, has more than %d characters; shorten the DaemonSet's name, or give a label override a short name", name, maxName)
	}
	if nodes.shadowed {
		v.warn(v.base, v.errorf(v.path, "no node will run this override: those that take precedence cover all its values"))
	}
	if host.FromKustomizeBuild(v.base) {
		v.warnOfFractions(v.conf, v.path.Key("conf"))
	}
	pod := v.pod
	if !tree.IsNull(v.patch) {
		if err := v.applyPatch(); err != nil {
			return err
		}
		if !isEmpty(v.conf) {
			pod = v.podOf(v.item, v.base)
		}
	}
	if err := errors.Join(checkOutline(v.item.YNode()), v.schedule(v.item.YNode(), nodes, v.id)); err != nil {
		return v.brokenByPatch(err)
	}
	err := errors.Join(
		v.set(variantLabel, v.id, "spec", "selector", "matchLabels"),
		v.set(variantLabel, v.id, "spec", "template", "metadata", "labels"),
		v.applyConf(pod),
		v.add(v.item, v.base, name, v.rule),
	)
	if err == nil {
		v.recordAdded(v.item, v.base, v.original, v.lines)
	}
	return err
}

// set gives a label or an annotation of the variant a value.
func (v *variant) set(key, value string, keys ...string) error {
	m, err := tree.Ensure(v.item.YNode(), keys...)
	if err == nil {
		setText(m, key, value)
	}
	return err
}

// recordAdded records a copy of from, which was before until the override changed it.
// The fields that only make it a variant, such as its name, have no line.
func (v *variant) recordAdded(item, from, before *yaml.RNode, lines map[tree.Path]int) {
	fields := filters.FieldsBetween(before.YNode(), item.YNode())
	for i, field := range fields {
		fields[i].Line = lineOf(field.Path, lines)
	}
	v.Record.Add(filters.Change{
		Stage: filters.NodeOverride, Layer: v.layer(), Action: filters.Added, Source: v.Source.At(v.line),
		Item: item, From: from, Fields: fields,
	})
}

// lineOf returns the line that set a field or the nearest one around it, or 0.
func lineOf(path string, lines map[tree.Path]int) int {
	for path != "" {
		if line := lines[tree.Path(path)]; line > 0 {
			return line
		}
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return 0
}
