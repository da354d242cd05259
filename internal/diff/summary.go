package diff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/delta"
	"github.com/strata-krm/strata/internal/view"
)

// summary is the first line of a page.
func (r Report) summary() string {
	var parts []string
	count := func(what string, holds func(Change) bool) {
		if n := r.countResources(holds); n > 0 && parts == nil {
			parts = append(parts, view.Count(n, "resource")+" "+what)
		} else if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", what))
		}
	}
	for _, action := range []filters.Action{filters.Added, filters.Changed, filters.Removed} {
		count(string(action), func(c Change) bool { return c.Action == action })
	}
	count("to roll", func(c Change) bool { return c.Rolls })
	count("to prune", func(c Change) bool { return c.has(Prune) })
	count("with an immutable field", func(c Change) bool { return c.has(Immutable) })

	clusters := map[string]bool{}
	for _, group := range r.Groups {
		for _, name := range group.Clusters {
			clusters[name] = true
		}
	}
	text := cmp.Or(strings.Join(parts, ", "), "No differences")
	switch {
	case parts == nil && len(r.Failures) > 0:
		return text + " in the bundles that render"
	case r.Clusters == 1:
		return text
	case parts == nil:
		return text + " on " + view.Count(r.Clusters, "cluster")
	default:
		return fmt.Sprintf("%d of %s: %s", len(clusters), view.Count(r.Clusters, "cluster"), text)
	}
}

func (r Report) countResources(holds func(Change) bool) int {
	resources := map[delta.Resource]bool{}
	for _, group := range r.Groups {
		for _, change := range group.Changes {
			if holds(change) {
				resources[change.Resource] = true
			}
		}
	}
	return len(resources)
}
