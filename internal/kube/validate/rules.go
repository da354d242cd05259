package validate

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// customStrategy runs a CRD's CEL rules apart from its schema. The server skips
// them when a resource breaks the schema, which would let one fault hide another.
type customStrategy struct {
	strategy // has the schema without its rules
	// forNew gives a new resource the same verdict as strategy, in less time.
	forNew strategy
	schema *structural.Structural
	rules  *cel.Validator
}

func withoutRules(schema *structural.Structural) *structural.Structural {
	bare := schema.DeepCopy()
	visitor := structural.Visitor{Structural: func(s *structural.Structural) bool {
		s.XValidations = nil
		return true
	}}
	visitor.Visit(bare)
	return bare
}

func (s customStrategy) Validate(ctx context.Context, obj runtime.Object) field.ErrorList {
	return s.addBrokenRules(ctx, s.forNew.Validate(ctx, obj), obj.(*unstructured.Unstructured).Object, nil)
}

func (s customStrategy) ValidateUpdate(ctx context.Context, obj, old runtime.Object) field.ErrorList {
	fields, oldFields := obj.(*unstructured.Unstructured).Object, old.(*unstructured.Unstructured).Object
	unchanged := common.NewCorrelatedObject(fields, oldFields, &model.Structural{Structural: s.schema})
	errs := s.strategy.ValidateUpdate(ctx, obj, old)
	return s.addBrokenRules(ctx, errs, fields, oldFields, cel.WithRatcheting(unchanged))
}

func (s customStrategy) addBrokenRules(
	ctx context.Context, errs field.ErrorList, fields, oldFields map[string]any, options ...cel.Option,
) field.ErrorList {
	for _, err := range errs {
		moveField(err)
	}
	if s.rules == nil || slices.ContainsFunc(errs, isTooLarge) {
		return errs
	}
	if longest(fields) > maxElements {
		err := fmt.Errorf("CEL rules are not run on a resource with a list or map of over %d elements", maxElements)
		return append(errs, field.InternalError(nil, err))
	}
	broken, budget := s.rules.Validate(ctx, nil, nil, fields, oldFields, celconfig.RuntimeCELCostBudget, options...)
	if budget < 0 { // which rules had their turn before then is a matter of chance
		at := costliest(ctx, s.rules, nil, fields, oldFields)
		return append(errs, field.Forbidden(at, "the CRD's CEL rules exceed the API server's cost limit on this value"))
	}
	if len(errs) > 0 {
		broken = slices.DeleteFunc(broken, couldNotEvaluate)
	}
	return append(errs, broken...)
}

// fieldInText matches the refusals of a schema that name their field only in their text.
var fieldInText = regexp.MustCompile(`^"(?P<field>.*)" (?P<text>must (?:not )?validate .*)$|` +
	`^Checked value (?P<text>must be of type \w+ with format \w+) in (?P<field>.*)$`)

func moveField(err *field.Error) {
	if text := err.Detail; fieldInText.MatchString(text) {
		err.Field = fieldInText.ReplaceAllString(text, "$field")
		err.Detail = fieldInText.ReplaceAllString(text, "$text")
		err.BadValue = nil
	}
}

// maxElements bounds the time of a rule that walks a list. CEL's cost limit does not: counting
// the cost takes time by the square of the list's length, and minutes before the limit is reached.
const maxElements = 20_000

// longest returns the length of the longest list or map in value.
func longest(value any) (length int) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			length = max(length, len(value), longest(element))
		}
	case map[string]any:
		for _, element := range value {
			length = max(length, len(value), longest(element))
		}
	}
	return length
}

// isTooLarge reports whether a value breaks one of the bounds that keep the cost of the rules down.
func isTooLarge(err *field.Error) bool {
	return err.Type == field.ErrorTypeTooLong || err.Type == field.ErrorTypeTooMany
}

// couldNotEvaluate reports whether a rule met a missing or mistyped field, which the schema has refused already.
func couldNotEvaluate(err *field.Error) bool {
	return strings.Contains(err.Detail, " evaluating rule: ") ||
		strings.Contains(err.Detail, "call arguments did not match")
}

// costliest returns the innermost field at or below path whose rules exceed the cost limit by themselves.
func costliest(ctx context.Context, rules *cel.Validator, path *field.Path, value, old any) *field.Path {
	fields, _ := value.(map[string]any)
	oldFields, _ := old.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(rules.Properties)) {
		inner, value, old := rules.Properties[name], fields[name], oldFields[name]
		if _, budget := inner.Validate(ctx, nil, nil, value, old, celconfig.RuntimeCELCostBudget); budget < 0 {
			return costliest(ctx, &inner, path.Child(name), value, old)
		}
	}
	return path
}
