package check

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/report/webpage"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// WebPage lays the report out for a browser. What fails the check comes first.
func (r Report) WebPage() webpage.Page {
	page := webpage.Page{
		Command: "strata check", Summary: r.summaryWithAccepted(), Deployed: r.Deployed, DisplayNames: r.DisplayNames,
		RealBundles: r.RealBundles, Attention: webpage.Section{Title: "Fails the check"},
	}
	warnings := webpage.Section{Title: "Warnings"}
	for _, entry := range EntriesOf(r.Findings) {
		if entry.Tone == webpage.Error || r.Strict {
			page.Attention.Entries = append(page.Attention.Entries, entry)
		} else {
			warnings.Entries = append(warnings.Entries, entry)
		}
	}
	page.Sections = []webpage.Section{warnings}
	r.printAppendix(&page.Appendix)
	return page
}

// EntriesOf returns findings for a web page: the errors first, and those of one code together.
func EntriesOf(findings []finding.Folded) []webpage.Entry {
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b finding.Folded) int {
		return cmp.Or(cmp.Compare(toneOf(a), toneOf(b)), cmp.Compare(a.Code, b.Code))
	})
	registry, entries := rules.All(), make([]webpage.Entry, len(findings))
	for i, found := range findings {
		entry := webpage.Entry{
			Tone: toneOf(found), Label: string(found.Severity), Code: found.Code, Subject: found.Resource.String(),
			Text: []string{found.Counted().Text}, Places: found.Places, Remedy: registry.Lookup(found.Code).Remedy,
			Details: slices.DeleteFunc([]string{found.Source.String(), found.Field}, isEmpty),
		}
		if len(found.Others) > 0 {
			for _, id := range append([]finding.ID{found.Resource}, found.Others...) {
				entry.Members = append(entry.Members, id.String())
			}
		}
		entries[i] = entry
	}
	return entries
}

func isEmpty(text string) bool { return text == "" }

func toneOf(found finding.Folded) webpage.Tone {
	switch found.Severity {
	case finding.Error:
		return webpage.Error
	case finding.Note:
		return webpage.Note
	default:
		return webpage.Warning
	}
}
