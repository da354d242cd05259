package chart

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// given is a value that the user gives, and what the chart is known to do with it.
type given struct {
	fields   map[string]*given
	elements []*given
	// named says that the chart knows its key. Whole says that it takes all that is inside too, as toYaml does.
	named, whole bool
	// keys has those that the chart looks for inside it, whether they are there or not.
	keys map[string]bool
}

func newGiven(value any) *given {
	g := &given{fields: map[string]*given{}, keys: map[string]bool{}}
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			g.fields[key] = newGiven(field)
		}
	case []any:
		for _, element := range value {
			g.elements = append(g.elements, newGiven(element))
		}
	}
	return g
}

// flow is what an expression of a template may stand for, as far as that holds given values.
// It is never changed, but its methods mark the values that they reach.
type flow struct {
	values []*given
	// fields has the entries of a dict, or by index the elements of a list, that the template has made.
	fields map[string]flow
}

func (f flow) isEmpty() bool { return len(f.values) == 0 && len(f.fields) == 0 }

// either returns what any of flows may stand for.
func either(flows ...flow) flow {
	var all flow
	seen := map[*given]bool{}
	for _, f := range flows {
		for _, value := range f.values {
			if !seen[value] {
				seen[value], all.values = true, append(all.values, value)
			}
		}
		for key, field := range f.fields {
			all.put(key, either(all.fields[key], field))
		}
	}
	return all
}

// put is for the flow that is being made.
func (f *flow) put(key string, field flow) {
	if field.isEmpty() {
		return
	}
	if f.fields == nil {
		f.fields = map[string]flow{}
	}
	f.fields[key] = field
}

func (f flow) named() flow {
	for _, value := range f.values {
		value.named = true
	}
	return f
}

// at looks up keys, each inside the one before.
func (f flow) at(keys ...string) flow {
	for _, key := range keys {
		if f.isEmpty() {
			break
		}
		var found flow
		for _, value := range f.values {
			if value.keys[key] = true; value.fields[key] != nil {
				found.values = append(found.values, value.fields[key])
			}
			if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(value.elements) {
				found.values = append(found.values, value.elements[i])
			}
		}
		if made, ok := f.fields[key]; ok {
			found = either(found, made)
		}
		f = found.named()
	}
	return f
}

// elements returns those of the given lists.
func (f flow) elements() flow {
	var found flow
	for _, value := range f.values {
		found.values = append(found.values, value.elements...)
	}
	return found.named()
}

// each returns what a range, or a key that is not a constant, may reach.
func (f flow) each() flow {
	inner := append(slices.Collect(maps.Values(f.fields)), f.elements())
	for _, value := range f.values {
		inner = append(inner, flow{values: slices.Collect(maps.Values(value.fields))})
	}
	return either(inner...).named()
}

// useWhole is for a value that is printed, or goes where it cannot be followed.
func (f flow) useWhole() {
	for _, value := range f.values {
		value.named, value.whole = true, true
	}
	for _, field := range f.fields {
		field.useWhole()
	}
}

// String is the same for flows that are the same.
func (f flow) String() string {
	var parts []string
	for _, value := range f.values {
		parts = append(parts, fmt.Sprintf("%p", value))
	}
	for key, field := range f.fields {
		parts = append(parts, fmt.Sprintf("%q:%s", key, field))
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ",") + "}"
}
