package source

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// Capture is the segment of a glob that names the cluster. It matches any name, and {cluster:GLOB} only some.
const Capture, captureOpen = "{cluster}", "{cluster:"

var capturing = regexp.MustCompile(`^\{cluster(?::(.+))?\}$`)

func withoutCaptures(pattern string) string {
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		if match := capturing.FindStringSubmatch(segment); match != nil {
			segments[i] = cmp.Or(match[1], "*")
		}
	}
	return strings.Join(segments, "/")
}

// Root is a directory that a glob matches, with the name of its cluster.
type Root struct {
	Dir     *folder.Entry
	Cluster string
}

// Match returns the directories that the globs of a flag match, each once and in order of path. A glob that
// starts with ! leaves out what it matches, and all below.
func (r Repository) Match(flag string) (roots []Root, warnings []finding.Finding, err error) {
	patterns := r.Roots[flag]
	isLeftOut := func(entry *folder.Entry) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return leavesOut(pattern, entry.Path) })
	}
	var faults []error
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "!") {
			continue
		}
		at := cmp.Or(r.RootPlaces[pattern], finding.Position{Stream: "--" + flag})
		segments := strings.Split(folder.FromRoot(pattern), "/")
		dirs, broken, err := r.Folder.Glob(withoutCaptures(pattern))
		if strings.Count(pattern, "{cluster") != len(captured(segments, segments)) {
			err = errors.New(Capture + " must be a whole segment")
		}
		if err != nil {
			faults = append(faults, at.Messagef(finding.ID{}, "", "%q: %v", pattern, err))
			continue
		}
		if len(dirs) == 0 {
			warnings = append(warnings, at.Messagef(finding.ID{}, "",
				"%q matches no directory in %s", pattern, r.Folder.Source(".")).WithCode(finding.NothingDeployed))
		}
		for _, link := range slices.DeleteFunc(broken, isLeftOut) {
			warnings = append(warnings, finding.Split(link.Err)[0].WithCode(finding.BrokenLink))
		}
		for _, dir := range slices.DeleteFunc(dirs, isLeftOut) {
			roots = append(roots, Root{dir, r.clusterName(segments, dir)})
		}
	}
	slices.SortStableFunc(roots, func(a, b Root) int { return ComparePaths(a.Dir.Path, b.Dir.Path) })
	seen := map[Root]bool{}
	return slices.DeleteFunc(roots, func(root Root) bool {
		repeated := seen[root]
		seen[root] = true
		return repeated
	}), warnings, finding.Join(faults...)
}

// ComparePaths sorts paths as text, but with the root before names such as "-a".
func ComparePaths(a, b string) int {
	order := func(name string) string { return strings.TrimPrefix(name+"\x00", ".\x00") }
	return strings.Compare(order(a), order(b))
}

// Mentions reports whether one of some globs matches a directory, or leaves it out.
func (s *Scan) Mentions(patterns []string, dir string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _, _ := s.Folder.Glob(withoutCaptures(pattern)) // a run reports the faults
		return leavesOut(pattern, dir) ||
			slices.ContainsFunc(matches, func(match *folder.Entry) bool { return match.Real == dir })
	})
}

func leavesOut(pattern, name string) bool {
	pattern, negated := strings.CutPrefix(pattern, "!")
	for ; negated && name != "."; name = path.Dir(name) {
		if matched, _ := path.Match(folder.FromRoot(withoutCaptures(pattern)), name); matched {
			return true
		}
	}
	return false
}

// captured returns the segments of a path at which a glob's segments have Capture.
func captured(glob, segments []string) (names []string) {
	for i, segment := range glob {
		if capturing.MatchString(segment) {
			names = append(names, segments[i])
		}
	}
	return names
}

func (r Repository) clusterName(glob []string, dir *folder.Entry) string {
	switch names := captured(glob, strings.Split(dir.Path, "/")); {
	case len(names) > 0:
		return strings.Join(names, "-")
	case dir.Path == ".":
		return r.Name
	default:
		return dir.Name()
	}
}

// ClusterOf returns the cluster of a root: the inventory's, if that has clusters.
func (r Repository) ClusterOf(root Root) (model.Cluster, error) {
	if len(r.Inventory.Clusters) == 0 {
		return model.Cluster{Name: root.Cluster}, nil
	}
	cluster, err := model.FindCluster(r.Inventory.Clusters, root.Cluster)
	if err != nil {
		err = r.Folder.Messagef(root.Dir.Path, "this directory names its cluster, and in --clusters %v", err)
	}
	return cluster, err
}
