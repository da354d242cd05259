package backref

import (
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/scope"
)

// former is a name that a resource has given up, or that an object which is named after it has.
type former struct {
	id     filters.ID // with the old name
	entry  *entry
	made   *Namesake   // set if id is that of a namesake of entry
	within scope.Scope // of the rename
}

func (f *former) newName() string {
	if f.made != nil {
		return f.made.NameFor(manifest.Name(f.entry.item))
	}
	return manifest.Name(f.entry.item)
}

// withNamesakes adds the names of the objects that controllers made for the renamed resources.
func withNamesakes(formers []former) []former {
	for _, f := range formers {
		for _, namesake := range Namesakes(f.entry.item) {
			if namesake.Made {
				id := filters.ID{Kind: namesake.Kind, Namespace: f.id.Namespace, Name: namesake.NameFor(f.id.Name)}
				formers = append(formers, former{id, f.entry, &namesake, f.within})
			}
		}
	}
	return formers
}

// directory lists things by their name and namespace.
type directory[T any] map[mentionKey][]T

// add takes "" as the namespace of what is cluster-scoped, or may be anywhere.
func (d directory[T]) add(name, namespace string, thing T) {
	for _, key := range [...]mentionKey{{name, namespace}, {name, anyNamespace}} {
		d[key] = append(d[key], thing)
	}
}

// in returns the things that a name can mean in a namespace or, for "", in any.
func (d directory[T]) in(name, namespace string) []T {
	if namespace == "" {
		return d[mentionKey{name, anyNamespace}]
	}
	return slices.Concat(d[mentionKey{name, namespace}], d[mentionKey{name, ""}])
}
