package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// remarks are what standard error has, for a reader who sees only a comment or a JSON file.
type remarks struct {
	Warnings []finding.Finding `json:"warnings,omitempty"`
	Errors   []string          `json:"errors,omitempty"`
}

func (r remarks) Print(page *view.Page) {
	if !page.WithFaults {
		return
	}
	if len(r.Errors) > 0 {
		page.Heading("The run fails")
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
