package schema_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/cli"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/testkit"
)

const module = "github.com/strata-krm/strata"

func oneOf[T any](values ...T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		s.Enum = append(s.Enum, value)
	}
	return s
}

// byHand has the schemas that reflection cannot see.
func byHand(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[yaml.Node]():
		return &jsonschema.Schema{Comments: "any YAML"}
	case reflect.TypeFor[filters.Policy]():
		return oneOf(filters.Default, filters.Strict, filters.Lenient)
	case reflect.TypeFor[managed.DataType]():
		return oneOf(managed.Secret, managed.ConfigMap, managed.KubernetesResource)
	default:
		return nil
	}
}

func generate(t *testing.T) *jsonschema.Schema {
	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true, Mapper: byHand}
	t.Chdir(filepath.Join("..", "..", ".."))
	for _, dir := range []string{"fn", "filters", "internal/krm/fleetapi", "internal/kube/backref"} {
		if err := reflector.AddGoComments(module, dir, jsonschema.WithFullComment()); err != nil {
			t.Fatal(err)
		}
	}
	for name, comment := range reflector.CommentMap {
		reflector.CommentMap[name] = strings.Join(strings.Fields(comment), " ")
	}
	document := func(apiVersion, kind string, spec *jsonschema.Schema) *jsonschema.Schema {
		s := &jsonschema.Schema{Properties: jsonschema.NewProperties(), If: &jsonschema.Schema{Properties: jsonschema.NewProperties(), Required: []string{"kind"}}}
		s.If.Properties.Set("kind", &jsonschema.Schema{Const: kind})
		s.Then, s.Properties, spec.Version = &jsonschema.Schema{Properties: s.Properties}, nil, ""
		s.Then.Properties.Set("apiVersion", &jsonschema.Schema{Const: apiVersion})
		s.Then.Properties.Set("spec", spec)
		return s
	}
	root := &jsonschema.Schema{
		Version: "http://json-schema.org/draft-07/schema#", Title: "Strata configuration", Type: "object",
		Properties: jsonschema.NewProperties(), Required: []string{"apiVersion", "kind"}, AdditionalProperties: jsonschema.FalseSchema,
		AllOf: []*jsonschema.Schema{
			document(fn.APIVersion, fn.Kind, reflector.Reflect(fn.Spec{})),
			document("automation.kubensync.com/v1alpha1", "ManagedResource", reflector.Reflect(managed.Spec{})),
		},
	}
	root.Properties.Set("apiVersion", &jsonschema.Schema{Type: "string"})
	root.Properties.Set("kind", oneOf(fn.Kind, "ManagedResource"))
	for _, name := range []string{"metadata", "spec", "status"} {
		root.Properties.Set(name, &jsonschema.Schema{Type: "object"})
	}
	either := &jsonschema.Schema{Version: root.Version, Title: root.Title, Type: "object", Then: root}
	root.Version, root.Title = "", ""
	either.If = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Required: []string{"apiVersion"}}, {Required: []string{"kind"}}}}
	either.Else = projectFile(reflector.Reflect(filters.Acceptance{}))
	return either
}

func projectFile(acceptance *jsonschema.Schema) *jsonschema.Schema {
	acceptance.Version = ""
	layer := func(widest project.Scope) *jsonschema.Schema {
		s := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
		for _, key := range cli.ProjectKeys() {
			value := &jsonschema.Schema{Type: "string"}
			if key.Name == project.AcceptKey {
				value = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{value, acceptance}}
			}
			if key.IsList {
				value = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "array", Items: value}, value}}
			} else if key.IsBool {
				value.Type = "boolean"
			}
			value.Description = strings.ReplaceAll(strings.TrimSuffix(key.Usage, "; may be repeated"), "`", "")
			if key.Scope <= widest {
				s.Properties.Set(key.Name, value)
			}
		}
		return s
	}
	file, estate := layer(project.WholeRun), layer(project.Anywhere)
	estate.Required = []string{project.NameKey}
	estate.Properties.Set(project.NameKey, &jsonschema.Schema{Type: "string", Description: "the estate's name"})
	file.Properties.Set(project.EstatesKey, &jsonschema.Schema{
		Type: "array", Items: estate, Description: "several runs with one report; each adds to the keys at the top",
	})
	return file
}

func TestTheSchemaIsThatOfTheTypes(t *testing.T) {
	file, err := filepath.Abs("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.MarshalIndent(generate(t), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	testkit.Golden(t, file, string(text)+"\n")
}
