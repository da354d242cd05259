package rules

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// slipOf returns the known name that name is a slip of, or "". It is for rules that have no other proof, so it
// passes over siblings, which differ in a number or a short word: app-1 and app-2, or web-eu and web-us.
func slipOf(name string, known finding.Names) string {
	const shortWord = 3
	near := known.Typo(name)
	words, others := wordsOf(name), wordsOf(near)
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

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_./", r) })
}

// isFilledIn reports whether text holds a variable or a template that some later tool replaces.
func isFilledIn(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$(") || strings.Contains(text, "{{")
}

// visitMaps calls visit for n and each node below it that is a map.
func visitMaps(n *yaml.Node, visit func(*yaml.Node)) {
	tree.Walk(n, func(n *yaml.Node) {
		if tree.IsMap(n) {
			visit(n)
		}
	})
}
