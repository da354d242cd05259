package bounded

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// A number in a list takes this many bytes.
const bytesPerElement = 8

// Functions returns replacements for the functions of sprig that can make a
// huge or endless value from a small one, or whose result is in the order of a map.
func (g *Guard) Functions() template.FuncMap {
	originals := sprig.TxtFuncMap()
	originals["print"], originals["printf"], originals["println"] = fmt.Sprint, fmt.Sprintf, fmt.Sprintln
	functions := template.FuncMap{"keys": sortedKeys, "values": sortedValues}
	for name, size := range sizesAhead() {
		functions[name] = g.wrap(originals[name], size)
	}
	for _, name := range []string{"print", "printf", "println", "cat", "concat", "join", "quote", "b64enc", "toString"} {
		functions[name] = g.wrap(originals[name], nil)
	}
	for _, name := range []string{"set", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"} {
		functions[name] = g.keepFinite(originals[name])
	}
	return functions
}

type sizeOf func(args []reflect.Value) float64

func sizesAhead() map[string]sizeOf {
	number := func(arg reflect.Value) float64 { return float64(arg.Int()) }
	count := func(args []reflect.Value) float64 { return number(args[0]) }
	indented := func(args []reflect.Value) float64 {
		return number(args[0])*float64(1+strings.Count(args[1].String(), "\n")) + float64(args[1].Len())
	}
	return map[string]sizeOf{
		"randAlphaNum": count, "randAlpha": count, "randNumeric": count, "randAscii": count, "randBytes": count,
		"indent": indented, "nindent": indented,
		"repeat": func(args []reflect.Value) float64 { return number(args[0]) * float64(args[1].Len()) },
		"replace": func(args []reflect.Value) float64 {
			return float64(strings.Count(args[2].String(), args[0].String())) * float64(args[1].Len())
		},
		"until": func(args []reflect.Value) float64 { return math.Abs(number(args[0])) * bytesPerElement },
		"untilStep": func(args []reflect.Value) float64 {
			return math.Abs(number(args[1])-number(args[0])) / max(1, math.Abs(number(args[2]))) * bytesPerElement
		},
		"seq": func(args []reflect.Value) float64 {
			bounds := append(args[0].Interface().([]int), 0)
			return (float64(slices.Max(bounds)) - float64(slices.Min(bounds))) * bytesPerElement
		},
	}
}

// wrap panics past a limit, which text/template turns into the error of the call.
func (g *Guard) wrap(original any, ahead sizeOf) any {
	function := reflect.ValueOf(original)
	admit := func(size float64) {
		if err := g.admit(size); err != nil {
			panic(err)
		}
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		if ahead != nil {
			admit(ahead(args))
		}
		results := call(function, args)
		if kind := results[0].Kind(); kind == reflect.String || kind == reflect.Slice {
			admit(float64(results[0].Len()))
		} else if kind == reflect.Interface && results[0].Elem().Kind() == reflect.Slice {
			admit(float64(results[0].Elem().Len()) * bytesPerElement)
		}
		return results
	}).Interface()
}

func call(function reflect.Value, args []reflect.Value) []reflect.Value {
	if function.Type().IsVariadic() {
		return function.CallSlice(args)
	}
	return function.Call(args)
}

func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func sortedValues(dict map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}
