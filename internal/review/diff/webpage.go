package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/report/webpage"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// WebPage lays the report out for a browser. It has the order and the words of Print, and leaves no change out.
func (r Report) WebPage() webpage.Page {
	r = r.shown()
	var summary view.Page
	r.printSummary(&summary)
	page := webpage.Page{
		Command: "strata diff", Summary: summary.Blocks()[0].Heading, Deployed: r.Deployed, DisplayNames: r.DisplayNames,
		Attention: webpage.Section{Title: "Needs a person", Entries: r.urgentEntries()},
	}
	upgraded := webpage.Section{Title: onlyUpgradedHeading}
	for _, group := range r.Groups {
		section := webpage.Section{Title: "Changes", Clusters: group.Clusters}
		for _, b := range joinBundles(group.Bundles) {
			if b.onlyUpgraded {
				entry := b.entry(group.Clusters)
				entry.Tone, entry.Label = webpage.Note, "upgraded"
				upgraded.Entries = append(upgraded.Entries, entry)
			} else {
				section.Entries = append(section.Entries, b.entry(group.Clusters))
			}
		}
		for _, p := range blocksOf(group.Changes) {
			section.Entries = append(section.Entries, p.entry(group.Clusters))
		}
		page.Sections = append(page.Sections, section)
	}
	old := check.EntriesOf(r.oldWarnings())
	for i := range old {
		old[i].Tone, old[i].Label = webpage.Note, "old warning"
	}
	page.Sections = append(page.Sections, upgraded,
		webpage.Section{Title: untouchedHeading, Entries: r.failureEntries(true)},
		webpage.Section{Title: "Warnings from before the change", Entries: old, OffGrid: true})
	r.printCommands(&page.Appendix)
	r.printMasked(&page.Appendix)
	return page
}

func (r Report) urgentEntries() (entries []webpage.Entry) {
	for _, text := range r.Errors {
		entries = append(entries, webpage.Entry{Tone: webpage.Error, Label: "fails", Text: []string{text}})
	}
	for _, gap := range r.NotCompared {
		for _, bundle := range slices.Sorted(maps.Keys(gap.Places)) {
			entries = append(entries, webpage.Entry{
				Tone: webpage.Warning, Label: "not compared", Subject: "bundle " + bundle, Text: []string{gap.Text},
				Places: map[string][]string{bundle: gap.Places[bundle]},
			})
		}
	}
	for _, kind := range noteKinds() {
		if kind.label != "" {
			entries = append(entries, r.noteEntries(kind)...)
		}
	}
	entries = slices.Concat(entries, r.failureEntries(false), r.Project.entries(),
		check.EntriesOf(r.Findings), r.restartEntries())
	clusters := func(tone webpage.Tone, label string, names []string) {
		if len(names) > 0 {
			entries = append(entries, webpage.Entry{
				Tone: tone, Label: label, Subject: view.Count(len(names), "cluster"), Places: map[string][]string{"": names},
			})
		}
	}
	clusters(webpage.Removed, "gone", r.RemovedClusters)
	clusters(webpage.Added, "new", r.AddedClusters)
	slices.SortStableFunc(entries, func(a, b webpage.Entry) int { return cmp.Compare(a.Tone, b.Tone) })
	return entries
}

// noteEntries gives each bundle or resource an entry for each of its notes of a kind.
func (r Report) noteEntries(kind noteKind) (entries []webpage.Entry) {
	type noted struct{ subject, bundle, text string }
	var found audiences[noted]
	for _, group := range r.Groups {
		add := func(subject, bundle string, notes []Note) {
			for _, note := range notes {
				if note.Kind == kind.kind {
					found.add(group.Clusters, noted{subject, bundle, note.Text})
				}
			}
		}
		for _, b := range group.Bundles {
			add(bundleBlock{BundleChange: b}.subject(), b.Bundle, b.Notes)
		}
		for _, change := range group.Changes {
			add(change.Resource.String(), change.Bundle, change.Notes)
		}
	}
	tone := webpage.Warning
	if slices.Contains([]NoteKind{Immutable, Ownership, DataLoss}, kind.kind) {
		tone = webpage.Error
	}
	for _, n := range found.values {
		entries = append(entries, webpage.Entry{
			Tone: tone, Label: kind.label, Subject: n.subject, Text: []string{n.text},
			Places: map[string][]string{n.bundle: found.of(n)},
		})
	}
	return entries
}

// restartEntries gives one entry to the workloads that restart on the same clusters.
func (r Report) restartEntries() (entries []webpage.Entry) {
	type workload struct{ name, bundle string }
	var restarts audiences[workload]
	for _, group := range r.Groups {
		for _, change := range group.Changes {
			if change.restartsPods() {
				restarts.add(group.Clusters, workload{change.Resource.String(), change.Bundle})
			}
		}
	}
	byClusters := map[string]int{}
	for _, w := range restarts.values {
		clusters := restarts.of(w)
		key := strings.Join(clusters, "\n")
		if _, known := byClusters[key]; !known {
			byClusters[key] = len(entries)
			entries = append(entries, webpage.Entry{Tone: webpage.Restart, Label: "restarts", Places: map[string][]string{}})
		}
		entry := &entries[byClusters[key]]
		entry.Members, entry.Places[w.bundle] = append(entry.Members, w.name), clusters
	}
	for i := range entries {
		entry := &entries[i]
		if entry.Subject = view.Some(entry.Members, maxNamed); len(entry.Members) <= maxNamed+1 {
			entry.Members = nil
		}
	}
	return entries
}

// failureEntries gives one entry to the bundles that fail alike.
func (r Report) failureEntries(untouched bool) (entries []webpage.Entry) {
	byCause := map[string]int{}
	for _, failure := range r.Failures {
		if failure.Untouched != untouched {
			continue
		}
		cause := failure.Side + strings.Join(failure.Errors, "\n")
		if _, known := byCause[cause]; !known {
			entry := webpage.Entry{
				Tone: webpage.Error, Label: "not compared", Remark: "cannot be rendered " + failure.when(),
				Causes: failure.Errors, Places: map[string][]string{},
			}
			if untouched {
				entry.Tone = webpage.Note
			} else if failure.Side == "old" {
				entry.Tone = webpage.Warning
			}
			byCause[cause], entries = len(entries), append(entries, entry)
		}
		entry := &entries[byCause[cause]]
		entry.Members, entry.Places[failure.Bundle] = append(entry.Members, failure.Bundle), failure.Clusters
	}
	for i := range entries {
		entry := &entries[i]
		if entry.Subject = view.Count(len(entry.Members), "bundle"); len(entry.Members) == 1 {
			entry.Subject, entry.Members = "bundle "+entry.Members[0], nil
		}
	}
	return entries
}

func (b bundleBlock) entry(clusters []string) webpage.Entry {
	remark, fields := b.details()
	entry := changeEntry(b.Action, b.Notes, fields)
	entry.Subject, entry.Remark = b.subject(), strings.TrimLeft(remark, ",: ")
	return placed(entry, b.shared, append([]string{b.Bundle}, b.shared...), clusters)
}

func (p block) entry(clusters []string) webpage.Entry {
	entry := changeEntry(p.Action, p.Notes, p.Fields)
	entry.Subject, entry.Remark = p.subject(), strings.TrimLeft(p.remark(), ",: ")
	return placed(entry, p.shared, append([]string{p.Bundle}, p.bundles...), clusters)
}

func changeEntry(action filters.Action, notes []Note, fields []fielddiff.Field) webpage.Entry {
	tones := map[filters.Action]webpage.Tone{filters.Added: webpage.Added, filters.Removed: webpage.Removed}
	entry := webpage.Entry{Tone: cmp.Or(tones[action], webpage.Changed), Label: string(action)}
	for _, note := range (Change{Notes: notes}).calmNotes() {
		entry.Text = append(entry.Text, note.Text)
	}
	for _, field := range fields {
		entry.Fields = append(entry.Fields, field.SideBySide())
	}
	return entry
}

// placed gives an entry its bundles and clusters, and the names that its subject has no room for.
func placed(entry webpage.Entry, members, bundles, clusters []string) webpage.Entry {
	entry.Members, entry.Places = members, map[string][]string{}
	for _, bundle := range bundles {
		entry.Places[bundle] = clusters
	}
	return entry
}
