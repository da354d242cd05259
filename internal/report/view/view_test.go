package view_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestUsersTextStaysText(t *testing.T) {
	page := &view.Page{}
	page.Heading("On %s", "`@team` <b>")
	page.Line(1, view.Added, "```\n# title \x1b[2J\u202e")
	testkit.Same(t, page.Markdown(), "**On `` `@team` <b> ``**\n\n````diff\n+ ```\\n# title \\x1b[2J\\u202e\n````\n")
	testkit.Same(t, page.Text(false), "On `@team` <b>\n  + ```\\n# title \\x1b[2J\\u202e\n")
	testkit.Same(t, page.Text(true), "\x1b[1mOn `@team` <b>\x1b[0m\n  \x1b[32m+ ```\\n# title \\x1b[2J\\u202e\x1b[0m\n")
}

func TestJSONKeepsTextAndPrintsNoControlCharacter(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		encoded, err := view.JSON(text)
		var decoded string
		if err != nil || json.Unmarshal([]byte(encoded), &decoded) != nil || decoded != text {
			t.Fatalf("%q is written as %s: %v", text, encoded, err)
		}
		if strings.ContainsFunc(strings.TrimSuffix(encoded, "\n"), unicode.IsControl) {
			t.Fatalf("%q has a control character", encoded)
		}
	})
}

func TestOneLargeChangeLeavesRoomForTheNext(t *testing.T) {
	long := strings.Repeat("é", 70_000)
	for want, add := range map[string]func(*view.Page){
		"new-host": func(page *view.Page) {
			page.Line(2, view.Removed, long+" old-host "+long)
			page.Line(2, view.Added, long+" new-host "+long)
		},
		"9800 more lines": func(page *view.Page) { page.Lines(2, view.Added, strings.Repeat("a line of a file\n", 10_000)) },
	} {
		page := &view.Page{}
		page.Line(1, view.Changed, "ConfigMap/large")
		add(page)
		page.Line(1, view.Changed, "Deployment/next")
		if text := page.Markdown(); len(text) > 65_536 || !strings.Contains(text, want) ||
			!strings.Contains(text, "Deployment/next") {
			t.Errorf("%q or the next change is missing from %.2000s", want, text)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	page := &view.Page{}
	for range 10_000 {
		page.Line(1, view.Added, "a line of some length")
	}
	text := page.Markdown()
	if len(text) > 65_536 || strings.Count(text, "```") != 2 || !strings.Contains(text, "cut short") {
		t.Errorf("%d bytes, which end in %q", len(text), text[len(text)-200:])
	}
}
