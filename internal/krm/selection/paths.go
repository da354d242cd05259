package selection

import (
	"iter"
	"path"
	"strings"

	"github.com/strata-krm/strata/internal/krm/fleetapi"
)

const overlaysDir = "overlays"

func isBelow(dir, name string) bool {
	return dir == "." && name != "." || strings.HasPrefix(name, dir+"/")
}

// dirsAbove yields the directories that hold a file, from the innermost to ".".
func dirsAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if !yield(dir) {
				return
			}
		}
		yield(".")
	}
}

// overlaysAbove yields each directory in whose overlays/ a file lies, with the file's path inside that.
func overlaysAbove(file string) iter.Seq2[string, string] {
	return func(yield func(dir, inside string) bool) {
		if !strings.Contains(file, overlaysDir) {
			return
		}
		for dir := range dirsAbove(file) {
			if path.Base(dir) == overlaysDir && !yield(path.Dir(dir), strings.TrimPrefix(file, dir+"/")) {
				return
			}
		}
	}
}

// MayBeBundleFile reports whether a path may be that of a fleet.yaml or of an overlay's file.
func MayBeBundleFile(file string) bool {
	return strings.Contains("/"+file, "/"+overlaysDir+"/") || fleetapi.IsConfigFile(path.Base(file))
}

// IsInOverlays reports whether a file lies in the overlays/ of one of dirs.
func IsInOverlays(file string, dirs map[string]bool) bool {
	for dir := range overlaysAbove(file) {
		if dirs[dir] {
			return true
		}
	}
	return false
}
