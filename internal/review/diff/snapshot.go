package diff

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// snapshot is one side's render, less the bundles that cannot be compared.
type snapshot struct {
	record   *filters.Record
	releases []*release
	entries  []entry
}

// entry is a resource in a snapshot.
type entry struct {
	item *yaml.RNode
	id   filters.ID
	in   *release
	// inCRDsDir is set for a resource from a chart's crds/, which Helm installs once and then leaves alone.
	inCRDsDir bool
	// original is what a node override copied it from, and overridden has the fields that the override set.
	original   filters.ID
	overridden []string
	// renders has the resource as each of two renders gave it, if they differ. Item is then masked.
	renders []*yaml.RNode
}

func bundlesOf(result *render.Result) []render.Bundle {
	if result == nil {
		return nil
	}
	return result.Bundles
}

// snapshotOf leaves out the resources of the bundles at failed, which would look added or removed.
func snapshotOf(result *render.Result, failed []string) snapshot {
	if result == nil {
		return snapshot{record: &filters.Record{}}
	}
	copies := map[*yaml.RNode]filters.Change{}
	for _, change := range result.Record.Changes {
		if change.Stage == filters.NodeOverride && change.Action == filters.Added {
			copies[change.Item] = change
		}
	}
	s := snapshot{record: result.Record, entries: make([]entry, 0, len(result.Items()))}
	for _, b := range result.Bundles {
		if !b.Deployed {
			continue
		}
		in := releaseOf(b)
		s.releases = append(s.releases, in)
		if slices.Contains(failed, b.ID) { // its name and options are still known, and so is an uninstall
			in.chart, in.values = Chart{}, nil
			continue
		}
		for _, item := range b.Items {
			e := entry{item: item, id: filters.IDOf(item), in: in}
			e.inCRDsDir = result.Role(item) == model.InCRDsDir
			if e.runsOnUpgrade() {
				in.hooks = append(in.hooks, e.id.String())
			}
			if change, isCopy := copies[item]; isCopy {
				e.original = filters.IDOf(change.From)
				for _, field := range fielddiff.Overridden(change) {
					e.overridden = append(e.overridden, field.Path)
				}
			}
			s.entries = append(s.entries, e)
		}
	}
	return s
}

func (s snapshot) items() []*yaml.RNode {
	items := make([]*yaml.RNode, len(s.entries))
	for i, e := range s.entries {
		items[i] = e.item
	}
	return items
}

// data returns the resource with its keys sorted, so that equal data gives equal changes on every cluster.
func (e entry) data() *yaml.Node { return tree.FromValue(tree.Value(e.item.YNode())) }

func (e entry) annotation(key string) string {
	return tree.Text(e.item.YNode(), "metadata", "annotations", key)
}

// key tells the entries of a snapshot apart, even those with no name or a masked one.
type key struct {
	filters.ID
	occurrence int
}

// index returns the key of each entry, and the place of each key.
func index(entries []entry) ([]key, map[key]int) {
	keys, places := make([]key, len(entries)), make(map[key]int, len(entries))
	repeats := map[filters.ID]int{}
	for i, e := range entries {
		keys[i] = key{ID: e.id}
		if _, taken := places[keys[i]]; taken {
			repeats[e.id]++
			keys[i].occurrence = repeats[e.id]
		}
		places[keys[i]] = i
	}
	return keys, places
}

// match is one resource on both sides. One side may be nil.
type match struct {
	old, current *entry
	// same is set if both sides have it, with equal data.
	same bool
}

// matchEntries pairs resources by identity: those of the new side in order, and then the removed ones.
func matchEntries(old, current []entry) []match {
	oldKeys, oldPlaces := index(old)
	currentKeys, currentPlaces := index(current)
	matches := make([]match, len(current))
	for i, k := range currentKeys {
		matches[i].current = &current[i]
		if at, kept := oldPlaces[k]; kept {
			matches[i].old = &old[at]
		}
	}
	parallel.Each(len(matches), func(i int) {
		m := &matches[i]
		m.same = m.old != nil && (m.old.item == m.current.item || tree.Equal(m.old.item.YNode(), m.current.item.YNode()))
	})
	for i, k := range oldKeys {
		if _, kept := currentPlaces[k]; !kept {
			matches = append(matches, match{old: &old[i]})
		}
	}
	return matches
}

// keysOf returns the keys that either map has, sorted.
func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
