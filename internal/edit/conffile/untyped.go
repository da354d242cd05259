package conffile

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func (c *changing) isUntyped(n *yaml.Node) bool {
	return c.file.IsUntyped != nil && c.file.IsUntyped(n)
}

// typedLike returns a new value in which each untyped text has the type of the old value at its place.
// An element of a list is typed like the first old one.
func (c *changing) typedLike(old, value *yaml.Node, at tree.Path) *yaml.Node {
	if c.isUntyped(value) {
		return c.typedText(old, value, at)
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
		case tree.IsList(value):
			typed.Content[i] = c.typedLike(nil, inner, at.Index(i))
		}
	}
	if slices.Equal(typed.Content, value.Content) {
		return value
	}
	return &typed
}

func (c *changing) typedText(old, value *yaml.Node, at tree.Path) *yaml.Node {
	whoWants := "the file has "
	if tree.IsNull(old) {
		old, whoWants = c.file.TypeOfNew(value), "the template's default is "
	}
	switch {
	case old == nil && !tree.IsString(tree.Untyped(value.Value)):
		c.warn(finding.CellTypeUnclear, value, at, "the file has no such setting to take a type from, so a number, "+
			"true or false is written as a string; end the template in toInt, toFloat64, toBool or toString")
	case old == nil, tree.IsString(old):
	case tree.IsList(old):
		c.refuse(value, at,
			`the file has a list here, and the cell is one text; part it, as in splitList " " .Host.NAME`)
	case tree.IsMap(old):
		c.refuse(value, at, "the file has a map here, and the cell is one text; name the setting in it")
	default:
		typed, cause := asTypeOf(old, value.Value)
		if cause != "" {
			c.refuse(value, at, whoWants+cause)
		}
		return typed
	}
	return value
}

// A spreadsheet writes 65.001 for 65001 in some languages, and 1.23457E+11 for a number that it has rounded.
var unclearInteger = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$|[eE]`)

// asTypeOf reads text as a number or a truth value, like old, or says what was wanted and why it cannot.
func asTypeOf(old *yaml.Node, text string) (typed *yaml.Node, cause string) {
	typed = tree.Untyped(text)
	_, wantsBool := tree.Value(old).(bool)
	whole, fraction, _ := strings.Cut(text, ".")
	switch {
	case wantsBool && typed.Tag != yaml.NodeTagBool:
		cause = "true or false here, and the cell is neither"
	case wantsBool:
	case typed.Tag != yaml.NodeTagInt && typed.Tag != yaml.NodeTagFloat:
		cause = "a number here, and the cell is none; write it like 1500 or 0.5"
	case old.ShortTag() == yaml.NodeTagFloat && fraction == "":
		typed = tree.Untyped(text + ".0")
	case old.ShortTag() == yaml.NodeTagFloat:
	case unclearInteger.MatchString(text):
		cause = "a whole number here, and the cell may be one that a spreadsheet " +
			"has grouped or rounded; write all its digits, and nothing between them"
	case strings.Trim(fraction, "0") == "":
		typed = tree.Untyped(whole)
	}
	return typed, cause
}

// typedForINI lets untyped text stay a bare number or truth value in a file that quotes its strings.
func (c *changing) typedForINI(into slot, value *yaml.Node) *yaml.Node {
	if !c.isUntyped(value) || !into.quoted {
		return value
	}
	if like := c.file.TypeOfNew(value); bareLiteral.MatchString(into.old) ||
		into.old == "" && like != nil && !tree.IsString(like) {
		return tree.Untyped(value.Value)
	}
	return value
}
