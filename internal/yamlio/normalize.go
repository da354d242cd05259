package yamlio

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/tree"
)

const (
	mergeTag = "!!merge"
	tooDeep  = "nesting is past the limit of 512 levels"

	// A long scalar behind an alias costs as much as the nodes that would fill its bytes.
	bytesPerNode = 256

	// More faults of one document would only bury the first.
	maxFaults = 20
)

// Normalize replaces each alias and merge key below root by a copy of what it
// stands for, so that changing one field never changes another. It refuses a
// key that is given twice or is not a scalar, and input past the limits.
//
// A copy keeps its Alias pointer, and an inherited key points at the value of
// its merge key. The writer uses those to put back the ones that still hold.
func (b *Budget) Normalize(root *yaml.Node) error {
	n := normalizer{budget: b, open: map[*yaml.Node]bool{}}
	if err := n.visit(root, 1); err != nil {
		return err
	}
	return errors.Join(n.faults...)
}

type normalizer struct {
	budget *Budget
	open   map[*yaml.Node]bool // anchors that enclose the current node
	faults []error
}

func (z *normalizer) visit(n *yaml.Node, depth int) error {
	switch {
	case n.Kind == yaml.AliasNode:
		return z.expandAlias(n, depth)
	case n.Kind == yaml.ScalarNode:
		return nil
	case depth > MaxDepth:
		return tree.Errorf(n, "", tooDeep)
	case n.Anchor != "":
		z.open[n] = true
		defer delete(z.open, n)
	}
	for _, child := range n.Content {
		if err := z.visit(child, depth+1); err != nil {
			return err
		}
	}
	if n.Kind == yaml.MappingNode {
		z.checkKeys(n)
		return expandMergeKey(n)
	}
	return nil
}

func (z *normalizer) expandAlias(alias *yaml.Node, depth int) error {
	if alias.Alias == nil || z.open[alias.Alias] {
		return tree.Errorf(alias, "", "an alias refers to a node that holds it")
	}
	expanded, err := z.copyOf(alias.Alias, depth)
	if err != nil {
		return tree.Errorf(alias, "", "%v", err)
	}
	expanded.Alias, expanded.Line = alias.Alias, alias.Line
	expanded.HeadComment, expanded.LineComment, expanded.FootComment = alias.HeadComment, alias.LineComment, alias.FootComment
	*alias = *expanded
	return nil
}

func (z *normalizer) copyOf(n *yaml.Node, depth int) (*yaml.Node, error) {
	switch {
	case z.budget.aliasNodes.Add(1+int64(len(n.Value)/bytesPerNode)) > MaxAliasNodes:
		return nil, fmt.Errorf("aliases expand past the limit of %d nodes", MaxAliasNodes)
	case n.Kind != yaml.ScalarNode && depth > MaxDepth:
		return nil, errors.New(tooDeep)
	case n.Kind == yaml.AliasNode:
		return nil, errors.New("an alias refers to another document")
	}
	clone := &yaml.Node{Kind: n.Kind, Style: n.Style, Tag: n.Tag, Value: n.Value, Line: n.Line}
	for _, child := range n.Content {
		child, err := z.copyOf(child, depth+1)
		if err != nil {
			return nil, err
		}
		clone.Content = append(clone.Content, child)
	}
	return clone, nil
}

func (z *normalizer) checkKeys(m *yaml.Node) {
	seen := make(map[string]*yaml.Node, len(m.Content)/2)
	for key := range tree.Pairs(m) {
		switch first := seen[key.Value]; {
		case len(z.faults) >= maxFaults:
			return
		case key.Kind != yaml.ScalarNode:
			z.faults = append(z.faults, tree.Errorf(key, "", "a key must be a single value, not %s; quote text that starts with { or [", tree.Shape(key)))
		case key.Value == "" && tree.IsNull(key):
			z.faults = append(z.faults, tree.Errorf(key, "", "a key is missing"))
		case key.Style == 0 && tree.StartsInvisibly(key.Value): // as indentation, it would put the key at another level
			z.faults = append(z.faults, tree.Errorf(key, "", "a key starts with the invisible character %U; indent with ordinary spaces, or quote the key", []rune(key.Value)[0]))
		case first != nil:
			z.faults = append(z.faults, tree.Errorf(key, "", "the key %q is given twice, first on line %d", key.Value, first.Line))
		default:
			seen[key.Value] = key
		}
	}
}

func expandMergeKey(m *yaml.Node) error {
	for at := 0; at < len(m.Content); at += 2 {
		if m.Content[at].Tag != mergeTag {
			continue
		}
		sources, own := m.Content[at+1], tree.Fields(m)
		var inherited []*yaml.Node
		for _, source := range mergeSources(sources) {
			if !tree.IsMap(source) {
				return tree.Errorf(m.Content[at], "", "<< takes a map or a list of maps, not %s", tree.Shape(source))
			}
			for key, value := range tree.Pairs(source) {
				if own[key.Value] == nil {
					own[key.Value] = value
					key = tree.Clone(key)
					key.Alias = sources
					inherited = append(inherited, key, value)
				}
			}
		}
		m.Content = slices.Replace(m.Content, at, at+2, inherited...)
		break
	}
	return nil
}

func mergeSources(value *yaml.Node) []*yaml.Node {
	if tree.IsList(value) {
		return value.Content
	}
	return []*yaml.Node{value}
}
