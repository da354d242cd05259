package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

const (
	maxNamed = 3
	// maxAlike is how many changes to the same fields of a resource, or of its copies, are shown.
	maxAlike = 3
	// maxAdded is how many lines of an added resource are shown.
	maxAdded  = 30
	maxMasked = 10
)

// shown returns the report as a page has it, with each linked bundle named by where it lies.
func (r Report) shown() Report {
	if r.followed != nil {
		errors, project := r.Errors, r.Project
		r = *r.followed
		r.Errors, r.Project = errors, project
	}
	return r
}

// Print lays the report out: what needs a person, and then the details.
func (r Report) Print(page *view.Page) {
	r = r.shown()
	r.printSummary(page)
	r.printAttention(page)
	if len(r.AddedClusters) > 0 {
		page.Line(1, view.Added, "new", r.names(r.AddedClusters))
	}
	if len(r.RemovedClusters) > 0 {
		page.Line(1, view.Removed, "gone", r.names(r.RemovedClusters))
	}
	r.printFailures(page, false)
	r.Project.print(page)
	more := overflow{alike: map[string]*alike{}}
	for _, group := range r.Groups {
		bundles := slices.DeleteFunc(joinBundles(group.Bundles), func(b bundleBlock) bool {
			return b.onlyUpgraded || more.hidesBundle(b, group.Clusters)
		})
		shown := slices.DeleteFunc(blocksOf(group.Changes), func(p block) bool {
			return more.hides(p, group.Clusters)
		})
		switch {
		case len(bundles)+len(shown) == 0:
		case len(r.Groups) == 1 && slices.ContainsFunc(r.Failures, func(f Failure) bool { return !f.Untouched }):
			page.Heading("What can be compared")
		case len(r.Groups) == 1:
			page.Heading("")
		case len(group.Clusters) == 1:
			page.Heading("On %s", r.names(group.Clusters))
		case len(group.Clusters) == r.Clusters:
			page.Heading("On all " + view.Count(r.Clusters, "cluster"))
		default:
			page.Heading("On "+view.Count(len(group.Clusters), "cluster")+": %s", r.names(group.Clusters))
		}
		for _, change := range bundles {
			change.print(page)
		}
		for _, p := range shown {
			p.print(page)
		}
	}
	more.print(page, r.Clusters)
	r.printOnlyUpgraded(page)
	r.printCommands(page)
	r.printFailures(page, true)
	r.printMasked(page)
	r.printOldWarnings(page)
}

const onlyUpgradedHeading = "Only the files of a bundle change"

// printOnlyUpgraded comes after the changes, which a file that counts on every cluster would otherwise bury.
func (r Report) printOnlyUpgraded(page *view.Page) {
	var remarks audiences[remark]
	for _, group := range r.Groups {
		for _, b := range group.Bundles {
			if b.onlyUpgraded {
				remarks.add(group.Clusters, remark{"bundle " + b.Bundle, b.Notes[0].Text})
			}
		}
	}
	if len(remarks.values) > 0 {
		page.Heading(onlyUpgradedHeading)
		r.printRemarks(page, view.Changed, "", remarks, true)
	}
}

func (b bundleBlock) print(page *view.Page) {
	remark, fields := b.details()
	page.Line(1, fielddiff.MarkOf(b.Action), b.subject()+remark)
	printBody(page, b.Notes, fields, b.Action == filters.Added)
}

// details returns what follows the subject on its line, and the fields that this does not tell.
func (b bundleBlock) details() (remark string, fields []fielddiff.Field) {
	if fields = b.Fields; b.FromBundle != "" {
		remark += ", in place of " + b.FromBundle
	}
	if b.Chart != nil {
		remark += ": chart " + b.Chart.String()
		fields = slices.DeleteFunc(slices.Clone(fields), func(field fielddiff.Field) bool {
			return field.Path == "helm.version" && field.New.Is(b.Chart.New.Version)
		})
	}
	return remark, fields
}

// String returns a text such as "web 1.0.0 -> 1.1.0 (app 7.1 -> 7.2)".
func (c ChartChange) String() string {
	old, current := cmp.Or(c.Old, c.New), cmp.Or(c.New, c.Old)
	text := old.Name + " " + old.Version
	switch {
	case old.Name != current.Name:
		text += " -> " + current.Name + " " + current.Version
	case old.Version != current.Version:
		text += " -> " + current.Version
	}
	if old.AppVersion != current.AppVersion {
		text += " (app " + cmp.Or(old.AppVersion, "none") + " -> " + cmp.Or(current.AppVersion, "none") + ")"
	}
	return text
}

func inBundle(dir string) string {
	if dir == "." || dir == "" {
		return ""
	}
	return " in " + dir
}

func (p block) print(page *view.Page) {
	page.Line(1, fielddiff.MarkOf(p.Action), p.subject()+inBundle(p.Bundle)+p.remark())
	printBody(page, p.Notes, p.Fields, p.Action == filters.Added && p.Replaces == "")
}

// remark returns what follows the subject and its bundle on their line.
func (p block) remark() (text string) {
	if p.Replaces != "" {
		text = ", in place of " + p.Replaces
	} else if p.Action == filters.Added && p.CopyOf != "" {
		text = ", a copy of " + p.CopyOf
	}
	if pods := p.pods(); pods != "" {
		text += ": " + pods
	}
	return text
}

// printBody prints the notes that the top of the page does not have, and fields, of which it may cut the end.
func printBody(page *view.Page, notes []Note, fields []fielddiff.Field, cut bool) {
	for _, note := range notes {
		if !note.Kind.isUrgent() {
			page.Line(2, view.Faint, note.Text)
		}
	}
	printFields := func() {
		for _, field := range fields {
			field.Print(page, 2)
		}
	}
	if cut {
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

func (r Report) printCommands(page *view.Page) {
	if len(r.Commands) > 0 {
		page.Heading(nodes.CommandsAdvice)
	}
	for _, command := range r.Commands {
		page.Line(1, view.Plain, command)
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
