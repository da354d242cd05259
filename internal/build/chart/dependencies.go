package chart

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/strata-krm/strata/internal/build/remotecache"
)

// Dependencies on file:// can double at each level.
const maxCharts = 1000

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
			faults = append(faults, fmt.Errorf("%s depends on %s %s, but finds %s %s", parent.Name(),
				wanted.Name, wanted.Version, found.Name(), found.Metadata.Version))
		default:
			parent.AddDependency(found)
		}
	}
	return errors.Join(faults...)
}

func (l *loading) dependency(
	wanted *helmchart.Dependency, version, dir string, dependents []string,
) (*helmchart.Chart, error) {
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
		return l.remote(remotecache.NewReference(wanted.Repository, wanted.Name, version))
	}
}

// lockedVersion prefers the version in Chart.lock, while it is still in the range that Chart.yaml asks for.
func lockedVersion(parent *helmchart.Chart, wanted *helmchart.Dependency) string {
	if parent.Lock != nil {
		for _, locked := range parent.Lock.Dependencies {
			if locked != nil && locked.Name == wanted.Name && locked.Repository == wanted.Repository &&
				chartutil.IsCompatibleRange(wanted.Version, locked.Version) {
				return locked.Version
			}
		}
	}
	return wanted.Version
}

// subchart is a dependency under the key that its values have in its parent's.
type subchart struct {
	key   string
	chart *helmchart.Chart
}

// subchartsOf lists the dependencies, switched on or not, once for each alias.
func subchartsOf(parent *helmchart.Chart) []subchart {
	var found []subchart
	for _, dependency := range parent.Dependencies() {
		before := len(found)
		for _, wanted := range parent.Metadata.Dependencies {
			if wanted.Name == dependency.Name() &&
				chartutil.IsCompatibleRange(wanted.Version, dependency.Metadata.Version) {
				found = append(found, subchart{cmp.Or(wanted.Alias, wanted.Name), dependency})
			}
		}
		if len(found) == before {
			found = append(found, subchart{dependency.Name(), dependency})
		}
	}
	slices.SortStableFunc(found, func(a, b subchart) int { return cmp.Compare(a.key, b.key) })
	return found
}

// copyOf copies what Helm changes when it switches dependencies on and off. The files stay shared.
func copyOf(c *helmchart.Chart) *helmchart.Chart {
	copied, metadata := *c, *c.Metadata
	copied.Metadata, metadata.Dependencies = &metadata, slices.Clone(metadata.Dependencies)
	for i, dependency := range metadata.Dependencies {
		metadata.Dependencies[i] = new(*dependency)
	}
	copied.SetDependencies()
	for _, dependency := range c.Dependencies() {
		copied.AddDependency(copyOf(dependency))
	}
	return &copied
}
