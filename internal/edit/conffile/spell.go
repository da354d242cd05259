package conffile

import (
	"errors"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// blockText returns a map or a list as lines of block YAML.
func (e *editor) blockText(n *yaml.Node, indent string) string {
	var text strings.Builder
	for line := range strings.Lines(e.encode(n, 0)) {
		text.WriteString(indent + line)
	}
	return text.String()
}

// flowText returns n on one line, fit for the inside of brackets.
func (e *editor) flowText(n *yaml.Node) string {
	if e.json {
		return e.jsonText(n)
	}
	return unbracket(e.encode(tree.List(n), yaml.FlowStyle))
}

// pairText returns one pair of a flow map.
func (e *editor) pairText(key, value *yaml.Node) string {
	pair := tree.Map()
	pair.Content = []*yaml.Node{key, value}
	return unbracket(e.flowText(pair))
}

func unbracket(text string) string {
	if text = strings.TrimSpace(text); len(text) < 2 {
		return ""
	}
	return text[1 : len(text)-1]
}

// encode writes n without its comments, and with every scalar on one line, where indentation cannot change it.
func (e *editor) encode(n *yaml.Node, collections yaml.Style) string {
	n = tree.Detached(n)
	tree.Walk(n, func(n *yaml.Node) {
		n.HeadComment, n.LineComment, n.FootComment = "", "", ""
		switch {
		case n.Kind != yaml.ScalarNode:
			n.Style = n.Style&yaml.TaggedStyle | collections
		case tree.IsNull(n) && n.Value == "":
			n.Value = "null"
		case isBlockScalar(n) || hasControl(n.Value):
			n.Style = n.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
		}
	})
	text, err := yamlio.Encode(n)
	if err != nil {
		e.fault = errors.New("the change cannot be written as YAML")
	}
	return string(text)
}

func (e *editor) jsonText(n *yaml.Node) string {
	var parts []string
	switch {
	case tree.IsMap(n):
		for key, value := range tree.Pairs(n) {
			parts = append(parts, tree.JSON(tree.String(key.Value))+e.colon+e.jsonText(value))
		}
		return "{" + strings.Join(parts, e.comma) + "}"
	case tree.IsList(n):
		for _, item := range n.Content {
			parts = append(parts, e.jsonText(item))
		}
		return "[" + strings.Join(parts, e.comma) + "]"
	case tree.IsScalar(n) && !tree.IsString(n) && isJSON(n.Value):
		return n.Value
	case n.ShortTag() == yaml.NodeTagFloat && tree.IsString(n), !utf8.ValidString(Text(n)):
		e.fault = errors.New("JSON cannot hold binary data, an infinity or a NaN")
	}
	return tree.JSON(n)
}
