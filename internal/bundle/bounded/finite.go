package bounded

import (
	"reflect"

	"github.com/strata-krm/strata/internal/yamlio"
)

// keepFinite wraps a function that puts its later arguments into its first. To print
// or copy a dict that holds itself overflows the stack, from which Go does not recover.
func (g *Guard) keepFinite(original any) any {
	function := reflect.ValueOf(original)
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		results := call(function, args)
		for _, added := range args[1:] {
			g.descend(added, 0)
		}
		return results
	}).Interface()
}

func (g *Guard) descend(v reflect.Value, depth int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.Kind() != reflect.Map && v.Kind() != reflect.Slice, isContext(v):
		return
	case g.expired.Load():
		panic(ErrRunaway)
	case depth > yamlio.MaxDepth:
		panic(ErrEndless)
	}
	for _, inner := range v.Seq2() {
		g.descend(inner, depth+1)
	}
}

// isContext reports whether v is a chart's `$`, which working charts store inside itself and do not print.
func isContext(v reflect.Value) bool {
	return v.Kind() == reflect.Map && v.Type().Key() == reflect.TypeFor[string]() && v.MapIndex(reflect.ValueOf("Capabilities")).IsValid()
}
