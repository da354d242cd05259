package tree

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Value returns what kubectl reads from n: nil, bool, string, json.Number,
// []any or map[string]any. So an unquoted yes is true and a date is a string.
func Value(n *yaml.Node) any {
	switch {
	case IsMap(n):
		fields := make(map[string]any, len(n.Content)/2)
		for key, value := range Pairs(n) {
			fields[key.Value] = Value(value)
		}
		return fields
	case IsList(n):
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = Value(item)
		}
		return items
	case IsNull(n):
		return nil
	default:
		return scalarValue(n)
	}
}

func scalarValue(n *yaml.Node) any {
	switch n.ShortTag() {
	case yaml.NodeTagString, yaml.NodeTagBool:
		if value, ok := yaml11Bool(n.Value); ok && (n.Style == 0 || n.ShortTag() == yaml.NodeTagBool) {
			return value
		}
	case yaml.NodeTagInt, yaml.NodeTagFloat:
		if number, ok := canonicalNumber(n.Value); ok {
			return number
		}
	case "!!binary":
		if decoded, err := base64.StdEncoding.DecodeString(n.Value); err == nil {
			return string([]rune(string(decoded))) // as JSON carries it
		}
	}
	return n.Value
}

func yaml11Bool(text string) (value, ok bool) {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return false, true
	}
	return false, false
}

// canonicalNumber gives each number one spelling, so that 0x10, 16 and 16.0 compare equal.
func canonicalNumber(text string) (json.Number, bool) {
	text = strings.ReplaceAll(text, "_", "")
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return json.Number(strconv.FormatInt(i, 10)), true
	}
	if u, err := strconv.ParseUint(text, 0, 64); err == nil {
		return json.Number(strconv.FormatUint(u, 10)), true
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return "", false
	}
	if f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
		return json.Number(strconv.FormatInt(int64(f), 10)), true
	}
	return json.Number(strconv.FormatFloat(f, 'g', -1, 64)), true
}

// IsTrue reports whether kubectl reads the value at keys as true.
func IsTrue(n *yaml.Node, keys ...string) bool {
	n = Get(n, keys...)
	return IsScalar(n) && scalarValue(n) == true
}

// IsString reports whether kubectl reads n as a string.
func IsString(n *yaml.Node) bool {
	if !IsScalar(n) {
		return false
	}
	_, ok := scalarValue(n).(string)
	return ok
}

// FromValue is the inverse of Value. Keys come out sorted.
func FromValue(value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		m := Map()
		for _, key := range slices.Sorted(maps.Keys(value)) {
			m.Content = append(m.Content, String(key), FromValue(value[key]))
		}
		return m
	case []any:
		list := List()
		for _, item := range value {
			list.Content = append(list.Content, FromValue(item))
		}
		return list
	case string:
		return String(value)
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull, Value: "null"}
	default:
		n := &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
		n.Tag = n.ShortTag()
		return n
	}
}

// JSON returns n as compact JSON with sorted keys. Nodes that are Equal give the same text.
func JSON(n *yaml.Node) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(Value(n)) // Value yields nothing that JSON cannot hold
	return strings.TrimSuffix(text.String(), "\n")
}

// Equal reports whether a and b hold the same data, whatever their order of keys, style and comments.
func Equal(a, b *yaml.Node) bool {
	switch {
	case a == b:
		return true
	case IsNull(a) || IsNull(b):
		return IsNull(a) && IsNull(b)
	case a.Kind != b.Kind || len(a.Content) != len(b.Content):
		return false
	case IsList(a):
		return slices.EqualFunc(a.Content, b.Content, Equal)
	case IsMap(a):
		return equalMaps(a, b)
	default:
		return a.Value == b.Value && a.Tag == b.Tag && a.Style == b.Style || scalarValue(a) == scalarValue(b)
	}
}

func equalMaps(a, b *yaml.Node) bool {
	var fields map[string]*yaml.Node // built only if the keys are in another order
	for i := 0; i+1 < len(a.Content); i += 2 {
		other := b.Content[i+1]
		if key := a.Content[i].Value; key != b.Content[i].Value {
			if fields == nil {
				fields = Fields(b)
			}
			other = fields[key]
		}
		if other == nil || !Equal(a.Content[i+1], other) {
			return false
		}
	}
	return true
}
