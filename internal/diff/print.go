package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/delta"
	"github.com/strata-krm/strata/internal/view"
)

const (
	maxNamed = 3
	// maxAlike is how many changes to the same fields of a resource, or of its copies, are shown.
	maxAlike = 3
	// maxAdded is how many lines of an added resource are shown.
	maxAdded  = 30
	maxMasked = 10
)

// Print lays the report out.
func (r Report) Print(page *view.Page) {
	page.Heading(r.summary())
	if len(r.AddedClusters) > 0 {
		page.Line(1, view.Added, "new: "+view.Some(r.AddedClusters, maxNamed))
	}
	if len(r.RemovedClusters) > 0 {
		page.Line(1, view.Removed, "gone: "+view.Some(r.RemovedClusters, maxNamed))
	}
	r.printFailures(page)
	folded := folder{alike: map[string]*alike{}}
	for _, group := range r.Groups {
		shown := slices.DeleteFunc(slices.Clone(group.Changes), func(c Change) bool { return folded.hides(c, group.Clusters) })
		switch {
		case len(shown) == 0:
		case r.Clusters == 1 && group.Clusters[0] == "":
			page.Heading("")
		case len(group.Clusters) == 1:
			page.Heading("On %s", group.Clusters[0])
		case len(group.Clusters) == r.Clusters:
			page.Heading("On all " + view.Count(r.Clusters, "cluster"))
		default:
			page.Heading("On "+view.Count(len(group.Clusters), "cluster")+": %s", view.Some(group.Clusters, maxNamed))
		}
		for _, change := range shown {
			change.print(page)
		}
	}
	folded.print(page, r.Clusters)
	r.printMasked(page)
}

func (c Change) has(kind NoteKind) bool {
	return slices.ContainsFunc(c.Notes, func(note Note) bool { return note.Kind == kind })
}

func (c Change) print(page *view.Page) {
	head := c.Resource.String()
	if c.Bundle != "." {
		head += " in " + c.Bundle
	}
	if c.Replaces != "" {
		head += ", in place of " + c.Replaces
	} else if c.Action == filters.Added && c.CopyOf != "" {
		head += ", a copy of " + c.CopyOf
	}
	if pods := c.pods(); pods != "" {
		head += ": " + pods
	}
	page.Line(1, delta.MarkOf(c.Action), head)
	for _, note := range c.Notes {
		if note.Kind == Held {
			page.Line(2, view.Faint, note.Text)
		} else {
			page.Line(2, view.Alert, note.Text)
		}
	}
	printFields := func() {
		for _, field := range c.Fields {
			field.Print(page, 2)
		}
	}
	if c.Action == filters.Added && c.Replaces == "" {
		page.AtMost(maxAdded, 2, printFields)
	} else {
		printFields()
	}
}

// pods says what happens to a workload's pods.
func (c Change) pods() string {
	var parts []string
	counts := cmp.Or(c.Nodes, &NodeCounts{})
	switch {
	case c.Rolls && c.Nodes == nil:
		parts = append(parts, "rolls")
	case c.Rolls:
		parts = append(parts, "rolls on "+view.Count(counts.Rolled, "node"))
	}
	if counts.Started > 0 || c.Nodes != nil && c.Action == filters.Added {
		parts = append(parts, "starts on "+view.Count(counts.Started, "node"))
	}
	if counts.Stopped > 0 {
		parts = append(parts, "stops on "+view.Count(counts.Stopped, "node"))
	}
	return strings.Join(parts, ", ")
}

func (r Report) printFailures(page *view.Page) {
	if len(r.Failures) > 0 {
		page.Heading("Not compared: cannot be rendered")
	}
	sides := map[string]string{"old": "before the change", "new": "after the change", "both": "before and after"}
	for _, failure := range r.Failures {
		where := ""
		if r.Clusters > 1 {
			where = "on " + view.Some(failure.Clusters, maxNamed)
		}
		page.Line(1, view.Alert, "bundle "+failure.Bundle, sides[failure.Side], where)
		for _, text := range failure.Errors[:min(len(failure.Errors), maxNamed)] {
			page.Fault(2, text)
		}
	}
}

func (r Report) printMasked(page *view.Page) {
	if len(r.Masked) == 0 {
		return
	}
	page.Heading("Masked: differs from one render to the next")
	page.AtMost(maxMasked, 1, func() {
		for rest := r.Masked; len(rest) > 0; {
			var paths []string
			resource := rest[0].Resource
			for ; len(rest) > 0 && rest[0].Resource == resource; rest = rest[1:] {
				paths = append(paths, rest[0].Path)
			}
			page.Line(1, view.Faint, resource.String(), view.Some(paths, maxNamed))
		}
	})
}
