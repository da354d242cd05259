package conffile

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

func (c *changing) isUntyped(n *yaml.Node) bool {
	return c.file.IsUntyped != nil && c.file.IsUntyped(n)
}

// typedLike returns a new value in which each untyped text has the type of the old value at its place.
// An element of a list is typed like the first old one.
func (c *changing) typedLike(old, value *yaml.Node, at tree.Path) *yaml.Node {
	if c.isUntyped(value) && tree.IsScalar(old) && !tree.IsString(old) {
		typed, wantsBool := tree.Untyped(value.Value), tree.Value(old) == true || tree.Value(old) == false
		switch {
		case wantsBool && typed.Tag != yaml.NodeTagBool:
			c.refuse(value, at, "the file has true or false here, and the cell is neither")
		case !wantsBool && typed.Tag != yaml.NodeTagInt && typed.Tag != yaml.NodeTagFloat:
			c.refuse(value, at, "the file has a number here, and the cell is none; write it like 1500 or 0.5")
		}
		return typed
	}
	typed := *value
	typed.Content = slices.Clone(value.Content)
	for i, inner := range value.Content {
		switch olds := tree.Items(old); {
		case tree.IsMap(value) && i%2 == 1:
			key := value.Content[i-1].Value
			typed.Content[i] = c.typedLike(tree.Get(old, key), inner, at.Key(key))
		case tree.IsList(value) && len(olds) > 0:
			typed.Content[i] = c.typedLike(olds[0], inner, at.Index(i))
		}
	}
	if slices.Equal(typed.Content, value.Content) {
		return value
	}
	return &typed
}

// typedForINI lets untyped text stay a bare number or truth value in a file that quotes its strings.
func (c *changing) typedForINI(into slot, value *yaml.Node) *yaml.Node {
	if c.isUntyped(value) && into.quoted && bareLiteral.MatchString(into.old) {
		return tree.Untyped(value.Value)
	}
	return value
}
