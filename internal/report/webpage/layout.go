package webpage

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/report/view"
)

const (
	// maxAlike is how many entries of one code or label stay in sight when a section folds the others away.
	maxAlike = 5
	// An entry starts open if it has at most maxOpenEntry lines, until the page has maxOpenLines open ones.
	maxOpenEntry, maxOpenLines = 60, 1500
)

// layout is what the template reads.
type layout struct {
	Command, Summary string
	*estate
	Attention *section
	Grid      grid
	Sections  []*section
	Appendix  []view.Block
	// Labels and Codes count the entries, the most urgent first.
	Labels, Codes []label

	entries   []*entry
	openLines int
}

type section struct {
	Title string
	// Names are the clusters that Title counts.
	Names []string
	Count int
	// More are the entries that are folded away after Entries.
	Entries, More []*entry
	MoreLabels    []label
}

type entry struct {
	Entry
	ID int
	// Link is the ID of the change that an urgent entry is about, or 0.
	Link              int
	Bundles, Audience naming
	Changes           []field
	Open              bool

	places  []place
	offGrid bool
	all     int // the set of all its clusters
}

type label struct {
	Tone  Tone
	Name  string
	Count int
}

func layOut(p Page) *layout {
	l := &layout{Command: p.Command, Summary: p.Summary, estate: estateOf(p), Appendix: p.Appendix.Blocks()}
	if len(p.Attention.Entries) > 0 {
		l.Attention = l.addSection(p.Attention)
	}
	urgent := len(l.entries)
	for _, s := range p.Sections {
		if len(s.Entries) > 0 {
			l.Sections = append(l.Sections, l.addSection(s))
		}
	}
	l.link(l.entries[:urgent], l.entries[urgent:])
	l.Grid, l.Labels = gridOf(l.estate, p.Deployed, l.entries), countBy(l.entries, labelOf)
	l.Codes = countBy(l.entries, func(e *entry) string { return e.Code })
	return l
}

func (l *layout) addSection(from Section) *section {
	s := &section{Title: from.Title, Count: len(from.Entries)}
	if from.Clusters != nil {
		if clusters := l.audienceOf(l.setOf(from.Clusters)); clusters.Brief != "" {
			s.Title, s.Names = s.Title+" on "+clusters.Brief, clusters.Names
		}
	}
	for _, given := range from.Entries {
		e := &entry{Entry: given, ID: len(l.entries) + 1, offGrid: from.OffGrid}
		e.places, e.all = l.placesOf(given)
		if bundles := l.bundlesOf(given, e.places); !strings.HasSuffix(" "+e.Subject, " "+bundles.Brief) {
			e.Bundles = bundles
		}
		if from.Clusters == nil {
			e.Audience = l.audienceOf(e.all)
		}
		lines := 0
		for _, f := range given.Fields {
			laid := fieldOf(f)
			e.Changes, lines = append(e.Changes, laid), lines+laid.lines
		}
		if e.Open = lines > 0 && lines <= maxOpenEntry && l.openLines < maxOpenLines; e.Open {
			l.openLines += lines
		}
		s.Entries, l.entries = append(s.Entries, e), append(l.entries, e)
	}
	if from.Clusters == nil && len(s.Entries) > 2*maxAlike {
		s.foldAway()
	}
	return s
}

// foldAway keeps a few entries of each code or label in sight, so that many of one kind do not bury another.
func (s *section) foldAway() {
	all, seen := s.Entries, map[string]int{}
	s.Entries = nil
	for _, e := range all {
		if seen[kindOf(e)]++; seen[kindOf(e)] <= maxAlike {
			s.Entries = append(s.Entries, e)
		} else {
			s.More = append(s.More, e)
		}
	}
	s.MoreLabels = countBy(s.More, kindOf)
}

func kindOf(e *entry) string { return cmp.Or(e.Code, e.Label) }

// link points each urgent entry at the last change of its subject on its first cluster, which is the most its own.
func (l *layout) link(urgent, others []*entry) {
	changes := map[string][]*entry{}
	for _, e := range others {
		for _, subject := range append([]string{e.Subject}, e.Members...) {
			if len(e.Changes) > 0 {
				changes[subject] = append(changes[subject], e)
			}
		}
	}
	for _, e := range urgent {
		for _, change := range changes[e.Subject] {
			if clusters := l.sets[e.all]; len(clusters) > 0 && l.has(change.all, clusters[0]) {
				e.Link = change.ID
			}
		}
	}
}

func labelOf(e *entry) string { return e.Label }

// countBy counts the entries that have each name, but for the empty one.
func countBy(entries []*entry, nameOf func(*entry) string) (labels []label) {
	for _, e := range entries {
		if nameOf(e) == "" {
			continue
		}
		at := slices.IndexFunc(labels, func(l label) bool { return l.Name == nameOf(e) })
		if at < 0 {
			at, labels = len(labels), append(labels, label{Tone: e.Tone, Name: nameOf(e)})
		}
		labels[at].Count++
	}
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.Tone, b.Tone) })
	return labels
}

// HasBody reports whether there is more to an entry than what is always shown.
func (e *entry) HasBody() bool {
	return len(e.Changes)+len(e.Causes)+len(e.Members)+len(e.Bundles.Names)+len(e.Audience.Names) > 0 || e.Remedy != ""
}

// At returns the entry's places for the script, such as "0:2 3:2".
func (e *entry) At() string {
	texts := make([]string, len(e.places))
	for i, p := range e.places {
		texts[i] = fmt.Sprintf("%d:%d", p.bundle, p.set)
	}
	return strings.Join(texts, " ")
}

var markdownLink = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)

// RemedyParts returns the remedy as plain text and code in turn. Its links lead into the manual, which the page lacks.
func (e *entry) RemedyParts() (parts []span) {
	for i, text := range strings.Split(markdownLink.ReplaceAllString(e.Remedy, "$1"), "`") {
		parts = append(parts, span{text, i%2 == 1})
	}
	return parts
}
