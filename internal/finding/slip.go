package finding

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Slip returns the name that another is a slip of, or "". It is for findings that have no other proof, so it
// passes over siblings, which differ in a number or a short word: app-1 and app-2, or web-eu and web-us.
func (n Names) Slip(name string) string {
	const shortWord = 3
	near := n.Typo(name)
	words, others := WordsOf(name), WordsOf(near)
	if len(words) != len(others) {
		// One that only adds a word is a sibling too.
		if len(name)+len(near) > 2*min(len(name), len(near))+1 {
			return ""
		}
		return near
	}
	for i, word := range words {
		withoutDigits := func(word string) string { return strings.Trim(word, "0123456789") }
		if other := others[i]; !strings.EqualFold(word, other) &&
			(max(len(word), len(other)) < shortWord || withoutDigits(word) == withoutDigits(other) ||
				!isOneSlip(word, other)) {
			return ""
		}
	}
	return near
}

// isOneSlip reports whether a letter was dropped, added or changed, or letters have changed places.
func isOneSlip(a, b string) bool {
	const shortestChanged = 5 // dev and des, or test and rest, are other words
	sorted := func(word string) string { return string(slices.Sorted(slices.Values([]byte(word)))) }
	return sorted(a) == sorted(b) ||
		levenshtein.ComputeDistance(a, b) == 1 && (len(a) != len(b) || len(a) >= shortestChanged)
}

// WordsOf splits a name at its hyphens, underscores, dots and slashes.
func WordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_./", r) })
}
