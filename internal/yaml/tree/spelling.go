package tree

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/internal/finding"
)

// AsText returns the text that Fleet, Helm and kubectl make of a scalar that is a key, or is bound for a string.
// They read it as YAML 1.1 first, so an unquoted yes or True is "true", 1.30 is "1.3" and 010 is "8".
func AsText(n *yaml.Node) string {
	if !IsScalar(n) {
		return ""
	}
	text := n.Value
	if !IsString(n) {
		_ = kubeyaml.Unmarshal([]byte(n.Value), &text) // what it cannot read keeps its spelling
	}
	return text
}

// Respell makes the scalar n the string that AsText gives. If that is other text, it returns a warning that quotes
// both, so n must be no secret.
func Respell(n *yaml.Node, field Path) []finding.Finding {
	if !IsScalar(n) || IsString(n) {
		return nil
	}
	was := n.Value
	SetText(n, AsText(n))
	if n.Value == was {
		return nil
	}
	return []finding.Finding{
		Errorf(n, field, "the unquoted %s is read as %q; quote it to keep its spelling", was, n.Value),
	}
}

// RespellKeys applies Respell to every key below n. Of keys that become one, the last counts.
func RespellKeys(n *yaml.Node, field Path) (warnings []finding.Finding) {
	for i, item := range Items(n) {
		warnings = append(warnings, RespellKeys(item, field.Index(i))...)
	}
	respelled := false
	for key, value := range Pairs(n) {
		at := field.Key(key.Value)
		if warning := Respell(key, at); warning != nil {
			warnings, respelled = append(warnings, warning...), true
		}
		warnings = append(warnings, RespellKeys(value, at)...)
	}
	if respelled {
		last := Fields(n)
		var kept []*yaml.Node
		for key, value := range Pairs(n) {
			if last[key.Value] == value {
				kept = append(kept, key, value)
			}
		}
		n.Content = kept
	}
	return warnings
}
