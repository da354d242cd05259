package chart

import (
	"fmt"
	"path"
	"reflect"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/strata-krm/strata/internal/edit/sandbox"
)

// Go prints this for a missing value, and Helm takes it out.
const noValue = "<no value>"

// execution is one run of a chart's templates.
type execution struct {
	run     *sandbox.Run
	cluster Cluster
	reads   *Reads
	warn    func(string)
	// texts has what tpl has parsed, since charts pass it the same text many times.
	texts map[string]*source
}

func newExecution(cluster Cluster, reads *Reads, warn func(string)) *execution {
	e := &execution{cluster: cluster, reads: reads, warn: warn, texts: map[string]*source{}}
	e.run = helmLanguage().NewRun(template.FuncMap{
		"include":    func(name string, data any) (string, error) { return e.run.Include(name, data) },
		"tpl":        e.tpl,
		"required":   required,
		"fail":       func(cause string) (string, error) { return "", refusal(cause) },
		noteFunction: reads.note,
		"lookup":     e.lookup,
		"getHostByName": func(string) string {
			warn("the chart calls getHostByName, which gives nothing offline; a real install may ask DNS")
			return ""
		},
	})
	e.run.Calls = func(name string) { reads.random = reads.random || isRandom(name) }
	e.run.Sees = func(value reflect.Value) {
		reads.wholeList = reads.wholeList || value.Type() == reflect.TypeFor[common.Capabilities]()
	}
	return e
}

// refusal is a chart's own error, from fail or required.
type refusal string

func (r refusal) Error() string { return string(r) }

func required(cause string, value any) (any, error) {
	if value == nil || value == "" {
		return nil, refusal(cause)
	}
	return value, nil
}

func (e *execution) tpl(text string, data any) (string, error) {
	parsed := e.texts[text]
	if parsed == nil {
		if err := e.run.Read(text); err != nil {
			return "", err
		}
		if parsed = parseSource("gotpl", text); parsed.err != nil {
			return "", fmt.Errorf("cannot parse template: %w", parsed.err)
		}
		e.texts[text] = parsed
		e.reads.add(parsed)
	}
	result, err := e.run.Execute(parsed.Text, data)
	return strings.ReplaceAll(result, noValue, ""), err
}

// execute returns the output of each template, by its full name.
func (e *execution) execute(
	templates []scopedTemplate, sources []*source, contexts map[*helmchart.Chart]map[string]any,
) (map[string]string, error) {
	for i, parsed := range sources {
		if parsed.err != nil {
			return nil, &templateError{templates[i].name, parsed.err}
		}
		e.run.Define(parsed.Text)
		e.reads.add(parsed)
	}
	rendered := map[string]string{}
	for _, t := range templates {
		if t.isPartial() {
			continue
		}
		top := common.Values(contexts[t.chart])
		top["Template"] = common.Values{"Name": t.name, "BasePath": path.Join(t.chart.ChartFullPath(), "templates")}
		text, err := e.run.Include(t.name, top)
		if err != nil {
			return nil, &templateError{t.name, err}
		}
		rendered[t.name] = strings.ReplaceAll(text, noValue, "")
	}
	return rendered, nil
}
