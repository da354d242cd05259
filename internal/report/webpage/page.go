// Package webpage writes a report as one HTML file that asks for nothing else. The file can be read without
// scripts and by keyboard. Whatever a report holds stays text.
package webpage

import (
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/strata-krm/strata/internal/report/view"
)

// Page is a report, laid out for a browser.
type Page struct {
	// Command and Summary are its title.
	Command, Summary string
	// Deployed has the bundles that each cluster gets. A run without clusters has one that is named "".
	Deployed map[string][]string
	// DisplayNames has what to call a cluster, if not by its name.
	DisplayNames map[string]string
	// RealBundles has, for each bundle that is reached through a link, where it lies. Those of one place share a row.
	RealBundles map[string]string
	// Attention comes first, then the grid of clusters and bundles, and then Sections.
	Attention Section
	Sections  []Section
	// Appendix has what is shown last, as the text report words it.
	Appendix view.Page
}

// Section is a list of entries.
type Section struct {
	Title string
	// Clusters, if they are set, get every entry, and end the title. Without them, a long list shows
	// a few entries of each kind, and has the others one click away.
	Clusters []string
	// OffGrid keeps the entries out of the grid, where they would hide what is new.
	OffGrid bool
	Entries []Entry
}

// Entry is one finding, note or change.
type Entry struct {
	Tone Tone
	// Label says in a word or two what it is, such as "refused". A reader can filter by it.
	Label string
	// Code is that of a finding. A reader can filter by it too.
	Code string
	// Subject is what it is about, and Remark a few words after that.
	Subject, Remark string
	// Members are all that it is about, if Subject only counts or samples them.
	Members []string
	// Text and Details, which name the file and the like, are always shown. Causes are shown once it is opened.
	Text, Details, Causes []string
	// Places has the clusters that it is for, by bundle. What is no bundle's stands under "".
	Places map[string][]string
	// Remedy is Markdown, of which code spans and the text of links count.
	Remedy string
	Fields []Field
}

// Tone gives an entry its colour and its sign.
type Tone int

// The tones, the most urgent first.
const (
	Error Tone = iota
	Warning
	Restart
	Removed
	Changed
	Added
	Note
	tones
)

// String returns the tone's name in the legend, which is also its class in the style sheet.
func (t Tone) String() string {
	return [tones]string{"error", "warning", "restart", "removed", "changed", "added", "note"}[t]
}

// Sign tells the tones apart for a reader who does not see colours.
func (t Tone) Sign() string { return [tones]string{"×", "!", "↻", "−", "~", "+", "i"}[t] }

// Field is a changed field.
type Field struct {
	Path  string
	Hunks []Hunk
}

// Hunk is lines that stand side by side, below some that are unchanged or say the change in words.
type Hunk struct {
	Context, Old, New []string
}

var (
	//go:embed page.html.tmpl
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// HTML returns the file.
func (p Page) HTML() (string, error) {
	// A browser reads CRLF as LF, so the hashes would not match in a build from such a checkout.
	style, script := strings.ReplaceAll(style, "\r", ""), strings.ReplaceAll(script, "\r", "")
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"text":   view.Escape,
		"count":  view.Count,
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		"policy": func() string {
			return "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; " +
				"style-src " + hashSource(style) + "; script-src " + hashSource(script)
		},
	}).Parse(markup)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, layOut(p))
	return out.String(), err
}

// hashSource lets a Content-Security-Policy allow one inline text and no other.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
