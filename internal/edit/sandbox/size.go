package sandbox

import (
	"reflect"
	"strings"

	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// What an element of a list, and an entry of a dict, count for beside their own text.
const (
	bytesPerElement = 8
	bytesPerEntry   = 32
	bytesPerIndent  = 2 // for each line and level, once a value is encoded
)

// valuesPerStep is how many values inside lists and dicts a function can go through in one step.
const valuesPerStep = 4

// ownSize is the size of a value without what it holds.
func ownSize(v reflect.Value) float64 {
	switch v.Kind() {
	case reflect.Interface:
		return ownSize(v.Elem())
	case reflect.String:
		return float64(v.Len())
	case reflect.Slice:
		return float64(v.Len()) * min(bytesPerElement, float64(v.Type().Elem().Size()))
	case reflect.Map:
		return float64(v.Len()) * bytesPerEntry
	default:
		return 0
	}
}

// weight is the size of some values, and how many they are with those inside them.
type weight struct{ size, values float64 }

func ownWeight(values ...reflect.Value) (w weight) {
	for _, v := range values {
		w.size += ownSize(v)
	}
	return w
}

// scale sizes a value with all that it holds, and panics past a limit. To print or copy a dict
// that holds itself would overflow the stack, from which Go does not recover.
type scale struct {
	weight
	sees func(reflect.Value)
	// skipsContexts passes over a chart's `$`, which working charts store inside itself and do not print.
	skipsContexts bool
}

func (s *scale) add(v reflect.Value, depth int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if s.skipsContexts && isContext(v) {
		return
	}
	lines := 1
	if depth > 0 && v.Kind() == reflect.String {
		lines += strings.Count(v.String(), "\n")
	}
	s.size, s.values = s.size+ownSize(v)+float64(lines*depth*bytesPerIndent), s.values+1
	if s.size > MaxBytes && !s.skipsContexts {
		panic(errTooLarge)
	} else if s.size > maxMade {
		panic(errMade)
	}
	if s.sees != nil && v.IsValid() {
		s.sees(v)
	}
	switch kind := v.Kind(); {
	case depth > yamlio.MaxDepth:
		panic(errEndless)
	case kind == reflect.Pointer:
		s.add(v.Elem(), depth+1)
	case kind == reflect.Struct:
		for field, inner := range v.Fields() {
			if field.IsExported() {
				s.add(inner, depth+1)
			}
		}
	case kind == reflect.Map, kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		for key, inner := range v.Seq2() {
			if kind == reflect.Map {
				s.add(key, 0)
			}
			s.add(inner, depth+1)
		}
	}
}

// weighMerge goes where a merge of dicts would, and panics if that has no end.
func (r *Run) weighMerge(dicts []reflect.Value) {
	var descend func(a, b reflect.Value, depth int)
	descend = func(a, b reflect.Value, depth int) {
		if a.Kind() != reflect.Map || b.Kind() != reflect.Map || a.Type().Key() != b.Type().Key() {
			return
		}
		if depth > yamlio.MaxDepth {
			panic(errEndless)
		}
		r.spend(float64(b.Len()), 0)
		for key, inner := range b.Seq2() {
			if other := a.MapIndex(key); other.Kind() == reflect.Interface && inner.Kind() == reflect.Interface {
				descend(other.Elem(), inner.Elem(), depth+1)
			}
		}
	}
	for i, later := range dicts {
		for _, earlier := range dicts[:i] {
			r.spend(1, 0)
			descend(earlier, later, 0)
		}
	}
}

func isContext(v reflect.Value) bool {
	return v.Kind() == reflect.Map && v.Type().Key() == reflect.TypeFor[string]() &&
		v.MapIndex(reflect.ValueOf("Capabilities")).IsValid()
}

func (r *Run) weigh(values ...reflect.Value) weight {
	s := scale{sees: r.Sees}
	for _, v := range values {
		s.add(v, 0)
	}
	r.spend(s.values/valuesPerStep, 0)
	return s.weight
}

// printable passes on what an action is about to print, unless it is past a limit.
// As a reflect.Value, it keeps the methods that it has by its address.
func (r *Run) printable(v reflect.Value) reflect.Value {
	r.weigh(v)
	return v
}
