// Package crd reads from CustomResourceDefinitions which fields of a custom resource name another resource.
package crd

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Schemas holds the versions of each kind that has a definition.
type Schemas map[groupKind][]*yaml.Node

type groupKind struct{ group, kind string }

// SchemasOf indexes definitions. Of two for one kind, the later wins.
func SchemasOf(definitions []*yaml.RNode) Schemas {
	schemas := Schemas{}
	for _, definition := range definitions {
		spec := tree.Get(definition.YNode(), "spec")
		schemas[groupKind{tree.Text(spec, "group"), tree.Text(spec, "names", "kind")}] = tree.Items(spec, "versions")
	}
	return schemas
}

// Of returns the schema of a kind's version, or the zero Field.
func (s Schemas) Of(group, version, kind string) Field {
	for _, v := range s[groupKind{group, kind}] {
		if tree.Text(v, "name") == version {
			return Field{schema: tree.Get(v, "schema", "openAPIV3Schema")}
		}
	}
	return Field{}
}

// Field is the schema of one field, in which a list stands for its elements. The zero value knows nothing.
type Field struct {
	key, parentKey string
	// outer is the schema as the parent gives it. It differs from schema for a list.
	outer, schema *yaml.Node
}

// Known reports whether f has a schema.
func (f Field) Known() bool { return f.schema != nil }

// Child returns the schema of one of f's fields.
func (f Field) Child(key string) Field {
	outer := tree.Get(f.schema, "properties", key)
	if other := tree.Get(f.schema, "additionalProperties"); outer == nil && tree.IsMap(other) {
		outer = other
	}
	if outer == nil {
		return Field{}
	}
	child := Field{key: key, parentKey: f.key, outer: outer, schema: outer}
	for tree.IsMap(tree.Get(child.schema, "items")) {
		child.schema = tree.Get(child.schema, "items")
	}
	return child
}

// Lacks reports whether the API server would drop a field of that name from f.
func (f Field) Lacks(key string) bool {
	isSet := func(option string) bool { return tree.Text(f.schema, option) == "true" }
	return tree.Get(f.schema, "properties") != nil && !f.Child(key).Known() &&
		!isSet("x-kubernetes-preserve-unknown-fields") && !isSet("x-kubernetes-embedded-resource") &&
		!isSet("additionalProperties")
}

// descriptions returns that of the field and, for a list, that of its elements.
func (f Field) descriptions() []string {
	if f.outer == f.schema {
		return []string{tree.Text(f.schema, "description")}
	}
	return []string{tree.Text(f.outer, "description"), tree.Text(f.schema, "description")}
}
