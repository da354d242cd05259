package finding

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

const (
	maxListed = 20
	// maxLength is how much of a name is compared, since a distance costs the product of the lengths.
	maxLength = 256
	// maxCompared is how many names one search looks at, so that many searches do not cost the square of the input.
	maxCompared = 400
	// maxTypos is low, since the names in one namespace often differ in a single word.
	maxTypos = 2
)

// Names are those among which a misspelt one is looked for. It is safe for concurrent use.
type Names struct {
	sorted []string
	// backward has each of them spelt backward, sorted.
	backward func() []string
}

// NamesOf indexes names. A caller with many searches keeps the result.
func NamesOf(names []string) Names {
	sorted := slices.Compact(slices.Sorted(slices.Values(names)))
	return Names{sorted, sync.OnceValue(func() []string { return slices.Sorted(slices.Values(reversed(sorted...))) })}
}

// Len counts the names.
func (n Names) Len() int { return len(n.sorted) }

// Has reports whether name is among the names.
func (n Names) Has(name string) bool {
	_, found := slices.BinarySearch(n.sorted, name)
	return found
}

// Nearest returns the name that is most like one which is known to be wrong, or "" if none is like it.
func (n Names) Nearest(wrong string) string { return n.within(wrong, min(len(wrong), maxLength)/3+1) }

// Typo returns the name that is so like another that the other is probably a slip, or "".
func (n Names) Typo(name string) string {
	if n.Has(name) {
		return ""
	}
	return n.within(name, min(maxTypos, len(name)/3+1))
}

func (n Names) within(name string, edits int) (nearest string) {
	lowered := func(name string) string { return strings.ToLower(name[:min(len(name), maxLength)]) }
	wanted := lowered(name)
	for _, candidate := range n.candidates(name) {
		other := lowered(candidate)
		if max(len(other)-len(wanted), len(wanted)-len(other)) > edits {
			continue
		}
		if distance := levenshtein.ComputeDistance(wanted, other); distance <= edits {
			nearest, edits = candidate, distance-1
		}
	}
	return nearest
}

// candidates returns all of a few names. Of many, it returns those that start or end most like name:
// a slip leaves at least one half of a name as it was.
func (n Names) candidates(name string) []string {
	if len(n.sorted) <= maxCompared {
		return n.sorted
	}
	around := func(sorted []string, name string) []string {
		at, _ := slices.BinarySearch(sorted, name)
		return sorted[max(at-maxListed, 0):min(at+maxListed, len(sorted))]
	}
	return slices.Concat(around(n.sorted, name), reversed(around(n.backward(), reversed(name)[0])...))
}

func reversed(names ...string) []string {
	backward := make([]string, len(names))
	for i, name := range names {
		text := []byte(name)
		slices.Reverse(text)
		backward[i] = string(text)
	}
	return backward
}

// Hint ends a message about a wrong name: it offers the nearest of the names, or lists them.
func (n Names) Hint(wrong string) string {
	if nearest := n.Nearest(wrong); nearest != "" {
		return didYouMean(nearest)
	}
	return n.list()
}

func (n Names) list() string {
	switch {
	case len(n.sorted) == 0:
		return "there are none"
	case len(n.sorted) > maxListed:
		return fmt.Sprintf("there are %s and %d more", strings.Join(n.sorted[:maxListed], ", "), n.Len()-maxListed)
	default:
		return "there are: " + strings.Join(n.sorted, ", ")
	}
}

func didYouMean(name string) string { return fmt.Sprintf("did you mean %q?", name) }

// Suggesting returns f with the name that was probably meant, or as it is if that is "".
func (f Finding) Suggesting(name string) Finding {
	if name != "" {
		f.Suggestion, f.Text = name, f.Text+"; "+didYouMean(name)
	}
	return f
}

// Hinting returns f with the known name that is nearest to a wrong one, or else with a list of them.
func (f Finding) Hinting(wrong string, known Names) Finding {
	if nearest := known.Nearest(wrong); nearest != "" {
		return f.Suggesting(nearest)
	}
	return f.Listing(known)
}

// Listing returns f with a list of the names that would be right.
func (f Finding) Listing(known Names) Finding {
	f.Text += "; " + known.list()
	return f
}
