package diff

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// snapshot is one side's render, less the bundles that cannot be compared.
type snapshot struct {
	record   *filters.Record
	installs []*install
	entries  []entry
}

// entry is a resource in a snapshot.
type entry struct {
	item *yaml.RNode
	id   filters.ID
	role model.Role
	in   *install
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
		hasFailed := slices.Contains(failed, b.ID)
		in := installOf(b, hasFailed)
		s.installs = append(s.installs, in)
		if hasFailed { // its name and options are still known, and so is an uninstall
			continue
		}
		for _, item := range b.Items {
			e := entry{item: item, id: manifest.IDOf(item), role: result.Role(item), in: in}
			if e.is(model.Runs) {
				in.hooks = append(in.hooks, e.id.String())
			}
			if change, isCopy := copies[item]; isCopy {
				e.original = manifest.IDOf(change.From)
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

func (s snapshot) secrets() []string { return s.record.Secrets(s.items()) }

// data returns the resource with its keys sorted, so that equal data gives equal changes on every cluster.
func (e entry) data() *yaml.Node { return tree.FromValue(tree.Value(e.item.YNode())) }

// keysOf returns the keys that either map has, sorted.
func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
