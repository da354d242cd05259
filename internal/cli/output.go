package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/internal/view"
)

// report is what explain or diff found. Its fields are the shape of its JSON.
type report interface{ Print(*view.Page) }

// format is the value of -o.
type format string

const (
	textFormat     format = "text"
	jsonFormat     format = "json"
	markdownFormat format = "markdown"
)

func formats() []string {
	return []string{string(textFormat), string(jsonFormat), string(markdownFormat)}
}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "FORMAT" }

func (f *format) Set(name string) error {
	if !slices.Contains(formats(), name) {
		return usageErrorf("the formats are %s", strings.Join(formats(), ", "))
	}
	*f = format(name)
	return nil
}

// outputFlags are the flags of the commands that print a report.
type outputFlags struct {
	format      format
	showSecrets bool
}

func (f *outputFlags) register(command *cobra.Command) {
	f.format = textFormat
	command.Flags().VarP(&f.format, "output", "o", "text, json, or markdown for a pull-request comment")
	command.Flags().BoolVar(&f.showSecrets, "show-secrets", false, "show the values of Secrets")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats(), cobra.ShellCompDirectiveNoFileComp)))
}

func (f *outputFlags) print(stdout io.Writer, r report) error {
	text, err := f.format.of(r, isTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
	if err == nil {
		_, err = io.WriteString(stdout, text)
	}
	return err
}

func (f format) of(r report, colour bool) (string, error) {
	if f == jsonFormat {
		return view.JSON(r)
	}
	page := &view.Page{WithFaults: f == markdownFormat}
	if r.Print(page); f == markdownFormat {
		return page.Markdown(), nil
	}
	return page.Text(colour), nil
}
