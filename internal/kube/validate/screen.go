package validate

import (
	"reflect"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"
)

// screened asks the server's validator only about the resources that a screen stops. That validator knows
// each fault's path, but it sets itself up anew for every value, which costs more than all its rules.
type screened struct {
	validation.SchemaValidator
	screen *screen
}

func (s screened) Validate(value any, options ...validation.ValidationOption) *openapi.Result {
	if s.screen.passes(value) {
		return &openapi.Result{}
	}
	return s.SchemaValidator.Validate(value, options...)
}

// screen holds the server's rules for one field of a schema, set up once.
type screen struct {
	// rules judge the value itself, and not those within it.
	rules *openapi.SchemaValidator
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
	s.rules = openapi.NewSchemaValidator(&spec.Schema{SchemaProps: own}, nil, "", strfmt.Default)
	bare := spec.SchemaProps{Type: own.Type, Nullable: own.Nullable, Description: own.Description, Default: own.Default}
	if len(own.Type) == 1 && reflect.DeepEqual(own, bare) {
		s.onlyType = own.Type[0]
	}
	return s
}

// passes reports whether value is valid. A nil screen passes anything.
func (s *screen) passes(value any) bool {
	if s == nil {
		return true
	}
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			field, listed := s.fields[name]
			if !listed {
				field = s.otherFields
			}
			if !field.passes(inner) {
				return false
			}
		}
	case []any:
		for _, inner := range value {
			if !s.items.passes(inner) {
				return false
			}
		}
	}
	return hasType(value, s.onlyType) || s.rules.Validate(value).IsValid()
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
