package chart

import (
	"fmt"
	"path"
	"slices"

	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/strata-krm/strata/internal/build/values"
)

// Merged returns the values that the templates get: the user's over the defaults of the charts that are switched on.
func (c Chart) Merged(given map[string]any) (map[string]any, error) {
	enabled := copyOf(c.Chart)
	if err := chartutil.ProcessDependencies(enabled, given); err != nil {
		return nil, c.forUser(err, given)
	}
	merged, err := commonutil.CoalesceValues(enabled, given)
	return merged, c.forUser(err, given)
}

// Defaults is the values.yaml of a chart or of one of its dependencies. It may have no text.
type Defaults struct {
	File
	// Under has the keys that lead to the dependency's values.
	Under []string
}

// Defaults lists the defaults in rising order, so each chart's come after those of its dependencies.
func (c Chart) Defaults() []Defaults {
	all := defaultsBelow(c.Chart, "", nil)
	if c.parts.defaults != nil {
		all = all[:len(all)-1]
	}
	for _, file := range c.parts.defaults {
		all = append(all, Defaults{File: file})
	}
	return all
}

// File returns one of the chart's files.
func (c Chart) File(name string) (_ File, exists bool) {
	for _, file := range c.Raw {
		if file.Name == name {
			return File{Path: name, Text: file.Data}, true
		}
	}
	return File{}, false
}

// ReplaceDefaults merges files in place of the chart's values.yaml, unless they hold no value. Call it before a render.
func (c Chart) ReplaceDefaults(files []File) error {
	merged := map[string]any{}
	for _, file := range files {
		documents, _, err := file.Documents(c.parts.budget.Fresh())
		if err != nil {
			return fmt.Errorf("%s: %w", file.Path, err)
		}
		for _, document := range documents {
			merged = values.Merge(merged, values.Decode(document))
		}
	}
	if len(merged) > 0 {
		c.Values, c.parts.defaults = merged, files
	}
	return nil
}

func defaultsBelow(c *helmchart.Chart, dir string, under []string) []Defaults {
	var all []Defaults
	for _, sub := range subchartsOf(c) {
		all = append(all, defaultsBelow(sub.chart, path.Join(dir, "charts", sub.chart.Name()),
			append(slices.Clip(under), sub.key))...)
	}
	own := Defaults{File{Path: path.Join(dir, chartutil.ValuesfileName)}, under}
	for _, file := range c.Raw {
		if file.Name == chartutil.ValuesfileName {
			own.Text = file.Data
		}
	}
	return append(all, own)
}
