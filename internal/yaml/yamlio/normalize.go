package yamlio

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	tooDeep = "nesting is past the limit of 512 levels"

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
// A key that kubectl would let a later merge key override points at a merge key that holds that value.
func (b *Budget) Normalize(root *yaml.Node) error { return (&normalizer{budget: b}).document(root) }

type normalizer struct {
	budget   *Budget
	lastWins bool
	lost     []finding.Finding // the keys that lastWins has dropped
	open     []*yaml.Node      // anchors that enclose the current node
	faults   []error
}

func (z *normalizer) each(documents []*yaml.Node) ([]*yaml.Node, error) {
	var faults []error
	for _, document := range documents {
		faults = append(faults, z.document(document))
		if z.budget.AliasesSpent() {
			break
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return documents, nil
}

func (z *normalizer) document(root *yaml.Node) error {
	z.open, z.faults = nil, nil
	if err := z.visit(root, 1); err != nil {
		return err
	}
	return errors.Join(z.faults...)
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
		z.open = append(z.open, n)
		defer func() { z.open = z.open[:len(z.open)-1] }()
	}
	for _, child := range n.Content {
		if err := z.visit(child, depth+1); err != nil {
			return err
		}
	}
	if n.Kind != yaml.MappingNode {
		return nil
	}
	z.checkKeys(n)
	return expandMergeKeys(n)
}

func (z *normalizer) expandAlias(alias *yaml.Node, depth int) error {
	if alias.Alias == nil || slices.Contains(z.open, alias.Alias) {
		return tree.Errorf(alias, "", "an alias refers to a node that holds it")
	}
	expanded, err := z.copyOf(alias.Alias, depth)
	if err != nil {
		return tree.Errorf(alias, "", "%v", err)
	}
	expanded.Alias, expanded.Line = alias.Alias, alias.Line
	expanded.HeadComment, expanded.FootComment = alias.HeadComment, alias.FootComment
	expanded.LineComment = alias.LineComment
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
	repeats := false
	for key := range tree.Pairs(m) {
		switch first := seen[key.Value]; {
		case isMergeKey(key):
		case key.Kind != yaml.ScalarNode:
			z.refuse(key, "a key must be a single value, not %s; quote text that starts with { or [", tree.Shape(key))
		case key.Value == "" && tree.IsNull(key):
			z.refuse(key, "a key is missing")
		case key.Style == 0 && tree.StartsInvisibly(key.Value): // as indentation, it would put the key at another level
			z.refuse(key, "a key starts with the invisible character %U; indent with ordinary spaces, or quote the key",
				[]rune(key.Value)[0])
		case first == nil:
			seen[key.Value] = key
		case z.lastWins:
			repeats = true
		default:
			z.refuse(key, "the key %q is given twice, first on line %d", key.Value, first.Line)
		}
	}
	if repeats {
		z.keepLastKeys(m)
	}
}

func (z *normalizer) refuse(n *yaml.Node, format string, args ...any) {
	if len(z.faults) < maxFaults {
		z.faults = append(z.faults, tree.Errorf(n, "", format, args...))
	}
}

func (z *normalizer) keepLastKeys(m *yaml.Node) {
	last := tree.Fields(m)
	var kept []*yaml.Node
	for key, value := range tree.Pairs(m) {
		switch {
		case value == last[key.Value] || isMergeKey(key):
			kept = append(kept, key, value)
		case !tree.Equal(value, last[key.Value]):
			z.lost = append(z.lost,
				tree.Errorf(key, "", "the key %q is given again with another value, and the last counts", key.Value))
		}
	}
	m.Content = kept
}
