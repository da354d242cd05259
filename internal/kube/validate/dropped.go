package validate

import (
	"fmt"
	"reflect"
	"slices"

	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// neverStored are the top-level fields of which the server is known to keep a part or nothing.
var neverStored = []string{"apiVersion", "kind", "metadata", "status", "stringData"}

// droppedFields finds the fields of doc that are gone from prepared, which is what the server would store.
// It drops a field whose feature gate is off, and says nothing.
func droppedFields(doc *document, prepared object) []finding.Finding {
	stored := reflect.ValueOf(must(legacyscheme.Scheme.UnsafeConvertToVersion(prepared, doc.kind.GroupVersion())))
	search := decoder{doc: doc, start: doc.root}
	search.findDropped(doc.root.node, stored)
	return search.problems
}

func (d *decoder) findDropped(n *yaml.Node, stored reflect.Value) {
	child := func(i int, value reflect.Value) {
		d.trail = append(d.trail, i)
		d.findDropped(n.Content[i], value)
		d.trail = d.trail[:len(d.trail)-1]
	}
	switch value := reflect.Indirect(stored); {
	case value.Kind() == reflect.Struct:
		fields := fieldsOf(value.Type())
		for i := 1; i < len(n.Content); i += 2 {
			name := n.Content[i-1].Value
			field, known := fields[name]
			if known && field.came <= d.doc.release && (len(d.trail) > 0 || !slices.Contains(neverStored, name)) {
				child(i, value.FieldByIndex(field.index))
			}
		}
	case value.Kind() == reflect.Slice && tree.IsList(n) && value.Len() > 0:
		if value.Len() < len(n.Content) {
			d.reportDropped("some elements of this list")
			return
		}
		for i := range n.Content {
			child(i, value.Index(i))
		}
	case stored.IsZero() && saysSomething(n, stored.Kind() == reflect.Pointer):
		d.reportDropped("this field")
	}
}

// saysSomething reports whether n differs from leaving its field out. If the field is optional, false and 0 do.
func saysSomething(n *yaml.Node, optional bool) bool {
	if !tree.IsScalar(n) || tree.IsNull(n) {
		return len(n.Content) > 0
	}
	return n.Value != "" && (optional || !slices.Contains([]string{"0", "false"}, fmt.Sprint(tree.Value(n))))
}

func (d *decoder) reportDropped(what string) {
	if at := d.here(); !d.doc.unknown.Is(at.node) {
		text := fmt.Sprintf("Kubernetes %s takes the resource, but drops %s in silence", d.doc.release, what)
		problem := at.problem(finding.DroppedField, text)
		problem.Severity = finding.Warning
		d.problems = append(d.problems, problem)
	}
}
