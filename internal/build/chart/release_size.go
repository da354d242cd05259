package chart

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/strata-krm/strata/internal/sys/gzipped"
)

// Stored is the bulk of what Helm keeps of a release, in one Secret.
type Stored struct {
	// Chart is kept with its templates and files, and without its subcharts.
	Chart    *helmchart.Chart `json:"chart"`
	Values   map[string]any   `json:"config"`
	Manifest string           `json:"manifest"`
}

// Wrapping returns the chart in which a deployer stores the text of plain manifests.
func Wrapping(text []byte) Chart {
	return Chart{Chart: &helmchart.Chart{Files: []*common.File{{Data: text}}}}
}

// FileBytes returns the size of the templates and files that are stored with the chart, and of its schema.
func (c Chart) FileBytes() int {
	total := len(c.Schema)
	for _, file := range slices.Concat(c.Templates, c.Files) {
		total += len(file.Data)
	}
	return total
}

// Without returns the chart less the files that an Ignorer, which may be nil, leaves out.
func (c Chart) Without(ignores func(name string, isDir bool) bool) Chart {
	if ignores != nil {
		kept := *c.Chart
		kept.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f *common.File) bool {
			return ignores(f.Name, false)
		})
		c.Chart = &kept
	}
	return c
}

// Size returns the length of the Secret's value, which is compressed JSON in base64.
// A size below limit may be only an upper bound.
func (s Stored) Size(limit int) (int, error) {
	text, err := json.Marshal(s)
	sizeWith := func(effort gzipped.Effort) int {
		return base64.StdEncoding.EncodedLen(int(gzipped.Size(bytes.NewReader(text), effort)))
	}
	if size := sizeWith(gzipped.Quick); size < limit {
		return size, err
	}
	return sizeWith(gzipped.Thorough), err
}
