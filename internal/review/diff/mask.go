package diff

import (
	"encoding/base64"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// maskVarying masks what a second render gives differently, in the bundles whose resources differ between the sides.
// Only that tells a change from a chart's randomness.
// It returns the masked fields of the resources that both sides have.
func (c *comparison) maskVarying(failed []string) []Masked {
	differing := map[string]bool{}
	for _, m := range c.matches {
		for _, e := range []*entry{m.old, m.current} {
			if !m.same && e != nil {
				differing[e.in.ID] = true
			}
		}
	}
	for _, in := range c.current.installs { // values may be random, and so may a build that both sides share
		if old := in.counterpart; in.lasts() && !differing[in.ID] &&
			(len(c.valueChanges(old, in)) > 0 || in.Helm.IsRandom() && c.reconfigures(old, in)) {
			differing[in.ID] = true
		}
	}
	old, current := c.pair.Again(differing)
	if old == nil && current == nil {
		return nil
	}
	c.old.mask(snapshotOf(old, failed))
	c.current.mask(snapshotOf(current, failed))
	c.matches = c.matchEntries() // a name may be masked
	var found []Masked
	for _, m := range c.matches {
		if m.old != nil && m.current != nil && !m.current.in.Hidden {
			for _, path := range m.current.varyingFields() {
				found = append(found, Masked{fielddiff.Resource(m.current.id), path})
			}
		}
	}
	return found
}

// mask masks what differs in a second render: in resources, and in the values that come from another bundle's.
func (s snapshot) mask(second snapshot) {
	again := map[string]*install{}
	for _, in := range second.installs {
		again[in.ID] = in
	}
	for _, in := range s.installs {
		if first, twin := in.values, again[in.ID]; twin != nil {
			in.values = func() *yaml.Node { return masked(fielddiff.Resource{}, "", first(), twin.values()) }
		}
	}
	for at, twin := range twins(s.entries, second.entries) {
		if e := &s.entries[at]; twin != nil && !tree.Equal(twin.YNode(), e.item.YNode()) {
			e.renders = []*yaml.RNode{e.item, twin}
			e.item = yaml.NewRNode(masked(fielddiff.Resource(manifest.IDOf(twin)), "", e.data(), twin.YNode()))
			e.id = manifest.IDOf(e.item)
		}
	}
}

// twins returns what each entry became in a second render, or nil. Those with random names are paired in order.
func twins(first, second []entry) []*yaml.RNode {
	type class struct{ bundle, kind string }
	firstKeys, firstPlaces := index(first)
	secondKeys, secondPlaces := index(second)
	unpaired := map[class][]*yaml.RNode{}
	for i, k := range secondKeys {
		if _, paired := firstPlaces[k]; !paired {
			c := class{second[i].in.ID, k.Kind}
			unpaired[c] = append(unpaired[c], second[i].item)
		}
	}
	found := make([]*yaml.RNode, len(first))
	for i, k := range firstKeys {
		if at, paired := secondPlaces[k]; paired {
			found[i] = second[at].item
		} else if c := (class{first[i].in.ID, k.Kind}); len(unpaired[c]) > 0 {
			found[i], unpaired[c] = unpaired[c][0], unpaired[c][1:]
		}
	}
	return found
}

// masked returns a, with varies wherever b differs from it.
func masked(resource fielddiff.Resource, path tree.Path, a, b *yaml.Node) *yaml.Node {
	switch {
	case tree.Equal(a, b):
		return a
	case tree.IsMap(a) && tree.IsMap(b):
		result, others := tree.Map(), tree.Fields(b)
		for key, value := range tree.Pairs(a) {
			result.Content = append(result.Content, key,
				masked(resource, path.Key(key.Value), value, others[key.Value]))
		}
		return result
	case tree.IsList(a) && tree.IsList(b) && len(a.Content) == len(b.Content):
		result := tree.List()
		for i, item := range a.Content {
			result.Content = append(result.Content, masked(resource, path.Index(i), item, b.Content[i]))
		}
		return result
	case fielddiff.IsEncoded(resource, path):
		text, other := fielddiff.Decoded(a), fielddiff.Decoded(b)
		if text == a || other == b { // random bytes are text now and then
			return tree.String(base64.StdEncoding.EncodeToString([]byte(varies)))
		}
		return tree.String(base64.StdEncoding.EncodeToString([]byte(maskedText(text.Value, other.Value))))
	case tree.IsString(a) && tree.IsString(b):
		return tree.String(maskedText(a.Value, b.Value))
	default:
		return tree.String(varies)
	}
}

// differsByChance reports whether a field's values differ only by where their masked spans happen to end.
func differsByChance(id filters.ID, field filters.Field) bool {
	old, current := field.Old, field.New
	if fielddiff.IsEncoded(fielddiff.Resource(id), tree.Path(field.Path)) {
		old, current = fielddiff.Decoded(old), fielddiff.Decoded(current)
	}
	return sameButForChance(tree.Text(old), tree.Text(current))
}

// varyingFields returns the paths at which the renders of an entry differ.
func (e entry) varyingFields() []string {
	var paths []string
	if e.renders != nil {
		for _, difference := range tree.Diff(e.item.YNode(), e.renders[0].YNode()) {
			paths = append(paths, string(difference.Path))
		}
	}
	return paths
}

// onceAgree reports whether some render of each side has the same value in a field. A
// clock that ticks between two renders makes a field vary on one side only.
func onceAgree(old, current entry, path string) bool {
	steps, _ := tree.Path(path).Steps() // Diff wrote the path
	valuesOf := func(e entry) (values []*yaml.Node) {
		for _, item := range append([]*yaml.RNode{e.item}, e.renders...) {
			_, value := tree.Follow(item.YNode(), steps)
			values = append(values, value)
		}
		return values
	}
	others := valuesOf(current)
	return slices.ContainsFunc(valuesOf(old), func(value *yaml.Node) bool {
		return value != nil && slices.ContainsFunc(others, func(other *yaml.Node) bool {
			return tree.Equal(value, other)
		})
	})
}
