package yamlio

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func isMergeKey(key *yaml.Node) bool { return key != nil && key.Tag == "!!merge" }

// expandMergeKeys replaces each << of a map by the fields that it brings. The map's own keys win, then those of
// a later <<, as in kubectl, and within one << those of an earlier map.
func expandMergeKeys(m *yaml.Node) error {
	if !slices.ContainsFunc(m.Content, isMergeKey) {
		return nil
	}
	own := map[string]int{} // where each of the map's own keys is
	for at := 0; at < len(m.Content); at += 2 {
		if !isMergeKey(m.Content[at]) {
			own[m.Content[at].Value] = at
		}
	}
	settled := map[string]bool{}
	pairs := slices.Collect(slices.Chunk(m.Content, 2))
	for i, pair := range slices.Backward(pairs) {
		merge, sources := pair[0], pair[1]
		if !isMergeKey(merge) {
			continue
		}
		pairs[i] = nil
		for _, source := range mergeSources(sources) {
			if !tree.IsMap(source) {
				return tree.Errorf(merge, "", "<< takes a map or a list of maps, not %s", tree.Shape(source))
			}
			for key, value := range tree.Pairs(source) {
				switch at, isOwn := own[key.Value]; {
				case settled[key.Value]:
				case !isOwn:
					inherited := tree.Clone(key)
					inherited.Alias = sources
					pairs[i] = append(pairs[i], inherited, value)
				case at < 2*i && !tree.Equal(m.Content[at+1], value):
					m.Content[at].Alias = &yaml.Node{Tag: merge.Tag, Content: []*yaml.Node{value}}
				}
				settled[key.Value] = true
			}
		}
	}
	m.Content = slices.Concat(pairs...)
	return nil
}

func mergeSources(value *yaml.Node) []*yaml.Node {
	if tree.IsList(value) {
		return value.Content
	}
	return []*yaml.Node{value}
}

// DisputedKeys returns an error for each key below a normalized node that stands before a << with another value
// for it. YAML gives the key its own value, and kubectl the merged one. The tree itself remembers them, so
// whoever comes to hold a record can ask, however the text was read.
func DisputedKeys(root *yaml.Node) (disputed []finding.Finding) {
	eachDisputed(root, func(key, _ *yaml.Node) {
		found := tree.Errorf(key, "", "the key %q keeps its own value in YAML, but kubectl, Helm and Fleet would "+
			"take the one that the << after it brings; put the << first", key.Value)
		found.Code, found.Severity = finding.MergeKeyOrder, finding.Error
		disputed = append(disputed, found)
	})
	return disputed
}

// TakeMerged gives each of the DisputedKeys the merged value, for text that only Helm or Fleet would read.
// It returns a warning for each.
func TakeMerged(root *yaml.Node) (warnings []finding.Finding) {
	eachDisputed(root, func(key, value *yaml.Node) {
		*value, key.Alias = *tree.Clone(key.Alias.Content[0]), nil
		warnings = append(warnings, tree.Errorf(key, "", "the key %q takes the value that the << after it brings, "+
			"as in Helm and Fleet; put the << first to keep its own", key.Value).WithCode(finding.MergeKeyOrder))
	})
	return warnings
}

func eachDisputed(root *yaml.Node, visit func(key, value *yaml.Node)) {
	if root == nil {
		return
	}
	tree.Walk(root, func(n *yaml.Node) {
		for key, value := range tree.Pairs(n) {
			if isMergeKey(key.Alias) {
				visit(key, value)
			}
		}
	})
}
