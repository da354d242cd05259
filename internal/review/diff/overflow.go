package diff

import (
	"cmp"
	"fmt"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// overflow keeps a page short when a thousand clusters, or a hundred variants,
// each get their own values in the same fields.
type overflow struct {
	alike   map[string]*alike
	ordered []*alike
}

// alike is the changes to the same fields of a bundle, or of a resource and its copies.
type alike struct {
	action  filters.Action
	subject string
	seen    int
	// The rest is of those that are not shown.
	subjects, clusters map[string]bool
	rolls              bool
	nodes              *NodeCounts
}

// hides reports whether enough blocks like p have been shown.
func (o *overflow) hides(p block, clusters []string) bool {
	family := p
	family.Resource.Name = cmp.Or(p.CopyOf, p.Resource.Name)
	family.Resource = fielddiff.Resource(manifest.WithoutHash(filters.ID(family.Resource)))
	a := o.count(alike{action: p.Action, subject: family.subject(), rolls: p.Rolls}, fmt.Sprint(p.Notes), p.Fields)
	if a != nil {
		a.add(p.subject(), clusters)
		a.nodes = sum(a.nodes, p.Nodes)
	}
	return a != nil
}

func (o *overflow) hidesBundle(b bundleBlock, clusters []string) bool {
	a := o.count(alike{action: b.Action, subject: b.subject()}, fmt.Sprint(b.Chart, b.Notes), b.Fields)
	if a != nil {
		a.add(a.subject, clusters)
	}
	return a != nil
}

// count notes one more change of a shape. It returns nil for the first few, which are shown.
func (o *overflow) count(like alike, remarks string, fields []fielddiff.Field) *alike {
	shape := fmt.Sprint(like.action, like.subject, like.rolls, remarks)
	for _, field := range fields {
		shape += "\n" + field.Path
	}
	a := o.alike[shape]
	if a == nil {
		a, like.subjects, like.clusters = &like, map[string]bool{}, map[string]bool{}
		o.alike[shape], o.ordered = a, append(o.ordered, a)
	}
	if a.seen++; a.seen <= maxAlike {
		return nil
	}
	return a
}

func (a *alike) add(subject string, clusters []string) {
	a.subjects[subject] = true
	for _, name := range clusters {
		a.clusters[name] = true
	}
}

// sum adds counts, either of which may be nil.
func sum(a, b *NodeCounts) *NodeCounts {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &NodeCounts{Rolled: a.Rolled + b.Rolled, Started: a.Started + b.Started, Stopped: a.Stopped + b.Stopped}
}

func (o *overflow) print(page *view.Page, clusters int) {
	headed := false
	for _, a := range o.ordered {
		if a.seen <= maxAlike {
			continue
		}
		if !headed {
			page.Heading("More changes to the same fields, which -o json has")
			headed = true
		}
		text := a.subject
		if len(a.subjects) > 1 || !a.subjects[a.subject] {
			text = view.Count(len(a.subjects), "more variant") + " of " + text
		}
		if clusters > 1 {
			text += " on " + view.Count(len(a.clusters), "cluster")
		}
		if pods := (Change{Action: a.action, Rolls: a.rolls, Nodes: a.nodes}).pods(); pods != "" {
			text += ": " + pods
		}
		page.Line(1, fielddiff.MarkOf(a.action), text)
	}
}
