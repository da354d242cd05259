// Package chart loads and renders Helm charts in memory, with no network and no cluster.
package chart

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/strata-krm/strata/internal/bundle/chartcache"
	"github.com/strata-krm/strata/internal/yamlio"
)

// Chart is a chart with its dependencies. Rendering changes it, so it serves once.
type Chart struct {
	*helmchart.Chart
	// Downloaded is the size of the archives that it took.
	Downloaded int
}

// Loader finds charts and their dependencies.
type Loader struct {
	// Dir returns the files of a directory of the repository, by their paths inside it.
	Dir func(dir string) (map[string][]byte, error)
	// Archives holds the remote charts.
	Archives chartcache.Archives
	// VendoredOnly refuses a dependency that is not in the chart's charts/ directory.
	VendoredOnly bool
}

// Dependencies on file:// can double at each level.
const maxCharts = 1000

type loading struct {
	Loader
	charts, downloaded int
}

// Local loads the chart in a directory of the repository.
func (l Loader) Local(dir string) (Chart, error) {
	state := loading{Loader: l}
	loaded, err := state.local(dir, nil)
	return Chart{loaded, state.downloaded}, err
}

// Remote loads a chart from the archives.
func (l Loader) Remote(ref chartcache.Reference) (Chart, error) {
	state := loading{Loader: l}
	loaded, err := state.remote(ref)
	return Chart{loaded, state.downloaded}, err
}

// Archive loads a packaged chart.
func (l Loader) Archive(data []byte) (Chart, error) {
	state := loading{Loader: l}
	loaded, err := state.archive(data)
	return Chart{loaded, state.downloaded}, err
}

// OfTemplates returns a chart that has only templates, by their paths inside it.
func OfTemplates(name string, templates map[string][]byte) (Chart, error) {
	files := maps.Clone(templates)
	files["Chart.yaml"] = fmt.Appendf(nil, "{apiVersion: v2, name: %q, version: v0.0.0}", name)
	loaded, err := fromFiles(files)
	return Chart{Chart: loaded}, err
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

func (l *loading) remote(ref chartcache.Reference) (*helmchart.Chart, error) {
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
	return strings.HasPrefix(name, "templates/") || slices.Contains([]string{"Chart.yaml", "values.yaml", "values.schema.json"}, name)
}

// complete adds the dependencies that are not in charts/. Dir is "" for an archive.
func (l *loading) complete(parent *helmchart.Chart, dir string, dependents []string) error {
	if l.charts++; l.charts > maxCharts {
		return fmt.Errorf("the chart's dependencies are past the limit of %d", maxCharts)
	}
	vendored := slices.Clone(parent.Dependencies())
	var faults []error
	for _, wanted := range parent.Metadata.Dependencies {
		isNamed := func(c *helmchart.Chart) bool { return c.Name() == wanted.Name }
		fits := func(c *helmchart.Chart) bool {
			return isNamed(c) && chartutil.IsCompatibleRange(wanted.Version, c.Metadata.Version)
		}
		if slices.ContainsFunc(vendored, isNamed) || slices.ContainsFunc(parent.Dependencies(), fits) {
			continue
		}
		found, err := l.dependency(wanted, lockedVersion(parent, wanted), dir, dependents)
		switch {
		case l.charts > maxCharts:
			return err
		case err != nil:
			faults = append(faults, fmt.Errorf("the dependency %s of %s: %w", wanted.Name, parent.Name(), err))
		case !isNamed(found) || wanted.Version != "" && !fits(found):
			faults = append(faults, fmt.Errorf("%s depends on %s %s, but finds %s %s", parent.Name(), wanted.Name, wanted.Version, found.Name(), found.Metadata.Version))
		default:
			parent.AddDependency(found)
		}
	}
	return errors.Join(faults...)
}

func (l *loading) dependency(wanted *helmchart.Dependency, version, dir string, dependents []string) (*helmchart.Chart, error) {
	target, isLocal := strings.CutPrefix(wanted.Repository, "file://")
	switch {
	case l.VendoredOnly:
		return nil, errors.New("it is not in charts/, and disableDependencyUpdate is set")
	case wanted.Repository == "" || isLocal && dir == "":
		return nil, errors.New("it is not in charts/")
	case isLocal && (path.IsAbs(target) || strings.HasPrefix(path.Join(dir, target)+"/", "../")):
		return nil, fmt.Errorf("%s is outside the directory", wanted.Repository)
	case isLocal:
		return l.local(path.Join(dir, target), dependents)
	default:
		return l.remote(chartcache.NewReference(wanted.Repository, wanted.Name, version))
	}
}

// lockedVersion prefers the version in Chart.lock, while it is still in the range that Chart.yaml asks for.
func lockedVersion(parent *helmchart.Chart, wanted *helmchart.Dependency) string {
	if parent.Lock != nil {
		for _, locked := range parent.Lock.Dependencies {
			if locked != nil && locked.Name == wanted.Name && locked.Repository == wanted.Repository && chartutil.IsCompatibleRange(wanted.Version, locked.Version) {
				return locked.Version
			}
		}
	}
	return wanted.Version
}
