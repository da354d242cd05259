package undo

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// place is a node with the map or list that holds it.
type place struct{ parent, node *yaml.Node }

// reversal is the edits that made one change in several elements of the same lists.
type reversal struct {
	Edit
	steps  []tree.Step
	count  int
	places []place
	// overwritten is set if another value stands where one of the edits was made.
	overwritten bool
}

// revert takes edits back, all at once. The user may have changed the document
// since: a field is looked for in the other elements of its lists, a scalar that
// is gone was the user's to change, and what is unclear is refused.
func revert(document *yaml.Node, edits []Edit) error {
	var reversals, containers []*reversal
	alike := map[string]*reversal{}
	for _, edit := range edits {
		steps, err := edit.Path.Steps()
		if err != nil || len(steps) == 0 {
			return tree.Errorf(nil, field, "names no field")
		}
		r := &reversal{Edit: edit, steps: steps}
		if edit.madeContainer() || edit.New == nil && edit.Digest == "" {
			containers = append(containers, r)
			continue
		}
		key := fmt.Sprintf("%v %s %s %s", withoutIndexes(steps), edit.Old, edit.New, edit.Digest)
		if alike[key] == nil {
			alike[key], reversals = r, append(reversals, r)
		}
		alike[key].note(locate(document, steps))
	}
	for _, r := range reversals {
		if err := r.findMoved(document); err != nil {
			return err
		}
	}
	for _, r := range slices.Backward(containers) {
		r.places = []place{locate(document, r.steps)}
		reversals = append(reversals, r)
	}
	for _, r := range reversals {
		if err := r.restore(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reversal) note(at place) {
	if r.count++; r.wrote(at.node) {
		r.places = append(r.places, at)
	} else if at.node != nil {
		r.overwritten = true
	}
}

func (r *reversal) findMoved(document *yaml.Node) error {
	if len(r.places) == r.count {
		return nil
	}
	r.places = slices.DeleteFunc(everywhere(place{node: document}, r.steps), func(at place) bool {
		return !r.wrote(at.node)
	})
	if len(r.places) > r.count || len(r.places) < r.count && r.Digest != "" && r.overwritten {
		return tree.Errorf(nil, r.Path, "was edited after Strata wrote it, so Strata cannot take its own change back")
	}
	return nil
}

func (r *reversal) restore() error {
	for _, at := range r.places {
		old, err := valueOf(r.Old)
		last := r.steps[len(r.steps)-1]
		switch {
		case err != nil:
			return tree.Errorf(nil, field, "holds a value that is not valid")
		case at.node == nil:
			if r.New == nil && old != nil && tree.IsMap(at.parent) && !last.InList {
				tree.Set(at.parent, last.Key, old)
			}
		case r.Digest == "" && !r.wrote(at.node): // a map or list that the user has put more into
		case old == nil && last.InList:
			at.parent.Content = slices.DeleteFunc(at.parent.Content, func(n *yaml.Node) bool { return n == at.node })
		case old == nil:
			tree.Delete(at.parent, last.Key)
		case tree.IsString(old):
			tree.SetText(at.node, old.Value)
		default:
			*at.node = *old
		}
	}
	return nil
}

func locate(document *yaml.Node, steps []tree.Step) place {
	parent, node := tree.Follow(document, steps)
	return place{parent, node}
}

// everywhere follows steps through every element of each list on the way.
func everywhere(from place, steps []tree.Step) []place {
	if len(steps) == 0 {
		return []place{from}
	}
	if !steps[0].InList {
		return everywhere(place{from.node, steps[0].From(from.node)}, steps[1:])
	}
	var found []place
	for _, element := range tree.Items(from.node) {
		found = append(found, everywhere(place{from.node, element}, steps[1:])...)
	}
	return found
}

func withoutIndexes(steps []tree.Step) tree.Path {
	var path tree.Path
	for _, step := range steps {
		if !step.InList {
			path = path.Key(step.Key)
		}
	}
	return path
}
