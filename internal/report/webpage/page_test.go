package webpage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

// drawn returns a table with a sign and a count in each cell that has entries, a dot in the others, and _ for no bundle.
func drawn(t table) string {
	var text strings.Builder
	for _, c := range t.Columns {
		fmt.Fprintf(&text, " %s+%d", c.Name, c.Others)
	}
	for _, r := range t.Rows {
		text.WriteString("\n" + r.Name)
		for _, c := range r.Cells {
			switch {
			case c.Count > 0:
				fmt.Fprintf(&text, " %s%d", c.Tone.Sign(), c.Count)
			case c.Deployed:
				text.WriteString(" .")
			default:
				text.WriteString(" _")
			}
		}
	}
	return text.String()
}

type places = map[string][]string

func TestTheGridHasARowForWhatAReaderTakesForOneBundle(t *testing.T) {
	l := layOut(Page{
		Deployed:     places{"ns/east": {"web/east", "east/db", "only/east"}, "ns/west": {"web/west", "west/db"}},
		DisplayNames: map[string]string{"ns/west": "a-west"},
		RealBundles:  map[string]string{"east/db": "lib/db", "west/db": "lib/db"},
		Sections: []Section{{Entries: []Entry{
			{Tone: Changed, Places: places{"web/east": {"ns/east"}, "web/west": {"ns/west"}}},
			{Tone: Changed, Places: places{"web/west": {"ns/west"}}},
			{Tone: Error, Places: places{"web/east": {"ns/east"}}},
			{Tone: Warning, Places: places{"west/db": {"ns/west"}, "": {"ns/east"}}},
		}}, {OffGrid: true, Entries: []Entry{{Tone: Note, Places: places{"only/east": {"ns/east"}}}}}},
	})
	testkit.Same(t, drawn(l.Grid.Table), " a-west+0 ns/east+0\nweb/* ~2 ×1\nlib/db !1 .\nonly/east _ .")
}

func TestManyClustersShareColumnsAndTheUrgentOnesStay(t *testing.T) {
	page := Page{Deployed: places{}}
	for i := range 1000 {
		page.Deployed[fmt.Sprintf("c%03d", i)] = []string{"web"}
	}
	page.Attention.Entries = []Entry{{Tone: Error, Places: places{"web": {"c999"}}}}
	testkit.Same(t, drawn(layOut(page).Grid.Table), " c000+998 c999+0\nweb . ×1")

	own := Section{}
	for cluster := range page.Deployed {
		own.Entries = append(own.Entries, Entry{Tone: Changed, Places: places{"web": {cluster}}})
	}
	page.Sections = []Section{own}
	grid := layOut(page).Grid
	testkit.Same(t, fmt.Sprint(len(grid.Table.Columns), grid.MoreClusters, grid.Table.Columns[59]), "60 940 {c999 999 0}")
}

func TestManyOfOneKindDoNotBuryAnother(t *testing.T) {
	var urgent Section
	for i := range 30 {
		urgent.Entries = append(urgent.Entries, Entry{Label: "error", Code: fmt.Sprint("code-", i/29)})
	}
	s := layOut(Page{Attention: urgent}).Attention
	testkit.Same(t, fmt.Sprint(len(s.Entries), s.Entries[5].Code, s.MoreLabels), "6code-1[{error code-0 24}]")
}

func TestSidesMarkTheWordsThatDiffer(t *testing.T) {
	f := fieldOf(Field{Hunks: []Hunk{{Old: []string{"web:1.0 a", "x"}, New: []string{"web:1.12 a", "y", "\x1b", "z"}}}})
	testkit.Same(t, fmt.Sprint(f.Rows), "[{ [{web:1. false} {0 true} { a false}] [{web:1. false} {12 true} { a false}]} "+
		"{ [{ false} {x false} { false}] [{ false} {y false} { false}]} { [] [{\\x1b\nz false}]}]")
}

func TestEveryTextIsEscaped(t *testing.T) {
	const text = "\"><x>\u202e"
	texts := []string{text}
	page := Page{Summary: text, Deployed: places{text: {text, "b"}, "a": {text}}}
	page.Attention = Section{Title: text, Entries: []Entry{{
		Label: "error", Subject: text, Remark: text, Members: texts, Text: texts, Details: texts, Causes: texts,
		Places: places{text: texts}, Fields: []Field{{text, []Hunk{{texts, texts, []string{"a", text}}}}},
	}}}
	page.Appendix.Heading("%s", text)
	page.Appendix.Lines(1, 0, text)
	html, err := page.HTML()
	if err != nil || strings.Contains(html, "<x>") || strings.Contains(html, "\u202e") || !strings.Contains(html, `&lt;x&gt;\u202e`) {
		t.Fatalf("%v\n%s", err, html)
	}
}
