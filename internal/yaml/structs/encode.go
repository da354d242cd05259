package structs

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Encode is the reverse of Decode: it returns the node from which Decode would fill value.
func Encode(value any) *yaml.Node { return encode(reflect.ValueOf(value)) }

// MarshalJSON is the body of that method for a type that holds a *yaml.Node, which encoding/json cannot write.
func MarshalJSON(value any) ([]byte, error) { return []byte(tree.JSON(Encode(value))), nil }

// UnmarshalJSON is the body of that method for a type that holds a *yaml.Node.
// Like encoding/json, it passes over unknown fields.
func UnmarshalJSON(text []byte, into any) error {
	documents, err := yamlio.Parse(text)
	if err != nil || len(documents) == 0 {
		return err
	}
	_, err = DecodeLoosely(tree.Detached(documents[0]), "", into)
	return err
}

func encode(value reflect.Value) *yaml.Node {
	switch kind := value.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice) && value.IsNil():
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull, Value: "null"}
	case value.Type() == reflect.TypeFor[*yaml.Node]():
		return value.Interface().(*yaml.Node)
	case kind == reflect.Pointer:
		return encode(value.Elem())
	case kind == reflect.Struct:
		return encodeFields(value, tree.Map())
	case kind == reflect.Map:
		n, keys := tree.Map(), value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			n.Content = append(n.Content, tree.String(key.String()), encode(value.MapIndex(key)))
		}
		return n
	case kind == reflect.Slice:
		n := tree.List()
		for _, element := range value.Seq2() {
			n.Content = append(n.Content, encode(element))
		}
		return n
	case kind == reflect.Bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagBool, Value: strconv.FormatBool(value.Bool())}
	case value.CanInt():
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagInt, Value: strconv.FormatInt(value.Int(), 10)}
	default:
		return tree.String(value.String())
	}
}

// encodeFields leaves out the fields that are zero, which Decode cannot tell from absent ones.
func encodeFields(of reflect.Value, n *yaml.Node) *yaml.Node {
	for name, field := range fieldsOf(of) {
		if !field.IsZero() {
			tree.Set(n, name, encode(field))
		}
	}
	return n
}
