package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/report/webpage"
)

// report is what a command found. Its fields are the shape of its JSON.
type report interface{ Print(*view.Page) }

// webReport is the report of a command that has -o html.
type webReport interface{ WebPage() webpage.Page }

// format is the value of -o.
type format string

const (
	textFormat     format = "text"
	jsonFormat     format = "json"
	markdownFormat format = "markdown"
	sarifFormat    format = "sarif"
	htmlFormat     format = "html"
)

// register adds -o to a command that has the formats of every report, and more.
func (f *format) register(command *cobra.Command, usage string, more ...format) {
	*f = textFormat
	flag := formatFlag{chosen: f}
	for _, known := range append([]format{textFormat, jsonFormat, markdownFormat}, more...) {
		flag.names = append(flag.names, string(known))
	}
	command.Flags().VarP(flag, "output", "o", usage)
	complete := cobra.FixedCompletions(flag.names, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(command.RegisterFlagCompletionFunc("output", complete))
}

type formatFlag struct {
	chosen *format
	names  []string
}

func (f formatFlag) String() string { return string(*f.chosen) }
func (f formatFlag) Type() string   { return "FORMAT" }

func (f formatFlag) Set(name string) error {
	if !slices.Contains(f.names, name) {
		return usageErrorf("the formats are %s", strings.Join(f.names, ", "))
	}
	*f.chosen = format(name)
	return nil
}

// outputFlags are the flags of the commands whose reports show resources' values.
type outputFlags struct {
	format      format
	showSecrets bool
}

func (f *outputFlags) register(command *cobra.Command, usage string, more ...format) {
	f.format.register(command, usage, more...)
	command.Flags().BoolVar(&f.showSecrets, "show-secrets", false, "show the values of Secrets")
}

func (f *outputFlags) print(stdout io.Writer, r report) error { return f.format.print(stdout, r) }

func (f format) print(stdout io.Writer, r report) error {
	text, err := f.of(r, isTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
	if err == nil {
		_, err = io.WriteString(stdout, text)
	}
	return err
}

func (f format) of(r report, colour bool) (string, error) {
	if f == jsonFormat {
		return view.JSON(r)
	}
	if web, hasPage := r.(webReport); hasPage && f == htmlFormat {
		return web.WebPage().HTML()
	}
	page := &view.Page{WithFaults: f == markdownFormat}
	if r.Print(page); f == markdownFormat {
		return page.Markdown(), nil
	}
	return page.Text(colour), nil
}
