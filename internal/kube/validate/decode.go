package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// decode fills into from the value at a place as the server's strict decoder would, and reports
// what into cannot hold. That decoder stops at the first value of a wrong type and gives no path
// for it, and the way through JSON costs more than all the rules, so it reads only single values here.
func (d *document) decode(at place, into any) []finding.Finding {
	reader := decoder{doc: d, start: at}
	reader.fill(at.node, reflect.ValueOf(into).Elem())
	return reader.problems
}

type decoder struct {
	doc   *document
	start place
	// trail leads from start to the value that is being read, by positions in Content.
	trail []int
	// lenient is set inside a value where the server drops unknown fields in silence.
	lenient  bool
	problems []finding.Finding
}

func (d *decoder) here() place {
	at := d.start
	for _, i := range d.trail {
		if tree.IsList(at.node) {
			at = d.doc.elements(at)[i]
		} else {
			at = at.field(at.node.Content[i-1], at.node.Content[i])
		}
	}
	return at
}

func (d *decoder) fill(n *yaml.Node, into reflect.Value) {
	if tree.IsNull(n) {
		return
	}
	t := into.Type()
	if t.Kind() == reflect.Pointer {
		into.Set(reflect.New(t.Elem()))
		into, t = into.Elem(), t.Elem()
	}
	switch {
	case t.Kind() == reflect.String && tree.IsString(n) && n.ShortTag() == yaml.NodeTagString:
		into.SetString(n.Value)
	case t.Kind() == reflect.Struct && tree.IsMap(n):
		d.fillStruct(n, into)
	case t.Kind() == reflect.Map && tree.IsMap(n):
		into.Set(reflect.MakeMapWithSize(t, len(n.Content)/2))
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for i := 1; i < len(n.Content); i += 2 {
			key.SetString(n.Content[i-1].Value)
			value.SetZero()
			d.fillChild(n, i, value)
			into.SetMapIndex(key, value)
		}
	case t.Kind() == reflect.Slice && !isBytes(t) && tree.IsList(n):
		into.Set(reflect.MakeSlice(t, len(n.Content), len(n.Content)))
		for i := range n.Content {
			d.fillChild(n, i, into.Index(i))
		}
	default:
		d.fillLeaf(n, into)
	}
}

func (d *decoder) fillChild(n *yaml.Node, i int, into reflect.Value) {
	d.trail = append(d.trail, i)
	d.fill(n.Content[i], into)
	d.trail = d.trail[:len(d.trail)-1]
}

func (d *decoder) fillStruct(n *yaml.Node, into reflect.Value) {
	fields := fieldsOf(into.Type())
	if fields == nil {
		d.fillOpaque(n, into)
		return
	}
	for i := 1; i < len(n.Content); i += 2 {
		key, release := n.Content[i-1], d.doc.release
		switch field, known := fields[key.Value]; {
		case known && field.came <= release:
			d.fillChild(n, i, into.FieldByIndex(field.index))
		case d.lenient || release.HasRemovedField(nameOf(into.Type()), key.Value):
		case known:
			text := fmt.Sprintf("unknown field in Kubernetes %s; it came in %s", release, field.came)
			d.problems = append(d.problems, d.here().field(key, n.Content[i]).problem(finding.UnknownField, text))
		default:
			at := d.here().field(key, n.Content[i])
			d.problems = append(d.problems, unknownField(at, key.Value, slices.Collect(maps.Keys(fields))))
		}
	}
}

// fillOpaque fills a struct that decodes itself. Most of a CRD lies in two such types, which would
// parse their JSON again at each level of nesting.
func (d *decoder) fillOpaque(n *yaml.Node, into reflect.Value) {
	var schema **apiextensionsv1.JSONSchemaProps
	switch holder := into.Addr().Interface().(type) {
	case *apiextensionsv1.JSONSchemaPropsOrArray:
		schema = &holder.Schema
	case *apiextensionsv1.JSONSchemaPropsOrBool:
		schema, holder.Allows = &holder.Schema, true
	default:
		d.fillLeaf(n, into)
		return
	}
	outside := d.lenient
	d.lenient = true
	d.fill(n, reflect.ValueOf(schema).Elem())
	d.lenient = outside
}

// fillLeaf takes a value of the wrong type for what was likely meant, such as 80 for "80",
// so that the rules which relate it to other fields do not fail as well.
func (d *decoder) fillLeaf(n *yaml.Node, into reflect.Value) {
	read := func(data []byte) error {
		err := kjson.UnmarshalCaseSensitivePreserveInts(data, into.Addr().Interface())
		if err != nil {
			into.SetZero()
		}
		return err
	}
	value := tree.Value(n)
	err := read(must(json.Marshal(value)))
	if err == nil {
		return
	}
	text := mismatch(value, into.Type(), err)
	switch {
	case !tree.IsScalar(n) || isBytes(into.Type()):
	case into.Kind() == reflect.String:
		into.SetString(n.Value)
		text += "; put it in quotes"
	case read([]byte(n.Value)) == nil:
		text += "; leave out the quotes"
	}
	d.problems = append(d.problems, d.here().problem(finding.WrongType, text))
}

const notAQuantity = "must be a quantity, such as 2, 500m or 128Mi"

// mismatch says why t cannot hold value. It does not quote the value, which may be a Secret's.
func mismatch(value any, t reflect.Type, err error) string {
	_, isNumber := value.(json.Number)
	found := "a number"
	if !isNumber {
		found = shape(reflect.TypeOf(value))
	}
	switch {
	case isBytes(t):
		return "must be a string in base64"
	case t.Name() == "IntOrString":
		return "must be a whole number of 32 bits or a string"
	case t.Name() == "Quantity":
		return notAQuantity
	case decodesItself(t):
		return strings.TrimPrefix(err.Error(), "json: ")
	case isNumber && reflect.Zero(t).CanInt():
		return fmt.Sprintf("must be a whole number of %d bits", t.Bits())
	default:
		return fmt.Sprintf("must be %s, not %s", shape(t), found)
	}
}

func shape(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "a map"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	default:
		return "a number"
	}
}

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func isBytes(t reflect.Type) bool { return t == reflect.TypeFor[[]byte]() }

// knownFields keeps the results of fieldsOf, by type.
var knownFields sync.Map

type structField struct {
	index []int
	// came is the first release that has the field, or 0.
	came apis.Release
}

// nameOf spells a type as core/v1.PodSpec.
func nameOf(t reflect.Type) string {
	group, version := path.Split(t.PkgPath())
	return path.Base(group) + "/" + version + "." + t.Name()
}

// fieldsOf returns a struct's fields by their JSON names, those of
// inlined structs included. It returns nil for a struct that decodes itself.
func fieldsOf(t reflect.Type) map[string]structField {
	if fields, known := knownFields.Load(t); known {
		return fields.(map[string]structField)
	}
	var fields map[string]structField
	if !decodesItself(t) {
		fields = map[string]structField{}
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				for name, inner := range fieldsOf(field.Type) {
					fields[name] = structField{slices.Concat(field.Index, inner.index), apis.FieldCame(nameOf(t), name)}
				}
			case name != "" && name != "-":
				fields[name] = structField{field.Index, apis.FieldCame(nameOf(t), name)}
			}
		}
	}
	knownFields.Store(t, fields)
	return fields
}
