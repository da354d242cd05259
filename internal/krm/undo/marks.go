package undo

import (
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// A file that spec.conf changed may be edited by hand, or replaced by an update of the package. The edited file
// still holds what spec.conf wrote, and the new one does not. Marks tell the two apart, in any format.

var word = regexp.MustCompile(`[\pL\pN_.-]+`)

// countPairs counts each two words that follow one another in text. The start and the end count as empty words.
func countPairs(text string) map[string]int {
	words, counts := slices.Concat([]string{""}, word.FindAllString(text, -1), []string{""}), map[string]int{}
	for i := range len(words) - 1 {
		counts[words[i]+" "+words[i+1]]++
	}
	return counts
}

// marksOf returns the pairs of words that after has more often than before.
func marksOf(before, after string) []string {
	var marks []string
	old := countPairs(before)
	for pair, count := range countPairs(after) {
		if count > old[pair] {
			marks = append(marks, pair)
		}
	}
	slices.Sort(marks)
	return marks
}

// marksIn counts the marks of e that the text in n still has.
func (e Edit) marksIn(n *yaml.Node) (found int) {
	old, _ := valueOf(e.Old) // revert reports a fault
	for _, mark := range marksOf(tree.Text(old), tree.Text(n)) {
		if _, has := slices.BinarySearch(e.Marks, mark); has {
			found++
		}
	}
	return found
}
