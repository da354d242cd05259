package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/report/webpage"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// remarks are what standard error has, for a reader who sees only a comment or a JSON file.
type remarks struct {
	Warnings []finding.Finding `json:"warnings,omitempty"`
	Errors   []string          `json:"errors,omitempty"`
}

const runFails = "The run fails"

func (r remarks) Print(page *view.Page) {
	if !page.WithFaults {
		return
	}
	if len(r.Errors) > 0 {
		page.Heading(runFails)
	}
	for _, text := range r.Errors {
		page.Line(1, view.Alert, text)
	}
	if len(r.Warnings) > 0 {
		page.Heading(view.Count(len(r.Warnings), "warning"))
	}
	for _, warning := range r.Warnings {
		page.Line(1, view.Alert, warning.Error())
	}
}

// WebPage is the page of a run that has no report.
func (r remarks) WebPage() webpage.Page {
	page := webpage.Page{Command: "strata", Summary: runFails, Attention: webpage.Section{Title: "Errors"}}
	for _, text := range r.Errors {
		page.Attention.Entries = append(page.Attention.Entries,
			webpage.Entry{Tone: webpage.Error, Label: "fails", Text: []string{text}})
	}
	return page
}

// printFailure says why a command has no report, and returns err.
func (f *outputFlags) printFailure(stdout io.Writer, err error) error {
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		return err
	}
	return errors.Join(err, f.print(stdout, remarks{Errors: fielddiff.Messages(err)}))
}

// remarked is a report with remarks, which come first on a page, and in JSON add their keys to its own.
type remarked struct {
	report  report
	remarks remarks
}

func (r remarked) Print(page *view.Page) {
	r.remarks.Print(page)
	r.report.Print(page)
}

func (r remarked) MarshalJSON() ([]byte, error) {
	own, err := view.JSON(r.report)
	if err != nil || len(r.remarks.Warnings)+len(r.remarks.Errors) == 0 {
		return []byte(own), err
	}
	more, err := view.JSON(r.remarks)
	return []byte(strings.TrimSuffix(own, "}\n") + "," + strings.TrimPrefix(more, "{")), err
}
