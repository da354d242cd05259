package tree

import (
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// JSON, YAML and TOML agree on these numbers. They do not on 007 or 1_000.
var decimal = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([eE][-+]\d+)?)?$`)

// Untyped reads text that came with no type, such as a spreadsheet's cell, as a truth value or a number if it can.
func Untyped(text string) *yaml.Node {
	truth, isBool := yaml11Bool(strings.ToLower(text))
	switch {
	case isBool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagBool, Value: strconv.FormatBool(truth)}
	case !decimal.MatchString(text):
		return String(text)
	case strings.Contains(text, "."):
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagFloat, Value: text}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagInt, Value: text}
	}
}

// Truth reads a cell that is to be true or false. Databases export those as 1 and 0.
func Truth(text string) (truth, isTruth bool) {
	if text == "0" || text == "1" {
		return text == "1", true
	}
	return yaml11Bool(strings.ToLower(text))
}
