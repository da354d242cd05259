package sandbox

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"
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

// Metered returns a function that counts its calls by the cost of its name. It panics past a limit,
// which text/template makes the error of the call.
func (r *Run) Metered(name string, original any) any {
	name = strings.ToLower(strings.TrimPrefix(name, "must"))
	function, cost := reflect.ValueOf(original), costOf(name)
	if r.strict && (cost.class == collecting || cost.class == merging) {
		cost.class = reading
	}
	switch cost.class {
	case choosing:
		return original
	case collecting:
		cost.bytesPerStep = valuesPerStep * bytesPerElement
	}
	return reflect.MakeFunc(function.Type(), func(packed []reflect.Value) []reflect.Value {
		if r.Calls != nil {
			r.Calls(name)
		}
		args := spread(function, packed)
		if cost.class == merging {
			r.weighMerge(args)
		}
		// only afterwards does it show whether the dict holds itself
		if cost.class == storing || cost.class == merging {
			results, stored := function.Call(args), scale{skipsContexts: !r.strict}
			for _, arg := range args[min(1, len(args)):] {
				stored.add(arg, 0)
			}
			r.spend(cost.steps+stored.size/cost.bytesPerStep, bytesPerEntry)
			return results
		}
		weigh, weighed := r.weigh, args
		if cost.class == collecting {
			weigh, weighed = ownWeight, packed
		}
		read := weigh(weighed...)
		steps, size := ahead(name, args, read)
		if size > forecastSlack*MaxBytes {
			panic(errTooLarge)
		}
		r.spend(cost.steps+read.size/cost.bytesPerStep+steps, 0)
		results := function.Call(args)
		made := weigh(results[0]).size
		r.spend(made/cost.bytesPerStep, made)
		return results
	}).Interface()
}

// spread returns the arguments of a call with the variadic ones taken out of their list.
func spread(function reflect.Value, packed []reflect.Value) []reflect.Value {
	if !function.Type().IsVariadic() {
		return packed
	}
	args := slices.Clone(packed[:len(packed)-1])
	for _, arg := range packed[len(packed)-1].Seq2() {
		args = append(args, arg)
	}
	return args
}

func (r *Run) spend(steps, bytes float64) {
	if err := r.meter.spend(steps, bytes); err != nil {
		panic(err)
	}
}

// CommonFunctions returns those that every dialect has: Go's own that make text, and so must be counted,
// and keys and values, which the libraries give in the order of a map.
func CommonFunctions() template.FuncMap {
	return template.FuncMap{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		"keys": sortedKeys, "values": sortedValues,
	}
}

func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func sortedValues(dicts ...map[string]any) []any {
	values := []any{}
	for _, dict := range dicts {
		for _, key := range sortedKeys(dict) {
			values = append(values, dict[key])
		}
	}
	return values
}
