package diff

import (
	"fmt"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/delta"
	"github.com/strata-krm/strata/internal/view"
)

// folder keeps a page short when a thousand clusters, or a hundred variants,
// each get their own values in the same fields.
type folder struct {
	alike   map[string]*alike
	ordered []*alike
}

// alike is the changes to the same fields of a resource and its copies.
type alike struct {
	action   filters.Action
	resource delta.Resource
	seen     int
	// The rest is of those that are not shown.
	names, clusters map[string]bool
	rolls           bool
	nodes           *NodeCounts
}

// hides reports whether enough changes like c have been shown.
func (f *folder) hides(c Change, clusters []string) bool {
	family := delta.Resource(withoutHash(filters.ID(c.Resource)))
	if c.CopyOf != "" && !c.has(Prune) && !c.has(Immutable) {
		family.Name = contentHash.ReplaceAllString(c.CopyOf, "")
	}
	shape := fmt.Sprint(c.Action, family, c.Rolls, c.Notes)
	for _, field := range c.Fields {
		shape += "\n" + field.Path
	}
	a := f.alike[shape]
	if a == nil {
		a = &alike{action: c.Action, resource: family, rolls: c.Rolls, names: map[string]bool{}, clusters: map[string]bool{}}
		f.alike[shape], f.ordered = a, append(f.ordered, a)
	}
	if a.seen++; a.seen <= maxAlike {
		return false
	}
	a.names[c.Resource.Name] = true
	for _, name := range clusters {
		a.clusters[name] = true
	}
	if c.Nodes != nil {
		if a.nodes == nil {
			a.nodes = &NodeCounts{}
		}
		a.nodes.Rolled += c.Nodes.Rolled
		a.nodes.Started += c.Nodes.Started
		a.nodes.Stopped += c.Nodes.Stopped
	}
	return true
}

func (f *folder) print(page *view.Page, clusters int) {
	headed := false
	for _, a := range f.ordered {
		if a.seen <= maxAlike {
			continue
		}
		if !headed {
			page.Heading("More changes to the same fields, which -o json has")
			headed = true
		}
		text := a.resource.String()
		if len(a.names) > 1 || !a.names[a.resource.Name] {
			text = view.Count(len(a.names), "more variant") + " of " + text
		}
		if clusters > 1 {
			text += " on " + view.Count(len(a.clusters), "cluster")
		}
		if pods := (Change{Action: a.action, Rolls: a.rolls, Nodes: a.nodes}).pods(); pods != "" {
			text += ": " + pods
		}
		page.Line(1, delta.MarkOf(a.action), text)
	}
}
