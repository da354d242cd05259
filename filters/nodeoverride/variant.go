package nodeoverride

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/variant"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// variantOf describes the DaemonSet of a group for the record.
func (f *family) variantOf(g *group, item *yaml.RNode) filters.Variant {
	v := filters.Variant{
		Base: f.base, Item: item, Before: f.original, ID: g.id, Source: f.placeOf(f.causeOf(g)), Split: f.asked,
	}
	for _, r := range g.rules {
		v.Entries = append(v.Entries, f.entries[r])
	}
	switch {
	case len(g.rules) == 0:
		v.Layer = defaultLayer
	case len(g.rules) > 1 && g.last().host == "":
		v.Layer = "stack " + joinNames(g.rules, "+")
	default:
		v.Layer, v.Host = f.entries[g.last()].Layer, g.last().host
		v.LabelKey, v.LabelValues = g.last().label()
	}
	return v
}

// addVariant adds the DaemonSet of a group, its copies of Secrets and ConfigMaps, and its twin.
func (f *family) addVariant(g *group) error {
	cause := g.last()
	if !fits(manifest.Name(f.base), g.id) {
		return f.nameTooLong(cause, g.id)
	}
	d, err := f.draftOf(g.rules)
	if d == nil {
		return err
	}
	v := f.variantOf(g, yaml.NewRNode(tree.Clone(d.item.YNode())))
	hash, err := d.useCopies(&v, cause)
	if err != nil {
		return err
	}
	twin, hasTwin := v, f.overrides.SteadyLabel != "" && v.Host == ""
	if hasTwin {
		twin.Item = yaml.NewRNode(tree.Clone(v.Item.YNode()))
	}
	if err := d.finish(v, g, f.placementOf(g), hash); err != nil {
		return err
	}
	if hasTwin {
		err = f.addTwin(twin, g, d, hash)
	}
	f.made[g] = append(f.made[g], v)
	return err
}

// addTwin adds the DaemonSet for those of a group's nodes that have the steady
// label. It names no host, so no host changes it.
func (f *family) addTwin(twin filters.Variant, g *group, d *draft, hash string) error {
	twin.ID, twin.Layer, twin.Steady = twinID(manifest.Name(f.base), g.id), twin.Layer+", steady", true
	if !fits(manifest.Name(f.base), twin.ID) {
		return f.nameTooLong(f.causeOf(g), twin.ID)
	}
	f.made[g] = append(f.made[g], twin)
	nodes := g.nodes.within(constraint{key: f.overrides.SteadyLabel, exists: true})
	return d.finish(twin, g, placement{nodes: nodes, first: twin.LabelKey}, hash)
}

func (f *family) nameTooLong(cause *rule, id string) error {
	return cause.errorf(cause.path,
		"the variant's name, %s-%s, has more than %d characters; "+
			"shorten the DaemonSet's name, or give a label override a short name",
		manifest.Name(f.base), id, maxName)
}

// finish gives a variant its nodes and its identity, and adds it.
func (d *draft) finish(v filters.Variant, g *group, nodes placement, hash string) error {
	cause, daemonSet := d.causeOf(g), v.Item.YNode()
	if err := d.schedule(daemonSet, nodes, v.ID); err != nil {
		return cmp.Or(d.patchedBy, cause).brokenByPatch(err)
	}
	faults := []error{
		d.checkTerms(v.Item, g),
		setIn(daemonSet, variant.Label, v.ID, "spec", "selector", "matchLabels"),
		setIn(daemonSet, variant.Label, v.ID, "spec", "template", "metadata", "labels"),
	}
	if hash != "" {
		faults = append(faults,
			setIn(daemonSet, variant.HashAnnotation, hash, "spec", "template", "metadata", "annotations"))
	}
	if err := errors.Join(append(faults, d.add(v.Item, d.base, manifest.Name(d.base)+"-"+v.ID, cause))...); err != nil {
		return err
	}
	d.record.Add(filters.Change{
		Stage: filters.NodeOverride, Layer: v.Layer, Action: filters.Added,
		Source: v.Source, Item: v.Item, From: d.base,
		Fields: d.sources.fieldsBetween(d.original.YNode(), daemonSet), Written: d.patches,
	})
	return nil
}

// setIn gives a label or an annotation a value.
func setIn(daemonSet *yaml.Node, key, value string, keys ...string) error {
	m, err := tree.Ensure(daemonSet, keys...)
	if err == nil {
		setText(m, key, value)
	}
	return err
}

// useCopies copies the Secrets and ConfigMaps that the draft changes, and points
// the variant at the copies. It returns the hash of the changes, or "" if there are none.
func (d *draft) useCopies(v *filters.Variant, cause *rule) (string, error) {
	byStore := map[*yaml.RNode][]edit{}
	for _, e := range d.edits {
		if !e.changesNothing() {
			byStore[e.file.store.item] = append(byStore[e.file.store.item], e)
		}
	}
	if len(byStore) == 0 {
		return "", nil
	}
	var used []edit // a later entry's patch may have dropped a store
	names := map[*yaml.RNode]string{}
	for _, reference := range d.storeReferences(v.Item) {
		for _, target := range d.targets(d.base, reference) {
			if len(byStore[target]) == 0 {
				continue
			}
			if names[target] == "" {
				copied, err := d.copyStore(target, byStore[target], v, cause)
				if err != nil {
					return "", err
				}
				names[target], used = manifest.Name(copied), append(used, byStore[target]...)
				d.warnOfOriginal(target, names[target])
			}
			tree.SetText(reference.Node, reference.TextFor(names[target]))
		}
	}
	return contentHash(used), nil
}

// copyName is <name>-<id> if the base is the one DaemonSet that uses the store.
// Otherwise two could ask for the same id, so the base's name is in it too. That
// depends on the input alone, so that no override ever renames another's copy.
func (f *family) copyName(store *yaml.RNode, id string) string {
	if slices.Equal(f.usersOf(store), []filters.ID{manifest.IDOf(f.base)}) {
		return variant.CopyName(manifest.Name(store), "", id)
	}
	return variant.CopyName(manifest.Name(store), manifest.Name(f.base), id)
}

// copyStore adds an edited copy of a store.
func (f *family) copyStore(store *yaml.RNode, edits []edit, v *filters.Variant, cause *rule) (*yaml.RNode, error) {
	before, copied := host.Copy(store), host.Copy(store)
	places, err := f.write(copied, edits)
	if err != nil {
		return nil, err
	}
	name := f.copyName(store, v.ID)
	// The API server refuses new content under the old name. kustomize gives what it generates a hash itself.
	if manifest.IsImmutable(copied) && host.Annotation(copied, host.NeedsHashSuffix) == "" {
		name += "-" + manifest.ContentHash(copied)
	}
	if err := errors.Join(f.add(copied, store, name, cause), checkSize(copied, edits)); err != nil {
		return nil, err
	}
	v.Copies = append(v.Copies, copied)
	f.record.Add(filters.Change{
		Stage: filters.NodeOverride, Layer: v.Layer, Action: filters.Added, Source: v.Source, Item: copied, From: store,
		Fields: places.fieldsBetween(before.YNode(), copied.YNode()),
	})
	return copied, nil
}

// contentHash changes when a changed file does, and not with the order of the conf.
func contentHash(edits []edit) string {
	if len(edits) == 0 {
		return ""
	}
	slices.SortFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.file.key, b.file.key), cmp.Compare(a.file.String(), b.file.String()))
	})
	hash := sha256.New()
	for _, e := range edits {
		text := cmp.Or(e.content, &content{}).text
		fmt.Fprintf(hash, "%s\x00%t\x00%d\x00%s", e.file.key, e.content == nil, len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil))[:16]
}
