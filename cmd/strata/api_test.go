// Under the race detector, listing the API would compile its dependencies once more.
//go:build !race

package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

// apiFile lists the promise of docs/reference/compatibility.md, one feature to a line. Lines are only ever added.
const apiFile = "testdata/api.txt"

// documented returns the names that the manual and the examples show. The promise is these, the types that their
// signatures and fields lead to, and the constants of those types.
func documented() []string {
	return strings.Fields(`
		fn.Function fn.Pipeline fn.APIVersion fn.Kind fn/kptsdk.Processor filters.Record filters.ErrWarnings scope.Of
		filters/overlay.Filter filters/managed.Filter filters/nodeoverride.Filter filters/nodeoverride.ConfFilter
		filters/rename.Filter filters/backref.NewFinder filters/backref.NewIndex`)
}

// promisedMethods returns the methods that the manual and the examples show, and those of well-known interfaces.
func promisedMethods() []string {
	return strings.Fields(`Filter Validate Run Process References Resolve Contains DefaultPath DeepCopy MergeOne MergeAll
		Len Less Swap Error String MarshalJSON UnmarshalJSON`)
}

// betweenStages returns the other exported names, which only Strata's own packages need.
func betweenStages() []string {
	return strings.Fields(`fn.ParseConfig filters/managed.Parse filters/managed.Sequence filters/rename.Sequence
		filters/nodeoverride.InTurn filters/nodeoverride.ConfInTurn`)
}

func TestThePromisedAPIIsKept(t *testing.T) {
	released, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	offered := listAPI(t)
	for feature := range strings.Lines(string(released)) {
		if !offered.features[feature] {
			t.Errorf("programs that use this no longer compile: %s", feature)
		}
	}
	if !t.Failed() {
		testkit.Golden(t, apiFile, strings.Join(slices.Sorted(maps.Keys(offered.features)), ""))
	}
}

// api is what a program outside the module can rely on.
type api struct {
	features map[string]bool
	// reached has the types that the documented names lead to.
	reached map[*types.TypeName]bool
}

func nameOf(object types.Object) string {
	return strings.TrimPrefix(object.Pkg().Path(), module) + "." + object.Name()
}

func listAPI(t *testing.T) api {
	public := publicPackages(t)
	exports := map[string]string{}
	for _, line := range goList(t, "{{.ImportPath}} {{.Export}}", append([]string{"-export", "-deps"}, public...)...) {
		name, file, _ := strings.Cut(line, " ")
		exports[name] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(name string) (io.ReadCloser, error) {
		return os.Open(exports[name])
	})
	a := api{map[string]bool{}, map[*types.TypeName]bool{}}
	exported := map[string]types.Object{}
	for _, name := range public {
		imported, err := packages.Import(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range imported.Scope().Names() {
			if object := imported.Scope().Lookup(name); object.Exported() {
				exported[nameOf(object)] = object
			}
		}
	}
	for _, name := range slices.Concat(documented(), betweenStages()) {
		if exported[name] == nil {
			t.Fatalf("%s is gone", name)
		}
	}
	for _, name := range documented() {
		a.addObject(exported[name])
	}
	for name, object := range exported {
		named, _ := types.Unalias(object.Type()).(*types.Named)
		_, isVariable := object.(*types.Var)
		switch {
		case slices.Contains(documented(), name) || slices.Contains(betweenStages(), name):
		case named != nil && a.reached[named.Obj()] && !isVariable:
			a.addObject(object)
		default:
			t.Errorf("nothing that is documented leads to %s; move it under internal/, or document it", name)
		}
	}
	return a
}

func (a api) add(format string, args ...any) {
	a.features[strings.ReplaceAll(fmt.Sprintf(format, args...), module, "")+"\n"] = true
}

func (a api) addObject(object types.Object) {
	name := nameOf(object)
	switch object := object.(type) {
	case *types.TypeName:
		if object.IsAlias() {
			a.add("%s = %s", name, a.spell(object.Type()))
		} else if !a.reached[object] {
			a.reached[object] = true
			a.addType(name, object.Type())
		}
	case *types.Const:
		a.add("%s const %s = %s", name, a.spell(object.Type()), object.Val().ExactString())
	default:
		a.add("%s %s", name, a.spell(object.Type()))
	}
}

func (a api) addType(name string, t types.Type) {
	if types.Comparable(t) {
		a.add("%s is comparable", name)
	}
	if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
		a.add("%s struct", name)
		a.addFields(name, structure)
	} else {
		a.add("%s %s", name, a.spell(t.Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if object := method.Obj(); slices.Contains(promisedMethods(), object.Name()) {
			kind := "method"
			if types.NewMethodSet(t).Lookup(object.Pkg(), object.Name()) == nil {
				kind = "pointer method"
			}
			a.add("%s.%s %s %s", name, object.Name(), kind, a.spell(method.Type()))
		}
	}
}

// addFields lists those of embedded structs as the type's own, which they may become.
func (a api) addFields(name string, structure *types.Struct) {
	for field := range structure.Fields() {
		if field.Exported() {
			a.add("%s.%s field %s", name, field.Name(), a.spell(field.Type()))
		}
		if inner, isStruct := field.Type().Underlying().(*types.Struct); isStruct && field.Embedded() {
			a.addFields(name, inner)
		}
	}
}

type container interface {
	types.Type
	Elem() types.Type
}

// spell writes a type without the names of parameters, and lists the module's types in it.
func (a api) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		parameters := a.spell(t.Params())
		if t.Variadic() {
			parameters += "..."
		}
		return fmt.Sprintf("func(%s) (%s)", parameters, a.spell(t.Results()))
	case *types.Tuple:
		var parts []string
		for part := range t.Variables() {
			parts = append(parts, a.spell(part.Type()))
		}
		return strings.Join(parts, ", ")
	case *types.Alias:
		return a.spell(types.Unalias(t))
	case *types.Named:
		if strings.HasPrefix(t.String(), module) {
			a.addObject(t.Obj())
		}
	case *types.Interface:
		for method := range t.Methods() {
			a.spell(method.Type())
		}
	case container:
		a.spell(t.Elem())
	}
	return t.String()
}
