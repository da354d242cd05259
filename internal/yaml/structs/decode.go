// Package structs decodes configuration, and reports every unknown field and
// every value of the wrong shape with its line and path.
package structs

import (
	"errors"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Decode fills the value that into points at from n, which stands at path.
//
// Fields are named by their json tags. A field of type *yaml.Node takes its
// node as it is. Fields named Line and Node take the position of their struct's
// map. A string takes any scalar as it is spelled. Null leaves the zero value.
func Decode(n *yaml.Node, path tree.Path, into any) error {
	unknown, err := DecodeLoosely(n, path, into)
	faults := []error{err}
	for _, fault := range unknown {
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

// DecodeLoosely is Decode, but leaves it to the caller to judge unknown fields.
func DecodeLoosely(n *yaml.Node, path tree.Path, into any) (unknown []finding.Finding, err error) {
	return Decoder{}.Decode(n, path, into)
}

// Decoder is DecodeLoosely for a format that another program reads by rules of its own.
type Decoder struct {
	// IgnoreCase takes a key that differs from a field's only in case, and gives it the field's spelling in the node.
	IgnoreCase bool
	// Before, if it is set, sees each value that is not null with the type that it is bound for, and may change it.
	Before func(n *yaml.Node, path tree.Path, into reflect.Type)
}

// Decode fills the value that into points at from n, which stands at path.
func (o Decoder) Decode(n *yaml.Node, path tree.Path, into any) (unknown []finding.Finding, err error) {
	d := decoder{Decoder: o}
	d.decode(n, path, reflect.ValueOf(into).Elem())
	return d.unknown, errors.Join(d.faults...)
}

type decoder struct {
	Decoder
	faults  []error
	unknown []finding.Finding
}

func (d *decoder) decode(n *yaml.Node, path tree.Path, into reflect.Value) {
	if tree.IsNull(n) {
		return
	}
	if d.Before != nil {
		d.Before(n, path, into.Type())
	}
	if into.Type() == reflect.TypeFor[*yaml.Node]() {
		into.Set(reflect.ValueOf(n))
		return
	}
	switch kind := into.Kind(); {
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(n, path, into.Elem())
	case kind == reflect.Struct && tree.IsMap(n):
		d.decodeStruct(n, path, into)
	case kind == reflect.Map && tree.IsMap(n):
		into.Set(reflect.MakeMap(into.Type()))
		for key, value := range tree.Pairs(n) {
			entry := reflect.New(into.Type().Elem()).Elem()
			d.decode(value, path.Key(key.Value), entry)
			setPosition(entry, key)
			into.SetMapIndex(reflect.ValueOf(key.Value).Convert(into.Type().Key()), entry)
		}
	case kind == reflect.Slice && tree.IsList(n):
		into.Set(reflect.MakeSlice(into.Type(), len(n.Content), len(n.Content)))
		for i, item := range n.Content {
			if tree.IsNull(item) {
				d.faults = append(d.faults,
					tree.Errorf(item, path.Index(i), "must be %s, not null", wanted(into.Type().Elem())))
			}
			d.decode(item, path.Index(i), into.Index(i))
		}
	case !tree.IsScalar(n) || !decodeScalar(n, into):
		cause := "must be " + wanted(into.Type())
		if !tree.IsScalar(n) || kind != reflect.Bool && !into.CanInt() {
			cause += ", not " + tree.Shape(n)
		}
		d.faults = append(d.faults, tree.Errorf(n, path, "%s", cause))
	}
}

func decodeScalar(n *yaml.Node, into reflect.Value) bool {
	switch {
	case into.Kind() == reflect.String:
		into.SetString(n.Value)
		return true
	case into.Kind() == reflect.Bool:
		value, ok := tree.Value(n).(bool)
		into.SetBool(value)
		return ok
	case into.CanInt():
		value, err := strconv.ParseInt(tree.JSON(n), 10, into.Type().Bits())
		into.SetInt(value)
		return err == nil
	}
	return false
}

func wanted(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return wanted(t.Elem())
	case reflect.Struct, reflect.Map:
		return "a map"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	default:
		return "a whole number"
	}
}

func (d *decoder) decodeStruct(n *yaml.Node, path tree.Path, into reflect.Value) {
	fields := maps.Collect(fieldsOf(into))
	setPosition(into, n)
	for key, value := range tree.Pairs(n) {
		if _, known := fields[key.Value]; !known && d.IgnoreCase {
			for name := range fieldsOf(into) {
				if strings.EqualFold(name, key.Value) && tree.Get(n, name) == nil {
					key.Value = name
				}
			}
		}
		if field, known := fields[key.Value]; known {
			d.decode(value, path.Key(key.Value), field)
			continue
		}
		known := finding.NamesOf(slices.Collect(maps.Keys(fields)))
		d.unknown = append(d.unknown, tree.Errorf(key, path.Key(key.Value), "unknown field").Hinting(key.Value, known))
	}
}

// Field returns a pointer to the field that has a json name in the struct that of points at, or nil.
func Field(of any, name string) any {
	for key, field := range fieldsOf(reflect.ValueOf(of).Elem()) {
		if key == name {
			return field.Addr().Interface()
		}
	}
	return nil
}

// fieldsOf yields the fields of a struct, and of those that it embeds, by their json names.
func fieldsOf(of reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for _, field := range reflect.VisibleFields(of.Type()) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && name != "-" && !yield(name, of.FieldByIndex(field.Index)) {
				return
			}
		}
	}
}

func setPosition(into reflect.Value, from *yaml.Node) {
	if into.Kind() != reflect.Struct {
		return
	}
	if line := into.FieldByName("Line"); line.CanInt() {
		line.SetInt(int64(from.Line))
	}
	if node := into.FieldByName("Node"); node.CanSet() && node.Type() == reflect.TypeOf(from) {
		node.Set(reflect.ValueOf(from))
	}
}

// Suggest ends a message about an unknown name: it offers the nearest known one, or lists them.
func Suggest(name string, known []string) string { return finding.NamesOf(known).Hint(name) }
