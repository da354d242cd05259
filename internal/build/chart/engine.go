package chart

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"
	_ "unsafe" // for go:linkname

	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// Helm's engine can be neither stopped nor counted, and parses every template for each render.
// So Strata runs the templates itself, with Helm's own functions and contexts. A test holds the two equal.

// helmFunctions returns toYaml, sprig's functions and the rest, which Helm does not export.
//
//go:linkname helmFunctions helm.sh/helm/v4/pkg/engine.funcMap
func helmFunctions() template.FuncMap

var helmLanguage = sync.OnceValue(func() *sandbox.Language {
	return sandbox.NewLanguage(helmFunctions(), "", "", "zero")
})

// templateFile is a template under its full name, which an alias changes: shop/charts/db/templates/app.yaml.
type templateFile struct {
	name string
	file *common.File
}

// scopedTemplate is a template with the chart that it belongs to.
type scopedTemplate struct {
	templateFile
	chart *helmchart.Chart
}

func (t templateFile) isPartial() bool { return strings.HasPrefix(path.Base(t.name), "_") }

// ownTemplates lists the templates of a chart without those of its dependencies.
func ownTemplates(c *helmchart.Chart) []scopedTemplate {
	var found []scopedTemplate
	for _, file := range c.Templates {
		t := scopedTemplate{templateFile{path.Join(c.ChartFullPath(), file.Name), file}, c}
		if t.isPartial() || !strings.EqualFold(c.Metadata.Type, "library") {
			found = append(found, t)
		}
	}
	return found
}

func allTemplates(c *helmchart.Chart) []scopedTemplate {
	var found []scopedTemplate
	for _, dependency := range c.Dependencies() {
		found = append(found, allTemplates(dependency)...)
	}
	return append(found, ownTemplates(c)...)
}

// inHelmOrder sorts templates as Helm does, which decides among definitions of one name: the last wins.
func inHelmOrder(templates []scopedTemplate) []scopedTemplate {
	byName := map[string]scopedTemplate{}
	for _, t := range templates {
		byName[t.name] = t
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b scopedTemplate) int {
		return cmp.Or(cmp.Compare(strings.Count(b.name, "/"), strings.Count(a.name, "/")), cmp.Compare(b.name, a.name))
	})
}

func (p *parts) parseAll(templates []scopedTemplate) []*source {
	sources := make([]*source, len(templates))
	parallel.Each(len(templates), func(i int) {
		t := templates[i].templateFile
		sources[i] = p.templates.Get(t, func() *source { return parseSource(t.name, string(t.file.Data)) })
	})
	return sources
}

// contextsOf returns the `$` of each chart, as Helm's engine makes it.
func contextsOf(root *helmchart.Chart, values common.Values) (map[*helmchart.Chart]map[string]any, error) {
	contexts := map[*helmchart.Chart]map[string]any{}
	var keep func(*helmchart.Chart, map[string]any) string
	keep = func(c *helmchart.Chart, top map[string]any) string {
		contexts[c] = top
		for _, dependency := range c.Dependencies() {
			keep(dependency, top["Subcharts"].(map[string]any)[dependency.Name()].(map[string]any))
		}
		return ""
	}
	probe := copyOf(root)
	dropTemplates(probe)
	probe.Templates = []*common.File{{Name: "templates/probe", Data: []byte("{{ keep . }}")}}
	functions := template.FuncMap{"keep": func(top map[string]any) string { return keep(root, top) }}
	_, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), probe, values)
	return contexts, err
}

func dropTemplates(c *helmchart.Chart) {
	c.Templates = nil
	for _, dependency := range c.Dependencies() {
		dropTemplates(dependency)
	}
}
