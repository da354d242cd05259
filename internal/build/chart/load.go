// Package chart loads and renders Helm charts in memory, with no network and no cluster.
package chart

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/sys/memo"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Chart is a chart with its dependencies. Any number of renders may share it, and what they parse of it.
type Chart struct {
	*helmchart.Chart
	// Downloaded is the size of the archives that it took.
	Downloaded int

	parts *parts
}

// parts has what is the same for every render, each made when it is first needed.
type parts struct {
	budget    *yamlio.Budget
	templates memo.Table[templateFile, *source]
	schemas   memo.Table[*common.File, valuesSchema]
	crds      memo.Table[*common.File, documents]
	rendered  atomic.Bool
	// defaults stand for its values.yaml, if they are not nil.
	defaults []File
}

// Loader finds charts and their dependencies.
type Loader struct {
	// Dir returns the files of a directory of the repository, by their paths inside it.
	Dir func(dir string) (map[string][]byte, error)
	// Archives holds the remote charts.
	Archives remotecache.Archives
	// VendoredOnly refuses a dependency that is not in the chart's charts/ directory.
	VendoredOnly bool
	// Budget has the limits for each file of crds/. It may be nil.
	Budget *yamlio.Budget
}

type loading struct {
	Loader
	charts, downloaded int
}

// Local loads the chart in a directory of the repository.
func (l Loader) Local(dir string) (Chart, error) {
	state := loading{Loader: l}
	loaded, err := state.local(dir, nil)
	return state.chart(loaded), err
}

// Remote loads a chart from the archives.
func (l Loader) Remote(ref remotecache.Reference) (Chart, error) {
	state := loading{Loader: l}
	loaded, err := state.remote(ref)
	return state.chart(loaded), err
}

// Archive loads a packaged chart.
func (l Loader) Archive(data []byte) (Chart, error) {
	state := loading{Loader: l}
	loaded, err := state.archive(data)
	return state.chart(loaded), err
}

// OfTemplates returns a chart that has only templates, by their paths inside it.
func OfTemplates(name string, templates map[string][]byte) (Chart, error) {
	files := maps.Clone(templates)
	files["Chart.yaml"] = fmt.Appendf(nil, "{apiVersion: v2, name: %q, version: v0.0.0}", name)
	loaded, err := fromFiles(files)
	return new(loading).chart(loaded), err
}

func (l *loading) chart(loaded *helmchart.Chart) Chart {
	return Chart{loaded, l.downloaded, &parts{budget: cmp.Or(l.Budget, &yamlio.Budget{})}}
}

func (l *loading) local(dir string, dependents []string) (*helmchart.Chart, error) {
	if slices.Contains(dependents, dir) {
		return nil, errors.New("the chart depends on itself")
	}
	files, err := l.Dir(dir)
	if err != nil {
		return nil, err
	}
	loaded, err := fromFiles(files)
	if err != nil {
		return nil, err
	}
	return loaded, l.complete(loaded, dir, append(slices.Clip(dependents), dir))
}

func (l *loading) remote(ref remotecache.Reference) (*helmchart.Chart, error) {
	data, err := l.Archives.Archive(ref)
	if err != nil {
		return nil, err
	}
	l.downloaded += len(data)
	return l.archive(data)
}

func (l *loading) archive(data []byte) (*helmchart.Chart, error) {
	packed, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the chart's archive cannot be read: %w", err)
	}
	files := make(map[string][]byte, len(packed))
	for _, file := range packed {
		files[file.Name] = file.Data
	}
	loaded, err := fromFiles(files)
	if err != nil {
		return nil, err
	}
	return loaded, l.complete(loaded, "", nil)
}

func fromFiles(files map[string][]byte) (*helmchart.Chart, error) {
	var buffered []*archive.BufferedFile
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data := bytes.TrimPrefix(files[name], []byte("\uFEFF")) // as Helm does
		if isSource(name) {
			if text, err := yamlio.Text(files[name]); err == nil {
				data = text
			}
		}
		buffered = append(buffered, &archive.BufferedFile{Name: name, Data: data})
	}
	loaded, err := loader.LoadFiles(buffered)
	if err != nil {
		return nil, errors.New(withoutValues(err.Error()))
	}
	return loaded, nil
}

// isSource reports whether Helm reads a file as text. A chart may embed its other files byte for byte.
func isSource(name string) bool {
	for strings.HasPrefix(name, "charts/") && strings.Count(name, "/") >= 2 {
		name = strings.SplitN(name, "/", 3)[2]
	}
	return strings.HasPrefix(name, "templates/") ||
		slices.Contains([]string{"Chart.yaml", "values.yaml", "values.schema.json"}, name)
}
