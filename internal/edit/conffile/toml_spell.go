package conffile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

func needsHeader(n *yaml.Node) bool { return tree.IsMap(n) || isListOfMaps(n) }

// tablesText returns a map as a [table], or a list of maps as [[tables]], with those below them.
func (e *tomlEditor) tablesText(n *yaml.Node, path []string) string {
	var text strings.Builder
	for _, element := range tree.Items(n) {
		pairs, below := e.bodyText(element, path)
		text.WriteString(e.gap + "[[" + keyText(path) + "]]\n" + pairs + below)
	}
	if tree.IsMap(n) {
		pairs, below := e.bodyText(n, path)
		if pairs != "" || below == "" {
			text.WriteString(e.gap + "[" + keyText(path) + "]\n")
		}
		text.WriteString(pairs + below)
	}
	return text.String()
}

func (e *tomlEditor) bodyText(table *yaml.Node, path []string) (pairs, below string) {
	var pairsText, belowText strings.Builder
	for key, value := range tree.Pairs(table) {
		if needsHeader(value) {
			belowText.WriteString(e.tablesText(value, append(slices.Clip(path), key.Value)))
		} else {
			pairsText.WriteString(e.pairText(nil, key.Value, value) + "\n")
		}
	}
	return pairsText.String(), belowText.String()
}

func (e *tomlEditor) pairText(dots []string, key string, value *yaml.Node) string {
	return keyText(append(slices.Clip(dots), key)) + e.equals + e.valueText(value, nil)
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func keyText(parts []string) string {
	spelled := slices.Clone(parts)
	for i, part := range parts {
		if !bareKey.MatchString(part) {
			spelled[i] = basicString(part)
		}
	}
	return strings.Join(spelled, ".")
}

// valueText returns n as it may follow an equals sign. old is the value that it replaces, or nil.
func (e *tomlEditor) valueText(n, old *yaml.Node) string {
	if written := e.values[n]; written != nil {
		return strings.ReplaceAll(e.text[written.start:written.end], "\r\n", "\n")
	}
	var parts []string
	switch {
	case tree.IsNull(n):
		e.fault = "TOML has no null; leave the key or the element out"
		return ""
	case tree.IsList(n):
		for _, item := range n.Content {
			parts = append(parts, e.valueText(item, nil))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case tree.IsMap(n):
		for key, value := range tree.Pairs(n) {
			parts = append(parts, e.pairText(nil, key.Value, value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return e.scalarText(n, old)
	}
}

func (e *tomlEditor) scalarText(n, old *yaml.Node) string {
	isFloat := n.ShortTag() == yaml.NodeTagFloat
	switch value := tree.Value(n).(type) {
	case bool:
		return fmt.Sprint(value)
	case json.Number:
		// kustomize turns 3.0 into 3, and TOML tells the two apart.
		isFloat = isFloat || e.file.Respelled && old != nil && old.Tag == yaml.NodeTagFloat
		text := n.Value
		if !isTOMLValue(text) {
			text = value.String()
		}
		if isFloat && !strings.ContainsAny(text, ".eE") {
			text = value.String() + ".0"
		}
		return text
	}
	text, oldIsText := Text(n), old != nil && old.Tag == yaml.NodeTagString
	isDate := n.ShortTag() == timestampTag && !oldIsText || old != nil && old.Tag == timestampTag
	switch {
	case isFloat: // .inf or .nan
		return strings.Replace(strings.ToLower(text), ".", "", 1)
	case !utf8.ValidString(text):
		e.fault = "TOML cannot hold binary data"
		return ""
	case isDate && dateOrTime.MatchString(text) && isTOMLValue(text):
		return text
	case oldIsText && e.text[e.values[old].start] == '\'' && !strings.Contains(text, "'") && !hasControl(text):
		return "'" + text + "'"
	default:
		return basicString(text)
	}
}

var dateOrTime = regexp.MustCompile(`^(\d{4}-|\d\d:)[-+\d:.TtZz ]+$`)

func isTOMLValue(text string) bool { return checkTOML("a = "+text) == nil }

// basicString quotes text with the escapes that TOML 1.0 knows.
func basicString(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case hasControl(string(r)):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
