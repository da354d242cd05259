// Package sources lists the tools whose repositories Strata reads.
package sources

import (
	"slices"

	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/argocd"
	"github.com/strata-krm/strata/internal/source/fleet"
	"github.com/strata-krm/strata/internal/source/flux"
	"github.com/strata-krm/strata/internal/source/kustomize"
)

// Kinds returns them all. The last has no flag, and is the default.
func Kinds() []source.Kind {
	return []source.Kind{
		argocd.Kind(),
		flux.Kind(),
		kustomize.Kind(),
		fleet.Kind(),
	}
}

// Open opens the source whose flag is given, or else the default one.
func Open(repo source.Repository) (source.Source, error) {
	kinds := Kinds()
	for _, kind := range kinds {
		if len(repo.Roots[kind.Flag]) > 0 {
			return kind.Open(repo)
		}
	}
	return kinds[len(kinds)-1].Open(repo)
}

// Estate is a guess, with the kind that has made it.
type Estate struct {
	Kind source.Kind
	source.Guess
}

// Detect returns the estates that a repository seems to have. Kustomizations count only where no deployer is found
// that says what is done with them.
func Detect(scan *source.Scan) (estates []Estate) {
	var fallback []Estate
	for _, kind := range Kinds() {
		list := &estates
		if kind.Flag == kustomize.Kind().Flag {
			list = &fallback
		}
		for _, guess := range kind.Detect(scan) {
			*list = append(*list, Estate{kind, guess})
		}
	}
	if len(estates) == 0 {
		return fallback
	}
	if len(fallback) > 0 && isDeployedFromElsewhere(scan, estates) {
		fallback[0].Notes = append(fallback[0].Notes,
			"Argo CD's Applications here are all for other repositories, so the kustomizations are read without them")
		return fallback
	}
	if len(fallback) > 0 && !slices.ContainsFunc(estates, func(e Estate) bool { return !e.MissesOverlays }) {
		fallback[0].Notes = append(fallback[0].Notes,
			"no Application here names most of the overlays, so the kustomizations are an estate of their own too")
		return append(estates, fallback...)
	}
	return estates
}

// isDeployedFromElsewhere reports whether the only deployer is an Argo CD that would reach few of the kustomizations.
func isDeployedFromElsewhere(scan *source.Scan, estates []Estate) bool {
	var roots, tops int
	for _, estate := range estates {
		if estate.Kind.Flag != argocd.Kind().Flag || !argocd.OnlyBootstraps(scan, estate.Guess) {
			return false
		}
		roots += len(estate.Globs)
	}
	for dir := range scan.Kustomizations {
		if !scan.IsIncluded(dir) {
			tops++
		}
	}
	return tops > 2*roots
}
