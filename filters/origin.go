package filters

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Origin says where a resource came from.
type Origin struct {
	// Source is where it is written, for messages.
	Source Source
	// Path is the file that it counts as part of, for scope and for overlays.
	// A copy has the path of its original, and a template's result that of the template.
	Path string
}

// SetOrigin records where item came from. A Source with no line takes the item's.
func (r *Record) SetOrigin(item *yaml.RNode, origin Origin) {
	if r.origins == nil {
		r.origins = map[*yaml.RNode]Origin{}
	}
	if origin.Source.Line == 0 && item.YNode() != nil {
		origin.Source.Line = item.YNode().Line
	}
	r.origins[item] = origin
}

// HasOrigin reports whether SetOrigin was called for item.
func (r *Record) HasOrigin(item *yaml.RNode) bool {
	_, known := r.origins[item]
	return known
}

// Origin returns what SetOrigin recorded for item, or else what its path annotation says.
func (r *Record) Origin(item *yaml.RNode) Origin {
	if origin, known := r.origins[item]; known {
		return origin
	}
	if host.FromKustomizeBuild(item) {
		return Origin{} // kustomize makes paths up
	}
	path := host.Path(item)
	return Origin{Source: Source{File: path}, Path: path}
}

// Messagef returns a message about a field of item. The field may be empty.
func (r *Record) Messagef(item *yaml.RNode, field, format string, args ...any) Message {
	return r.Origin(item).Source.Messagef(manifest.IDOf(item), field, format, args...)
}

// Locate places each fault in err that has no place yet in item. It returns nil for nil.
func (r *Record) Locate(item *yaml.RNode, err error) error {
	if err == nil {
		return nil
	}
	return r.Origin(item).Source.Locate(manifest.IDOf(item), err)
}

// Admit makes items safe to work on: it expands their aliases, and refuses
// those of the wrong shape or past the limits. Every filter calls it first. It
// looks at each item once.
func (r *Record) Admit(items []*yaml.RNode) error {
	var budget yamlio.Budget
	var faults []error
	for _, item := range items {
		switch {
		case r.admitted[item]:
		case item.YNode() == nil:
			faults = append(faults, errors.New("an item is empty"))
		default:
			err := budget.Normalize(item.YNode())
			if err == nil {
				err = manifest.CheckShape(item.YNode())
			}
			if err == nil {
				r.admit(item)
				r.WarnOfSyntax(r.Origin(item).Source, manifest.IDOf(item), item.YNode())
			}
			faults = append(faults, r.Locate(item, err))
		}
	}
	return errors.Join(faults...)
}

func (r *Record) admit(item *yaml.RNode) {
	if r.admitted == nil {
		r.admitted = map[*yaml.RNode]bool{}
	}
	r.admitted[item] = true
}

// Adopt returns copies of the items of another run, and adds that run's record
// to r as if it had been made on the copies. It only reads other and items.
func (r *Record) Adopt(other *Record, items []*yaml.RNode) []*yaml.RNode {
	return r.adopt(other, items, tree.Clone)
}

// Borrow is Adopt for a caller that changes at most the items' metadata. The copies share all the rest with items.
func (r *Record) Borrow(other *Record, items []*yaml.RNode) []*yaml.RNode {
	return r.adopt(other, items, manifest.WithOwnMetadata)
}

func (r *Record) adopt(other *Record, items []*yaml.RNode, clone func(*yaml.Node) *yaml.Node) []*yaml.RNode {
	copies := make([]*yaml.RNode, len(items))
	copyOf := make(map[*yaml.RNode]*yaml.RNode, len(items))
	parallel.Each(len(items), func(i int) { copies[i] = yaml.NewRNode(clone(items[i].YNode())) })
	for i, item := range items {
		copyOf[item] = copies[i]
		r.SetOrigin(copies[i], other.Origin(item))
		if other.admitted[item] {
			r.admit(copies[i])
		}
	}
	adopted := func(item *yaml.RNode) *yaml.RNode {
		if copied := copyOf[item]; copied != nil {
			return copied
		}
		return item
	}
	for _, change := range other.Changes {
		change.Item, change.From = adopted(change.Item), adopted(change.From)
		r.Changes = append(r.Changes, change)
	}
	for _, change := range other.Standing {
		change.Item = adopted(change.Item)
		r.Standing = append(r.Standing, change)
	}
	for _, variant := range other.Variants {
		variant.Base, variant.Item = adopted(variant.Base), adopted(variant.Item)
		variant.Copies = slices.Clone(variant.Copies)
		for i, item := range variant.Copies {
			variant.Copies[i] = adopted(item)
		}
		r.Variants = append(r.Variants, variant)
	}
	r.Files = append(r.Files, other.Files...)
	r.Accept(other.acceptances...)
	r.NoteSecrets(other.secrets...)
	for _, warning := range slices.Concat(other.Warnings, other.Accepted) {
		r.Warn(warning)
	}
	return copies
}
