package diff

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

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
func (c comparison) matchEntries() []match {
	old, current := c.old.entries, c.current.entries
	oldKeys, oldPlaces := index(old)
	currentKeys, currentPlaces := index(current)
	matches := make([]match, len(current))
	for i, k := range currentKeys {
		matches[i].current = &current[i]
		if at, kept := oldPlaces[k]; kept {
			matches[i].old = &old[at]
		}
	}
	var removed []*entry
	for i, k := range oldKeys {
		if _, kept := currentPlaces[k]; !kept {
			removed = append(removed, &old[i])
		}
	}
	removed = c.matchByPlace(matches, removed)
	parallel.Each(len(matches), func(i int) {
		m := &matches[i]
		m.same = m.old != nil && (m.old.item == m.current.item || tree.Equal(m.old.item.YNode(), m.current.item.YNode()))
	})
	for _, e := range removed {
		matches = append(matches, match{old: e})
	}
	return matches
}

// matchByPlace pairs the resources that only spell their namespace in another way, and returns the rest of removed.
func (c comparison) matchByPlace(matches []match, removed []*entry) []*entry {
	if len(removed) == 0 {
		return nil
	}
	var items []*yaml.RNode
	for _, m := range matches {
		items = append(items, m.current.item)
	}
	scopes := kinds.ScopesOf(items)
	placeOf := func(e *entry) filters.ID {
		id := e.id
		id.Namespace = cmp.Or(id.Namespace, c.Checker.Options.Namespace, e.in.Namespace)
		if scopes.ClusterScoped(id.Group, id.Kind) {
			id.Namespace = ""
		}
		return id
	}
	added := map[filters.ID]*match{}
	for i, m := range matches {
		if m.old == nil && m.current.id.Name != "" {
			added[placeOf(m.current)] = &matches[i]
		}
	}
	return slices.DeleteFunc(removed, func(e *entry) bool {
		m := added[placeOf(e)]
		if m == nil || m.old != nil {
			return false
		}
		m.old = e
		return true
	})
}
