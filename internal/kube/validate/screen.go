package validate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// screened runs the rules of the server's validator field by field. That validator sets itself up anew for every
// value, which costs more than all its rules, and compares each fault with all those before it.
type screened struct {
	validation.SchemaValidator
	screen *screen
}

func (s screened) Validate(value any, _ ...validation.ValidationOption) *openapi.Result {
	result := &openapi.Result{}
	s.screen.judge(value, nil, result)
	return result
}

// screen holds the server's rules for one field of a schema, set up once.
type screen struct {
	// rules judge the value itself, and not those within it.
	rules *openapi.SchemaValidator
	own   spec.SchemaProps
	// onlyType is the field's type, if the rules ask for nothing else.
	onlyType           string
	fields             map[string]*screen
	otherFields, items *screen
}

func newScreen(schema spec.Schema) *screen {
	s, own := &screen{fields: map[string]*screen{}}, schema.SchemaProps
	for name, field := range own.Properties {
		s.fields[name] = newScreen(field)
	}
	// A schema that forbids other fields keeps its own, since its rules need them to tell the two apart.
	if others := own.AdditionalProperties; others == nil || others.Allows {
		own.Properties, own.AdditionalProperties = nil, nil
		if others != nil && others.Schema != nil {
			s.otherFields = newScreen(*others.Schema)
		}
	}
	if own.Items != nil && own.Items.Schema != nil {
		s.items, own.Items = newScreen(*own.Items.Schema), nil
	}
	s.own, s.rules = own, openapi.NewSchemaValidator(&spec.Schema{SchemaProps: own}, nil, "", strfmt.Default)
	bare := spec.SchemaProps{Type: own.Type, Nullable: own.Nullable, Description: own.Description, Default: own.Default}
	if len(own.Type) == 1 && reflect.DeepEqual(own, bare) {
		s.onlyType = own.Type[0]
	}
	return s
}

// judge adds the faults of value, which steps lead to, to result. A nil screen passes anything.
func (s *screen) judge(value any, steps []tree.Step, result *openapi.Result) {
	if s == nil {
		return
	}
	if !hasType(value, s.onlyType) && !s.rules.Validate(value).IsValid() {
		// A validator words its faults with the path that it was set up with.
		placed := openapi.NewSchemaValidator(&spec.Schema{SchemaProps: s.own}, nil, schemaPath(steps), strfmt.Default)
		result.Errors = append(result.Errors, placed.Validate(value).Errors...)
	}
	steps = slices.Grow(steps, 1) // the children share the room for their step
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			field, listed := s.fields[name]
			if !listed {
				field = s.otherFields
			}
			field.judge(inner, append(steps, tree.Step{Key: name}), result)
		}
	case []any:
		for i, inner := range value {
			s.items.judge(inner, append(steps, tree.Step{InList: true, Index: i}), result)
		}
	}
}

// schemaPath spells steps as the server's validator does.
func schemaPath(steps []tree.Step) string {
	var path strings.Builder
	for _, step := range steps {
		if step.InList {
			fmt.Fprintf(&path, "[%d]", step.Index)
		} else {
			path.WriteString("." + step.Key)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// hasType reports whether value is plainly of a schema's type. It leaves nulls and fractions to the rules.
func hasType(value any, name string) bool {
	switch value.(type) {
	case map[string]any:
		return name == "object"
	case []any:
		return name == "array"
	case string:
		return name == "string"
	case int64:
		return name == "integer"
	case bool:
		return name == "boolean"
	default:
		return false
	}
}
