// Package history reads the record of a render: which changes made a resource what it is,
// what it was before them, and which line set each of its fields.
package history

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// History indexes the changes of a record by their items.
type History struct {
	record *filters.Record
	byItem map[*yaml.RNode][]int
}

// Of indexes a record.
func Of(record *filters.Record) History {
	h := History{record, map[*yaml.RNode][]int{}}
	for i, change := range record.Changes {
		h.byItem[change.Item] = append(h.byItem[change.Item], i)
	}
	return h
}

// isCopy reports whether a change made a node variant, or a variant's ConfigMap or Secret.
func isCopy(change filters.Change) bool { return change.Action == filters.Added && change.From != nil }

// IsOwn reports whether Strata computed the result of a change, as it does for
// a patch, a conf or a template. An overlay's whole file is as the user wrote
// it, and the stages that set names and namespaces check those themselves.
func IsOwn(change filters.Change) bool {
	switch change.Stage {
	case filters.Overlay:
		return change.Action == filters.Changed
	case filters.Template, filters.Conf, filters.NodeOverride:
		return change.Action != filters.Removed
	default:
		return false
	}
}

// IsOwnOrRename reports whether IsOwn holds, or a change is of a rename.
func IsOwnOrRename(change filters.Change) bool {
	return IsOwn(change) || change.Stage == filters.Rename
}

// IsPatch reports whether a change applied the patches that it has in Written.
func IsPatch(change filters.Change) bool { return IsOwn(change) && change.Stage != filters.Template }

// changesOf returns the changes that made item what it is: for a copy, those of its original come first.
func (h History) changesOf(item *yaml.RNode) []filters.Change {
	return h.changesBefore(item, len(h.record.Changes))
}

func (h History) changesBefore(item *yaml.RNode, end int) []filters.Change {
	var changes []filters.Change
	for _, at := range h.byItem[item] {
		switch change := h.record.Changes[at]; {
		case at >= end:
		case isCopy(change):
			changes = append(h.changesBefore(change.From, at), change)
		case change.Action == filters.Changed:
			changes = append(changes, change)
		default:
			changes = []filters.Change{change}
		}
	}
	return changes
}

// Recent returns the changes of item since it was last written whole or copied, that one included.
func (h History) Recent(item *yaml.RNode) []filters.Change {
	var changes []filters.Change
	for _, at := range h.byItem[item] {
		if h.record.Changes[at].Action != filters.Changed {
			changes = nil
		}
		changes = append(changes, h.record.Changes[at])
	}
	return changes
}

// OriginalOf returns what item was copied from, or nil.
func (h History) OriginalOf(item *yaml.RNode) *yaml.RNode {
	if changes := h.byItem[item]; len(changes) > 0 && isCopy(h.record.Changes[changes[0]]) {
		return h.record.Changes[changes[0]].From
	}
	return nil
}

// Before returns item as it was before the first of its Recent changes that counts, of which it must have one.
// It returns nil if a template made the item.
func (h History) Before(item *yaml.RNode, counts func(filters.Change) bool) *yaml.RNode {
	recent := h.Recent(item)
	recent = recent[slices.IndexFunc(recent, counts):]
	if recent[0].Action != filters.Changed {
		return recent[0].From
	}
	return yaml.NewRNode(Reverted(item.YNode(), recent))
}

// Reverted returns a copy of document without its last changes. A named element that comes back goes last in its list.
func Reverted(document *yaml.Node, changes []filters.Change) *yaml.Node {
	document = tree.Clone(document)
	for _, change := range slices.Backward(changes) {
		// In these orders, each index counts in the list as it then is.
		for _, field := range slices.Backward(change.Fields) {
			if field.New != nil {
				restore(document, field)
			}
		}
		for _, field := range change.Fields {
			if field.New == nil {
				restore(document, field)
			}
		}
	}
	return document
}

func restore(document *yaml.Node, field filters.Field) {
	steps := StepsOf(field.Path)
	if len(steps) == 0 {
		return
	}
	parent, current := tree.Follow(document, steps)
	switch last, old := steps[len(steps)-1], tree.Clone(field.Old); {
	case field.New == nil && last.InList && tree.IsList(parent):
		at := len(parent.Content)
		if last.Name == "" {
			at = min(at, last.Index)
		}
		parent.Content = slices.Insert(parent.Content, at, old)
	case field.New == nil && tree.IsMap(parent):
		tree.Set(parent, last.Key, old)
	case current == nil:
	case old != nil:
		*current = *old
	case last.InList:
		parent.Content = slices.DeleteFunc(parent.Content, func(n *yaml.Node) bool { return n == current })
	default:
		tree.Delete(parent, last.Key)
	}
}

// StepsOf splits a path that Strata wrote.
func StepsOf(path string) []tree.Step {
	steps, _ := tree.Path(path).Steps()
	return steps
}
