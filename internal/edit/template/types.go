package template

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// plain returns text as YAML reads it without quotes.
func plain(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	n.Tag = n.ShortTag()
	return n
}

// restoreTypes lets bare values such as 8080 and true be numbers and booleans
// again, except in the fields that hold text. Nothing becomes null.
func restoreTypes(document *yaml.Node, untyped map[*yaml.Node]bool) {
	if len(untyped) > 0 {
		typer(untyped).visit(document, nil)
	}
}

type typer map[*yaml.Node]bool

// visit takes the Go type that Kubernetes has for n, or nil if it is not known.
func (untyped typer) visit(n *yaml.Node, t reflect.Type) {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil && tree.IsMap(n) {
		t = scheme.Scheme.AllKnownTypes()[schema.FromAPIVersionAndKind(tree.Text(n, "apiVersion"),
			tree.Text(n, "kind"))]
	}
	for key, value := range tree.Pairs(n) {
		untyped.visit(value, typeOfField(t, key.Value))
	}
	for _, item := range tree.Items(n) {
		untyped.visit(item, typeOfElement(t))
	}
	if wasNumber, found := untyped[n]; found {
		if read := plain(n.Value); !tree.IsNull(read) && takes(t, read, wasNumber) {
			n.Tag, n.Style = read.Tag, 0
		}
	}
}

// takes reports whether a field of type t should have the number or boolean read, and not its text.
func takes(t reflect.Type, read *yaml.Node, wasNumber bool) bool {
	if t != nil && (t.Kind() == reflect.String || t.Kind() == reflect.Slice) {
		return false
	}
	if t != nil && t.Kind() != reflect.Struct {
		return true
	}
	// The field may take either, so the text must survive: 1.10, 007 and no do not.
	return wasNumber || tree.JSON(read) == read.Value
}

func typeOfElement(t reflect.Type) reflect.Type {
	if t == nil || t.Kind() != reflect.Slice && t.Kind() != reflect.Map {
		return nil
	}
	if t.Elem().Name() == "RawExtension" { // an item of a List, which has its own kind
		return nil
	}
	return t.Elem()
}

func typeOfField(t reflect.Type, key string) reflect.Type {
	if t != nil && t.Kind() == reflect.Map {
		return t.Elem()
	}
	if field := structField(t, key); field != nil {
		return field
	}
	// Custom resources follow the conventions of the built-in ones.
	switch {
	case slices.Contains([]string{"labels", "annotations", "matchLabels", "nodeSelector"}, key):
		return reflect.TypeFor[map[string]string]()
	case key == "name", key == "namespace", strings.HasSuffix(key, "Name"), strings.HasSuffix(key, "Namespace"):
		return reflect.TypeFor[string]()
	case key == "namespaces":
		return reflect.TypeFor[[]string]()
	}
	return nil
}

func structField(t reflect.Type, key string) reflect.Type {
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			if inner := structField(field.Type, key); inner != nil {
				return inner
			}
		} else if name == key {
			return field.Type
		}
	}
	return nil
}
