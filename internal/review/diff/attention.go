package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/report/view"
)

// maxUrgent is how many lines each kind of note gets at the top of a page.
const maxUrgent = 10

// noteKind is how a kind of note is shown.
type noteKind struct {
	kind NoteKind
	// label starts its lines at the top of a page. A note with none stands beside its change.
	label string
	// counted follows the number of its resources in the summary.
	counted string
}

// noteKinds lists the kinds, the most urgent first.
func noteKinds() []noteKind {
	return []noteKind{
		{Immutable, "refused", "refused"},
		{Ownership, "refused", "refused by Helm"},
		{Uninstall, "uninstall", ""},
		{DataLoss, "data lost", "with data lost"},
		{NotApplied, "not applied", "not applied"},
		{MassRestart, "mass restart", ""},
		{Prune, "prune", "to prune"},
		{Label, "label", ""},
		{Kept, "", ""},
		{Held, "", ""},
		{Hook, "", ""},
		{Recreated, "", ""},
		{Random, "", ""},
	}
}

func (k NoteKind) isUrgent() bool {
	return slices.ContainsFunc(noteKinds(), func(kind noteKind) bool { return kind.kind == k && kind.label != "" })
}

// remark is a text about a bundle or a resource.
type remark struct{ subject, text string }

// printAttention lists what needs a person, below the summary.
func (r Report) printAttention(page *view.Page) {
	if page.WithFaults {
		for _, text := range r.Errors {
			page.Line(1, view.Alert, "fails", text)
		}
	}
	r.printRemarks(page, view.Alert, "not compared", r.gaps(), true)
	for _, kind := range noteKinds() {
		if kind.label != "" {
			// Whoever must save data needs every name.
			r.printRemarks(page, view.Alert, kind.label, r.remarks(kind.kind), kind.kind != DataLoss)
		}
	}
	r.printFindings(page, r.Findings)
	r.printRemarks(page, view.Changed, "restarts", r.restarts(), true)
}

func (r Report) gaps() audiences[remark] {
	var found audiences[remark]
	for _, gap := range r.NotCompared {
		for _, bundle := range slices.Sorted(maps.Keys(gap.Places)) {
			found.add(gap.Places[bundle], remark{"bundle " + bundle, gap.Text})
		}
	}
	return found
}

func (r Report) restarts() audiences[remark] {
	var found audiences[remark]
	for _, group := range r.Groups {
		for _, change := range group.Changes {
			if change.restartsPods() {
				found.add(group.Clusters, remark{subject: change.Resource.String()})
			}
		}
	}
	return found
}

func (r Report) remarks(kind NoteKind) audiences[remark] {
	var found audiences[remark]
	for _, group := range r.Groups {
		add := func(subject string, notes []Note) {
			for _, note := range notes {
				if note.Kind == kind {
					found.add(group.Clusters, remark{subject, note.Text})
				}
			}
		}
		for _, change := range group.Bundles {
			add("bundle "+change.Bundle, change.Notes)
		}
		for _, change := range group.Changes {
			add(change.Resource.String()+inBundle(change.Bundle), change.Notes)
		}
	}
	return found
}

// printRemarks gives each remark a line. With join, those that say the same on the same clusters share one.
func (r Report) printRemarks(page *view.Page, mark view.Mark, label string, remarks audiences[remark], join bool) {
	type line struct{ text, where, alone string }
	var lines []line
	subjects := map[line][]string{}
	for _, m := range remarks.values {
		l := line{text: m.text, where: r.where(remarks.of(m))}
		if !join {
			l.alone = m.subject
		}
		if subjects[l] == nil {
			lines = append(lines, l)
		}
		subjects[l] = append(subjects[l], m.subject)
	}
	page.AtMost(maxUrgent, 1, func() {
		for _, l := range lines {
			text := view.Some(subjects[l], 2*maxNamed)
			if l.text != "" {
				text += ": " + l.text
			}
			page.Line(1, mark, label, text+l.where)
		}
	})
}

func (r Report) printFindings(page *view.Page, findings []finding.Folded) {
	page.AtMost(2*maxUrgent, 1, func() {
		for _, found := range findings {
			page.Line(1, view.Alert, string(found.Severity), found.Counted().Error()+r.where(found.Clusters))
		}
	})
}

// where names clusters at the end of a line, unless the summary has named the same.
func (r Report) where(clusters []string) string {
	switch {
	case r.Clusters == 1 || len(r.Groups) == 1 && slices.Equal(clusters, r.Groups[0].Clusters):
		return ""
	case len(clusters) == r.Clusters:
		return " [all clusters]"
	default:
		return fmt.Sprintf(" [%s]", r.names(clusters))
	}
}

// oldWarnings returns the warnings that are not among the new findings.
func (r Report) oldWarnings() []finding.Folded {
	brought := map[finding.Finding]bool{}
	for _, found := range r.Findings {
		for _, id := range append(found.Others, found.Resource) {
			brought[finding.Finding{Source: found.Source, Resource: id, Field: found.Field, Code: found.Code}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Warnings), func(w finding.Folded) bool {
		return brought[finding.Finding{Source: w.Source, Resource: w.Resource, Field: w.Field, Code: w.Code}]
	})
}

// printOldWarnings is for a reader who does not see standard error.
func (r Report) printOldWarnings(page *view.Page) {
	if old := r.oldWarnings(); page.WithFaults && len(old) > 0 {
		page.Heading(view.Count(len(old), "warning") + " from before the change")
		r.printFindings(page, old)
	}
}
