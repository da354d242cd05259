package chart

import (
	"path"
	"slices"

	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// Merged returns the values that the templates get: the user's over the defaults of the charts that are switched on.
func (c Chart) Merged(values map[string]any) (map[string]any, error) {
	enabled := copyOf(c.Chart)
	if err := chartutil.ProcessDependencies(enabled, values); err != nil {
		return nil, c.forUser(err, values)
	}
	merged, err := commonutil.CoalesceValues(enabled, values)
	return merged, c.forUser(err, values)
}

// Defaults is the values.yaml of a chart or of one of its dependencies. It may have no text.
type Defaults struct {
	File
	// Under has the keys that lead to the dependency's values.
	Under []string
}

// Defaults lists the defaults in rising order, so each chart's come after those of its dependencies.
func (c Chart) Defaults() []Defaults { return defaultsBelow(c.Chart, "", nil) }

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
