package conffile

import (
	"regexp"
	"slices"
	"strings"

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
		typed, cause := asTypeOf(old, value.Value)
		if cause != "" {
			c.refuse(value, at, cause)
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

// A spreadsheet writes 65.001 for 65001 in some languages, and 1.23457E+11 for a number that it has rounded.
var unclearInteger = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$|[eE]`)

// asTypeOf reads text as a number or a truth value, like old, or says why it cannot.
func asTypeOf(old *yaml.Node, text string) (typed *yaml.Node, cause string) {
	typed = tree.Untyped(text)
	_, wantsBool := tree.Value(old).(bool)
	whole, fraction, _ := strings.Cut(text, ".")
	switch {
	case wantsBool && typed.Tag != yaml.NodeTagBool:
		cause = "the file has true or false here, and the cell is neither"
	case wantsBool:
	case typed.Tag != yaml.NodeTagInt && typed.Tag != yaml.NodeTagFloat:
		cause = "the file has a number here, and the cell is none; write it like 1500 or 0.5"
	case old.ShortTag() == yaml.NodeTagFloat && fraction == "":
		typed = tree.Untyped(text + ".0")
	case old.ShortTag() == yaml.NodeTagFloat:
	case unclearInteger.MatchString(text):
		cause = "the file has a whole number here, and the cell may be one that a spreadsheet " +
			"has grouped or rounded; write all its digits, and nothing between them"
	case strings.Trim(fraction, "0") == "":
		typed = tree.Untyped(whole)
	}
	return typed, cause
}

// typedForINI lets untyped text stay a bare number or truth value in a file that quotes its strings.
func (c *changing) typedForINI(into slot, value *yaml.Node) *yaml.Node {
	if c.isUntyped(value) && into.quoted && bareLiteral.MatchString(into.old) {
		return tree.Untyped(value.Value)
	}
	return value
}
