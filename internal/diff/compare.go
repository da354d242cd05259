package diff

import (
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/delta"
	"github.com/strata-krm/strata/internal/tree"
)

// comparison compares the two results of some clusters.
type comparison struct {
	Options
	finder       *backref.Finder
	old, current *snapshot
}

type findings struct {
	changes []Change
	masked  []Masked
}

func (c comparison) run() findings {
	var found findings
	old, current := c.comparable(c.old), c.comparable(c.current)
	oldKeys, oldPlaces := index(old)
	currentKeys, currentPlaces := index(current)
	var removed []entry
	predecessors := map[filters.ID]*entry{}
	for i, k := range oldKeys {
		if _, kept := currentPlaces[k]; !kept {
			removed, predecessors[withoutHash(k.ID)] = append(removed, old[i]), &old[i]
		}
	}
	for i, k := range currentKeys {
		at, kept := oldPlaces[k]
		switch stem := withoutHash(k.ID); {
		case !kept && stem != k.ID && predecessors[stem] != nil:
			found.changes = append(found.changes, c.rehashed(*predecessors[stem], current[i]))
			continue
		case !kept:
			var original *entry
			if at, isCopy := currentPlaces[key{ID: current[i].original}]; isCopy {
				original = &current[at]
			}
			found.changes = append(found.changes, c.added(current[i], original))
			continue
		case old[at].item != current[i].item:
			if change := c.changed(old[at], current[i]); len(change.Fields) > 0 {
				found.changes = append(found.changes, change)
			}
		}
		for _, path := range current[i].varyingFields() {
			found.masked = append(found.masked, Masked{delta.Resource(k.ID), path})
		}
	}
	for _, e := range removed {
		found.changes = append(found.changes, c.removed(e))
	}
	c.noteUsers(found.changes, current)
	return found
}

// comparable leaves out the bundles that failed on either side, whose resources would look added or removed.
func (c comparison) comparable(s *snapshot) []entry {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.entries), func(e entry) bool { return c.old.faultsOf(e.bundle) != nil || c.current.faultsOf(e.bundle) != nil })
}

func (s *snapshot) faultsOf(bundle string) []string {
	if s == nil {
		return nil
	}
	return s.failed[bundle]
}

func (c comparison) change(action filters.Action, e entry, fields []filters.Field) Change {
	change := Change{Action: action, Resource: delta.Resource(filters.IDOf(e.item)), Bundle: e.bundle, CopyOf: e.original.Name}
	change.Fields = delta.Describer{Resource: change.Resource, ShowSecrets: c.ShowSecrets}.Describe(fields)
	if !c.ShowSecrets && change.Resource.IsSecret() {
		change.secrets = delta.Describer{Resource: change.Resource, ShowSecrets: true}.Describe(fields)
	}
	return change
}

func (c comparison) added(e entry, original *entry) Change {
	var fields []filters.Field
	switch {
	case c.old == nil: // a new cluster gets everything, and the names say enough
	case original != nil:
		fields = slices.DeleteFunc(differences(*original, e), func(field filters.Field) bool { return !slices.Contains(e.overridden, field.Path) })
	default:
		for _, field := range delta.Split(filters.Field{New: e.item.YNode()}) {
			if field.Path == "metadata" {
				fields = append(fields, delta.Split(field)...)
			} else {
				fields = append(fields, field)
			}
		}
		fields = slices.DeleteFunc(fields, func(field filters.Field) bool {
			return tree.IsNull(field.New) || slices.Contains([]string{"kind", "metadata.name", "metadata.namespace"}, field.Path)
		})
	}
	change := c.change(filters.Added, e, fields)
	change.Nodes = c.countNodes(nil, e.item, false)
	return change
}

func (c comparison) changed(old, current entry) Change {
	fields := differences(old, current)
	if old.renders != nil || current.renders != nil {
		fields = slices.DeleteFunc(fields, func(field filters.Field) bool { return onceAgree(old, current, field.Path) })
	}
	change := c.change(filters.Changed, current, fields)
	change.noteRollout(current.item)
	change.Nodes = c.countNodes(old.item, current.item, change.Rolls)
	return change
}

func (c comparison) removed(e entry) Change {
	change := c.change(filters.Removed, e, nil)
	change.Nodes = c.countNodes(e.item, nil, false)
	if change.CopyOf != "" && isDaemonSet(e.item) && c.current != nil {
		change.note(Prune, "must be pruned: until it is deleted, its pods stay beside those of the variant that takes its nodes")
	}
	return change
}

// differences compares as the API server does, to which a null is no field.
func differences(old, current entry) []filters.Field {
	var fields []filters.Field
	for _, d := range tree.Diff(old.item.YNode(), current.item.YNode()) {
		if !tree.IsNull(d.Old) || !tree.IsNull(d.New) {
			fields = append(fields, filters.Field{Path: string(d.Path), Old: d.Old, New: d.New})
		}
	}
	return fields
}
