package fleetapi

import (
	"path"
	"slices"
	"strings"
)

// MayHoldManifests reports whether a file's extension lets it hold resources or a patch.
func MayHoldManifests(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
}

// TargetOf returns the bundle's file that a file of an overlay acts on. The name starts inside the overlay.
func TargetOf(name string) (target string, isPatch bool) {
	dir, base := path.Split(name)
	return dir + strings.Replace(base, "_patch.", ".", 1), strings.Contains(base, "_patch.")
}

// NamesBelow returns those of a bundle's sorted names that start with prefix.
func NamesBelow(names []string, prefix string) []string {
	start, _ := slices.BinarySearch(names, prefix)
	end := start
	for end < len(names) && strings.HasPrefix(names[end], prefix) {
		end++
	}
	return names[start:end]
}
