package diff

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// changes says what happens to each resource.
func (c comparison) changes() []Change {
	present, removed := map[filters.ID]*entry{}, map[filters.ID]*entry{}
	for _, m := range c.matches {
		if m.current != nil {
			present[m.current.id] = m.current
			continue
		}
		id := m.old.id
		removed[manifest.WithoutHash(id)], removed[withoutNamespace(id)] = m.old, m.old
	}
	// What an update does to one resource depends on whether any other makes the deployer update their bundle.
	drafts := make([]*Change, len(c.matches))
	for i, m := range c.matches {
		switch {
		case m.old == nil:
			drafts[i] = new(c.added(*m.current, present, removed))
		case m.current == nil:
			drafts[i] = new(c.removed(*m.old))
		case !m.same || m.moves():
			drafts[i] = new(c.changed(*m.old, *m.current))
		}
		if d := drafts[i]; d != nil && (d.Action != filters.Changed || len(d.Fields) > 0 || m.moves()) {
			m.touchBundles()
		}
	}
	var changes []Change
	labelNotes := c.labelNotes()
	for i, m := range c.matches {
		if drafts[i] == nil && m.isResent() {
			drafts[i] = new(c.change(filters.Changed, *m.current, nil))
		}
		change := drafts[i]
		if change == nil || cmp.Or(m.current, m.old).in.Hidden && cmp.Or(m.old, m.current).in.Hidden {
			continue
		}
		if c.isLasting() {
			c.noteLifecycle(change, m)
			change.Notes = append(change.Notes, labelNotes[change.Resource]...)
		} else if m.current == nil && c.cluster.Old.File == "" && !m.old.in.Lifecycle.IsKnown() {
			c.noteRemoval(change, *m.old) // the cluster was only a directory's name, and may well go on
		}
		if change.Action == filters.Changed {
			change.Nodes = c.countNodes(m.old.item, m.current.item, change.Rolls)
		}
		if change.Action != filters.Changed || change.Rolls || len(change.Fields)+len(change.Notes) > 0 {
			changes = append(changes, *change)
		}
	}
	c.noteUsers(changes, c.current.entries)
	c.noteMassRestarts(changes)
	return changes
}

// touchBundles marks the bundles of the new side that a change to the resource updates.
func (m match) touchBundles() {
	if m.current != nil {
		m.current.in.touched = true
	}
	if m.old != nil && m.old.in.counterpart != nil {
		m.old.in.counterpart.touched = true
	}
}

// withoutNamespace returns an identity that no resource has, and that those of one name in all namespaces share.
func withoutNamespace(id filters.ID) filters.ID {
	id.Namespace = "*"
	return id
}

func (c comparison) change(action filters.Action, e entry, fields []filters.Field) Change {
	change := Change{Action: action, Resource: fielddiff.Resource(e.id), Bundle: e.in.ID, CopyOf: e.original.Name}
	change.Fields = c.describer(e.id).Describe(fields)
	if !c.ShowSecrets && (change.Resource.IsSecret() || !c.secrets.IsEmpty()) {
		change.secrets = fielddiff.Describer{Resource: change.Resource, ShowSecrets: true}.Describe(fields)
	}
	return change
}

func (c comparison) describer(id filters.ID) fielddiff.Describer {
	return fielddiff.Describer{Resource: fielddiff.Resource(id), ShowSecrets: c.ShowSecrets, Secrets: c.secrets}
}

// added compares a new resource with the one that it replaces or was copied from, if there is one.
func (c comparison) added(e entry, present, removed map[filters.ID]*entry) Change {
	id := e.id
	var fields []filters.Field
	switch stem, original := manifest.WithoutHash(id), present[e.original]; {
	case c.cluster.Old == nil: // a new cluster gets everything, and the names say enough
	case stem != id && removed[stem] != nil:
		return c.rehashed(*removed[stem], e)
	case original != nil:
		fields = slices.DeleteFunc(differences(*original, e), func(field filters.Field) bool {
			return !slices.Contains(e.overridden, field.Path)
		})
	default:
		fields = contentOf(e)
	}
	change := c.change(filters.Added, e, fields)
	change.Nodes = c.countNodes(nil, e.item, false)
	if manifest.IsCRD(e.item) && fields != nil {
		change.Brief = c.describer(id).DescribeCRD(nil, e.data())
	}
	if old := removed[withoutNamespace(id)]; old != nil {
		change.relocated = new(c.change(filters.Added, e, differences(*old, e)))
	}
	return change
}

// contentOf returns the fields of a resource, less those that name it.
func contentOf(e entry) []filters.Field {
	var fields []filters.Field
	for _, field := range fielddiff.Split(filters.Field{New: e.data()}) {
		if field.Path == "metadata" {
			fields = append(fields, fielddiff.Split(field)...)
		} else {
			fields = append(fields, field)
		}
	}
	return slices.DeleteFunc(fields, func(field filters.Field) bool {
		return tree.IsNull(field.New) ||
			slices.Contains([]string{"kind", "metadata.name", "metadata.namespace"}, field.Path)
	})
}

// changedFields returns the differences that are not those of random values.
func changedFields(old, current entry) []filters.Field {
	return slices.DeleteFunc(differences(old, current), func(field filters.Field) bool {
		return (old.renders != nil || current.renders != nil) &&
			(onceAgree(old, current, field.Path) || differsByChance(current.id, field))
	})
}

func (c comparison) changed(old, current entry) Change {
	fields := changedFields(old, current)
	change := c.change(filters.Changed, current, fields)
	if manifest.IsCRD(current.item) && len(fields) > 0 {
		change.Brief = c.describer(current.id).DescribeCRD(old.data(), current.data())
	}
	return change
}

func (c comparison) removed(e entry) Change {
	change := c.change(filters.Removed, e, nil)
	change.Nodes = c.countNodes(e.item, nil, false)
	if change.CopyOf != "" && isDaemonSet(e.item) && c.isLasting() {
		change.note(Prune,
			"must be pruned: until it is deleted, its pods stay beside those of the variant that takes its nodes")
	}
	return change
}

// differences compares as the API server does, to which a null is no field. In a list it is an empty element.
func differences(old, current entry) []filters.Field {
	return slices.DeleteFunc(history.FieldsBetween(old.data(), current.data()), func(field filters.Field) bool {
		steps, _ := tree.Path(field.Path).Steps() // Diff wrote the path
		return tree.IsNull(field.Old) && tree.IsNull(field.New) && len(steps) > 0 && !steps[len(steps)-1].InList
	})
}
