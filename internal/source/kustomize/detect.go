package kustomize

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// detect takes each kustomization that no other includes for a bundle. Those below a directory such as overlays/
// are for the cluster that the rest of their path names, and each of the others is a cluster of its own.
func detect(scan *source.Scan) []source.Guess {
	var named []source.Named
	var others []string
	var parts int
	for _, dir := range slices.Sorted(maps.Keys(scan.Kustomizations)) {
		switch captures := source.ClusterSegments(dir); {
		case !isTop(scan, dir):
		case isUnusedPart(scan, dir, captures):
			parts++
		case captures != nil:
			named = append(named, source.Named{Dir: dir, Captures: captures})
		default:
			others = append(others, dir)
		}
	}
	named = append(named, borrowedOverlays(scan, named)...)
	if len(named)+len(others) == 0 {
		return nil
	}
	guess := source.Guess{
		Globs: scan.GlobsFor(append(named, source.EachACluster(others)...)), Unrestricted: scan.NeedsUnrestricted(),
		Notes: []string{"each kustomization that no other includes is taken to be deployed; take out those that are not"},
	}
	if parts > 0 {
		guess.Notes = append(guess.Notes, view.Count(parts, "unused kustomization")+" inside others, or among bases, left out")
	}
	if guess.Unrestricted {
		guess.Notes = append(guess.Notes,
			"some kustomizations name files outside their directory, so load-restrictor is lifted")
	}
	return []source.Guess{guess}
}

func isTop(scan *source.Scan, dir string) bool {
	return !scan.IsIncluded(dir) && tree.Text(scan.Kustomizations[dir], "kind") != "Component"
}

// Unmatched returns those directories, of the ones for which counts holds, whose kustomization looks deployed and
// that globs neither match nor leave out. A base does not look so, even while nothing includes it.
func Unmatched(scan *source.Scan, globs []string, counts func(dir string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(scan.Kustomizations)), func(dir string) bool {
		return !counts(dir) || !isTop(scan, dir) || isUnusedPart(scan, dir, source.ClusterSegments(dir)) ||
			source.ClusterSegments(dir) == nil && slices.ContainsFunc(strings.Split(dir, "/"), holdsBases) ||
			scan.Mentions(globs, dir)
	})
}

func holdsBases(name string) bool {
	return slices.Contains([]string{"base", "bases", "components"}, name)
}

// borrowedOverlays returns those that only their siblings include, and that are named as a cluster of the others is.
func borrowedOverlays(scan *source.Scan, others []source.Named) (borrowed []source.Named) {
	isCluster := map[string]bool{}
	for _, other := range others {
		isCluster[path.Base(other.Dir)] = len(other.Captures) == 1
	}
	for _, dir := range slices.Sorted(maps.Keys(scan.Kustomizations)) {
		isElsewhere := func(top string) bool { return path.Dir(top) != path.Dir(dir) }
		if captures := source.ClusterSegments(dir); len(captures) == 1 && isCluster[path.Base(dir)] &&
			scan.IsIncluded(dir) && !slices.ContainsFunc(scan.TopsOf(dir), isElsewhere) {
			borrowed = append(borrowed, source.Named{Dir: dir, Captures: captures})
		}
	}
	return borrowed
}

// isUnusedPart reports whether a kustomization lies inside another, or in a library of bases. Overlays may lie
// inside their base, so for them only what is below the cluster's name counts.
func isUnusedPart(scan *source.Scan, dir string, captures []int) bool {
	segments := strings.Split(dir, "/")
	for i := append(captures, 0)[0]; i < len(segments)-1; i++ {
		if scan.Kustomizations[path.Join(segments[:i+1]...)] != nil ||
			holdsBases(segments[i]) && hasOverlaysBeside(scan, segments[:i]) {
			return true
		}
	}
	return false
}

func hasOverlaysBeside(scan *source.Scan, parent []string) bool {
	return scan.Folder.Find(path.Join(path.Join(parent...), "overlays")) != nil
}
