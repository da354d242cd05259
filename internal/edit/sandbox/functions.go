package sandbox

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// class says what a function does with its arguments.
type class int

const (
	reading    class = iota // it goes through all that they hold
	choosing                // it only tests them, or chooses among them
	collecting              // it makes a list or a dict of values that it does not look into
	storing                 // it puts its last argument into its first
	merging                 // it stores, and goes down into the dicts that its arguments have under one key
)

// cost is what a call of a function counts for.
type cost struct {
	class               class
	steps, bytesPerStep float64
}

func costOf(name string) cost {
	name = strings.ToLower(strings.TrimPrefix(name, "must"))
	has := func(part string) bool { return strings.Contains(name, part) }
	usual, slow := cost{reading, 5, 256}, cost{reading, 20, 8}
	switch name {
	case "default", "empty", "coalesce", "all", "any", "ternary", "get", "dig", "haskey", "unset", "first", "last",
		"typeof", "typeis", "typeislike", "kindof", "kindis":
		usual.class = choosing
	case "list", "tuple", "dict", "pluck", "keys", "values", "pick", "omit", "append", "push", "prepend", "rest",
		"initial", "reverse", "slice", "concat", "compact", "chunk":
		usual.class = collecting
	case "set":
		usual.class = storing
	case "merge", "mergeoverwrite":
		return cost{merging, 20, 32}
	case "bcrypt", "htpasswd", "derivepassword", "genprivatekey", "genca", "genselfsignedcert", "gensignedcert":
		usual.steps = 50_000
	}
	if slices.ContainsFunc([]string{"yaml", "json", "toml", "regex", "semver", "deepcopy"}, has) {
		return slow
	}
	return usual
}

// metered returns a function that counts its calls. It panics past a limit, which text/template makes
// the error of the call.
func (r *Run) metered(name string, original any) any {
	function, cost, size := reflect.ValueOf(original), costOf(name), r.wholeSize
	switch cost.class {
	case choosing:
		return original
	case collecting:
		size, cost.bytesPerStep = ownSize, valuesPerStep*bytesPerElement
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		if cost.class == merging {
			r.weighMerge(append([]map[string]any{args[0].Interface().(map[string]any)},
				args[1].Interface().([]map[string]any)...))
		}
		// only afterwards does it show whether the dict holds itself
		if cost.class == storing || cost.class == merging {
			results, stored := call(function, args), scale{skipsContexts: true}
			stored.add(args[len(args)-1], 0)
			r.spend(cost.steps+stored.size/cost.bytesPerStep, bytesPerEntry)
			return results
		}
		var read float64
		for _, arg := range args {
			read += size(arg)
		}
		if sizeAhead(name, args) > maxBytes {
			panic(errTooLarge)
		}
		r.spend(cost.steps+read/cost.bytesPerStep+comparisons(name, args), 0)
		results := call(function, args)
		made := size(results[0])
		r.spend(made/cost.bytesPerStep, made)
		return results
	}).Interface()
}

func (r *Run) spend(steps, bytes float64) {
	if err := r.meter.spend(steps, bytes); err != nil {
		panic(err)
	}
}

func call(function reflect.Value, args []reflect.Value) []reflect.Value {
	if function.Type().IsVariadic() {
		return function.CallSlice(args)
	}
	return function.Call(args)
}

// sizeAhead returns the size of the result, for the functions that can make a huge one from small arguments.
func sizeAhead(name string, args []reflect.Value) float64 {
	number := func(i int) float64 { return float64(args[i].Int()) }
	switch name {
	case "randAlphaNum", "randAlpha", "randNumeric", "randAscii", "randBytes":
		return number(0)
	case "indent", "nindent":
		return number(0)*float64(1+strings.Count(args[1].String(), "\n")) + ownSize(args[1])
	case "repeat":
		return number(0) * ownSize(args[1])
	case "replace":
		return float64(strings.Count(args[2].String(), args[0].String())) * ownSize(args[1])
	case "join":
		return ownSize(args[0]) * elements(args[1])
	case "concat":
		var sum float64
		for _, list := range args[0].Seq2() {
			sum += ownSize(list)
		}
		return sum
	case "until":
		return math.Abs(number(0)) * bytesPerElement
	case "untilStep":
		return math.Abs(number(1)-number(0)) / max(1, math.Abs(number(2))) * bytesPerElement
	case "seq":
		bounds := append(args[0].Interface().([]int), 0)
		return (float64(slices.Max(bounds)) - float64(slices.Min(bounds))) * bytesPerElement
	default:
		return 0
	}
}

// comparisons returns the steps of uniq, which may compare each element with every other.
func comparisons(name string, args []reflect.Value) float64 {
	const perStep = 32
	if name != "uniq" && name != "mustUniq" {
		return 0
	}
	return elements(args[0]) * elements(args[0]) / perStep
}

func elements(list reflect.Value) float64 {
	if list.Elem().Kind() != reflect.Slice {
		return 0
	}
	return float64(list.Elem().Len())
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
