package template

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/strata-krm/strata/internal/finding"
)

const missingAdvice = "check its spelling, test for it with `if`, or give it a `default`"

// call runs a function, whose body the sandbox counts.
func (r *Renderer) call(f function, given []any) (any, error) {
	if r.template.readsCells {
		for i := range given {
			var err error
			if given[i], err = f.readCell(i, given[i]); err != nil {
				return nil, err
			}
		}
	}
	args, err := f.arguments(given)
	switch {
	case err != nil:
		return nil, err
	case f.is("div", "divf") && len(args) > 0 && slices.ContainsFunc(args[1:], isZero):
		return nil, refusef("%s divides by zero", f.name) // sprout would return whatever the processor makes of it
	case f.is("set") && len(args) == 3 && !isCollection(args[0]) && isCollection(args[2]):
		args = []any{args[2], args[0], args[1]} // sprout takes the map first or last, and the sandbox first
	}
	r.sawBinary = false
	result, err := f.invoke(args)
	if r.sawBinary && f.encodes() {
		return nil, refusef("%s is given bytes that are not UTF-8 text; use base64Encode", f.name)
	} else if err != nil {
		return nil, err
	}
	return r.mark(f, given, result)
}

func isZero(value any) bool {
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	return err == nil && number == 0
}

// arguments fits what a template passes to the parameters of f.
func (f function) arguments(given []any) ([]any, error) {
	signature := f.body.Type()
	fixed := signature.NumIn()
	if signature.IsVariadic() {
		fixed--
	}
	if len(given) < fixed || len(given) > fixed && !signature.IsVariadic() {
		return nil, refusef("%s is given %d arguments, and needs %d", f.name, len(given), fixed)
	}
	args := make([]any, len(given))
	for i, arg := range given {
		want := signature.In(min(i, signature.NumIn()-1))
		if i >= fixed {
			want = want.Elem()
		}
		if isAbsent(arg) && (!f.takesAbsent() || want.Kind() != reflect.Interface && want.Kind() != reflect.Map) {
			return nil, refusef("%s is given a missing key; %s", f.name, missingAdvice)
		}
		if text, marked := arg.(fragment); marked && !f.chooses() {
			arg = string(text)
		}
		if labels, ok := arg.(map[string]string); ok &&
			f.is("get", "dig", "hasKey", "keys", "values", "pluck", "pick", "omit", "merge", "mergeOverwrite") {
			arg = anyMap(labels)
		}
		var fits bool
		if args[i], fits = convert(arg, want); !fits {
			return nil, refusef(
				"argument %d of %s must be %s, not %s", i+1, f.name, typeName(want), typeName(reflect.TypeOf(arg)))
		}
	}
	return args, nil
}

func convert(arg any, want reflect.Type) (converted any, fits bool) {
	v, zero := reflect.ValueOf(arg), reflect.Zero(want)
	switch {
	case !v.IsValid():
		return zero.Interface(), true
	case v.Type().AssignableTo(want):
		return arg, true
	case v.Kind() == reflect.String && want.Kind() == reflect.String, (v.CanInt() || v.CanUint()) &&
		(zero.CanInt() || zero.CanFloat()):
		return v.Convert(want).Interface(), true
	}
	return nil, false
}

func typeName(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a floating-point number"
	case t.Kind() == reflect.Map:
		return "a map"
	case t.Kind() == reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}

// invoke drops the errors of sprout, which quote their arguments. text/template turns a panic into an error.
func (f function) invoke(args []any) (any, error) {
	values := make([]reflect.Value, len(args))
	for i := range args {
		if values[i] = reflect.ValueOf(args[i]); args[i] == nil {
			values[i] = reflect.ValueOf(&args[i]).Elem()
		}
	}
	results := f.body.Call(values)
	if len(results) == 1 || results[1].IsNil() {
		return results[0].Interface(), nil
	}
	if refusal, ok := errors.AsType[finding.Finding](results[1].Interface().(error)); ok {
		return nil, refusal
	}
	return nil, refusef("%s fails on the value that it is given", f.name)
}

func anyMap(texts map[string]string) map[string]any {
	dict := make(map[string]any, len(texts))
	for key, text := range texts {
		dict[key] = text
	}
	return dict
}

// deepCopy copies the maps and lists that a template can change.
func deepCopy(value any) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, field := range value {
			copied[key] = deepCopy(field)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = deepCopy(item)
		}
		return copied
	}
	return value
}
