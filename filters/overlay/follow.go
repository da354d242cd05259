package overlay

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// renamed is a patch that changed a name.
type renamed struct {
	filters.Change
	oldName string
}

// followNames points references at the names that patches changed, unless a resource still has the old name.
func (b *bundle) followNames(items []*yaml.RNode) error {
	if len(b.renamed) == 0 {
		return nil
	}
	items = slices.Clip(items)
	for _, item := range b.Neighbours {
		if !b.Scope.Contains(b.Record.Origin(item).Path) {
			items = append(items, item)
		}
	}
	taken := map[filters.ID]bool{}
	for _, item := range items {
		taken[manifest.IDOf(item)] = taken[manifest.IDOf(item)] || host.IsResource(item)
	}
	var moves []backref.Move
	for _, r := range b.renamed {
		old := manifest.IDOf(r.Item)
		if old.Name = r.oldName; !taken[old] && !b.gone(r.Item) {
			moves = append(moves, backref.Move{
				Item: r.Item, OldName: r.oldName, Stage: r.Stage, Layer: r.Layer, Source: r.Source,
			})
		}
	}
	finder, err := backref.NewFinder(b.NameReference)
	if err != nil {
		return b.Source.Locate(filters.ID{}, err)
	}
	start := len(b.Record.Changes)
	if err := finder.Follow(b.Installation, items, moves, b.Scope, b.Record); err != nil {
		return err
	}
	for _, change := range b.Record.Changes[start:] {
		b.warnOfFleet(change.Source, "", "leave %s referring to the name that this patch changes", change.Resource)
	}
	return nil
}
