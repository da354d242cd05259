// Package glob matches slash-separated paths against patterns that may hold **.
package glob

import (
	"path"
	"strings"
)

// Match is path.Match, in which a segment ** stands for any number of segments, or at the end for at least one.
// A bad pattern matches nothing. It goes back only to the last **, so that no pattern takes exponential time.
func Match(pattern, name string) bool {
	wanted, segments := strings.Split(pattern, "/"), strings.Split(name, "/")
	w, star, resume := 0, -1, 0
	for s := 0; s < len(segments); {
		switch {
		case w < len(wanted) && wanted[w] == "**":
			star, resume, w = w, s, w+1
		case w < len(wanted) && MatchName(wanted[w], segments[s]):
			w, s = w+1, s+1
		case star >= 0:
			resume++
			w, s = star+1, resume
		default:
			return false
		}
	}
	return w == len(wanted)
}

// MatchName is path.Match. A bad pattern matches nothing.
func MatchName(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
}
