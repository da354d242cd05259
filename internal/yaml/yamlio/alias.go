package yamlio

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// anchors holds, by name, the data of the anchors written so far in one document.
type anchors map[string]*yaml.Node

// restore returns a copy of n with the aliases and merge keys that Normalize
// expanded put back, wherever they would still give the same data.
func (seen anchors) restore(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		if anchor := seen[n.Alias.Anchor]; anchor != nil && tree.Equal(anchor, n) {
			alias := aliasOf(anchor)
			alias.HeadComment, alias.LineComment, alias.FootComment = n.HeadComment, n.LineComment, n.FootComment
			return alias
		}
	}
	restored := *n
	restored.Content = nil
	delete(seen, n.Anchor) // an alias inside n must not name n
	if tree.IsMap(n) {
		restored.Content = seen.restorePairs(n)
	} else {
		for _, child := range n.Content {
			restored.Content = append(restored.Content, seen.restore(child))
		}
	}
	if n.Anchor != "" && !redefines(n) {
		seen[n.Anchor] = n
	}
	return &restored
}

// redefines reports whether the anchor of n is used again inside it, where the later one counts.
func redefines(n *yaml.Node) (again bool) {
	tree.Walk(n, func(inner *yaml.Node) { again = again || inner != n && inner.Anchor == n.Anchor })
	return again
}

func (seen anchors) restorePairs(m *yaml.Node) []*yaml.Node {
	var content []*yaml.Node
	var inherited map[string]*yaml.Node
	tried := false
	for key, value := range tree.Pairs(m) {
		if key.Alias != nil && key.Alias.Kind != yaml.ScalarNode && !tried {
			tried = true
			var sources *yaml.Node
			if sources, inherited = seen.mergeOf(key.Alias, m, content); sources != nil {
				content = append(content, &yaml.Node{Kind: yaml.ScalarNode, Value: "<<"}, sources)
			}
		}
		if from := inherited[key.Value]; from != nil && key.Alias != nil && tree.Equal(from, value) {
			continue
		}
		plainKey := *key
		plainKey.Anchor = ""
		content = append(content, &plainKey, seen.restore(value))
	}
	return content
}

// mergeOf returns the value for a merge key in m and the fields that it brings,
// or nil if m has lost one of them. kubectl lets a merge key override the keys
// that are written before it, so those must not be among them either.
func (seen anchors) mergeOf(original, m *yaml.Node, written []*yaml.Node) (*yaml.Node, map[string]*yaml.Node) {
	inherited, later := map[string]*yaml.Node{}, tree.Fields(m)
	for i := 0; i < len(written); i += 2 {
		delete(later, written[i].Value)
	}
	aliases := tree.List()
	aliases.Style = yaml.FlowStyle
	for _, source := range mergeSources(original) {
		if source.Alias == nil || !tree.IsMap(seen[source.Alias.Anchor]) {
			return nil, nil
		}
		anchor := seen[source.Alias.Anchor]
		for key, value := range tree.Pairs(anchor) {
			if later[key.Value] == nil {
				return nil, nil
			}
			if inherited[key.Value] == nil {
				inherited[key.Value] = value
			}
		}
		aliases.Content = append(aliases.Content, aliasOf(anchor))
	}
	if tree.IsList(original) {
		return aliases, inherited
	}
	return aliases.Content[0], inherited
}

func aliasOf(anchor *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.AliasNode, Value: anchor.Anchor, Alias: anchor}
}
