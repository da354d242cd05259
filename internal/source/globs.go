package source

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Named is a directory, with the places of those of its segments that are to name its cluster.
type Named struct {
	Dir      string
	Captures []int
}

// EachACluster names directories so that no two share a cluster, by as few of their last segments as that takes.
func EachACluster(dirs []string) (named []Named) {
	byLast := map[string][]string{}
	for _, dir := range dirs {
		byLast[path.Base(dir)] = append(byLast[path.Base(dir)], dir)
	}
	for _, dir := range dirs {
		segments := strings.Split(dir, "/")
		captures := []int{len(segments) - 1}
		for rivals := byLast[path.Base(dir)]; len(rivals) > 1 && captures[0] > 0; {
			captures = slices.Insert(captures, 0, captures[0]-1)
			tail := "/" + path.Join(segments[captures[0]:]...)
			rivals = slices.DeleteFunc(slices.Clone(rivals), func(rival string) bool {
				return !strings.HasSuffix("/"+rival, tail)
			})
		}
		named = append(named, Named{dir, captures})
	}
	return named
}

// ClusterSegments returns the places of the segments that follow one such as overlays or clusters, or nil.
func ClusterSegments(dir string) (places []int) {
	holders := []string{"cluster", "clusters", "env", "environments", "envs", "overlay", "overlays", "sites", "stages"}
	segments := strings.Split(dir, "/")
	for i := len(segments) - 1; i > 0; i-- {
		if places = slices.Insert(places, 0, i); slices.Contains(holders, segments[i-1]) {
			return places
		}
	}
	return nil
}

// GlobsFor returns globs that match just these directories. Where it can, it picks ones that will match their like.
func (s *Scan) GlobsFor(dirs []Named) []string {
	wanted, shapes := map[string]bool{}, map[string][]Named{}
	for _, named := range dirs {
		wanted[named.Dir] = true
		shapes[named.shape()] = append(shapes[named.shape()], named)
	}
	var globs, leftOut []string
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		alike := shapes[shape]
		general := generalised(alike)
		others, isUsable := s.othersAt(general, alike, wanted)
		if isUsable && (len(alike) > 1 || ClusterSegments(alike[0].Dir) != nil) {
			globs, leftOut = append(globs, general), append(leftOut, others...)
			continue
		}
		for _, named := range alike {
			globs = append(globs, named.alone())
		}
	}
	return append(globs, leftOut...)
}

// shape is the same for directories that one glob may match. All that follows the first capture must be alike.
func (n Named) shape() string {
	segments := strings.Split(n.Dir, "/")
	for i := range segments {
		if slices.Contains(n.Captures, i) {
			segments[i] = Capture
		} else if !slices.Contains(n.Captures, i+1) {
			segments[i] = "*"
		}
	}
	return path.Join(segments...)
}

// generalised keeps each segment that some directories of one shape all have.
func generalised(alike []Named) string {
	glob, first := strings.Split(alike[0].shape(), "/"), strings.Split(alike[0].Dir, "/")
	for i, segment := range first {
		differs := func(other Named) bool { return strings.Split(other.Dir, "/")[i] != segment }
		if glob[i] != Capture && !slices.ContainsFunc(alike, differs) {
			glob[i] = literal(segment)
		}
	}
	return path.Join(glob...)
}

// alone returns a glob of just this directory.
func (n Named) alone() string {
	segments := strings.Split(n.Dir, "/")
	for i, segment := range segments {
		if segments[i] = literal(segment); slices.Contains(n.Captures, i) && n.Captures[0] != len(segments)-1 {
			segments[i] = captureOpen + segments[i] + "}"
		}
	}
	return path.Join(segments...)
}

func literal(segment string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "!", `\!`).Replace(segment)
}

// othersAt returns globs that leave out what a glob matches beside some directories, unless those are too many.
func (s *Scan) othersAt(glob string, alike []Named, wanted map[string]bool) (others []string, isUsable bool) {
	matches, _, err := s.Folder.Glob(withoutCaptures(glob))
	for _, dir := range matches {
		if slices.ContainsFunc(alike, func(named Named) bool { return named.Dir == dir.Path }) {
			continue
		}
		takesWanted := func(pattern string) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(wanted)), func(name string) bool {
				return leavesOut(pattern, name)
			})
		}
		other := "!" + path.Join(path.Dir(withoutCaptures(glob)), literal(dir.Name()))
		if takesWanted(other) {
			other = "!" + Named{Dir: dir.Path}.alone()
		}
		if takesWanted(other) || len(others) >= len(alike) {
			return nil, false
		}
		if !slices.Contains(others, other) {
			others = append(others, other)
		}
	}
	return others, err == nil && alike[0].Dir != "." && len(others) < len(alike)
}
