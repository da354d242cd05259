package validate

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// document is a manifest under judgement.
type document struct {
	root place
	kind schema.GroupVersionKind
	// release is that of the cluster that it is bound for.
	release apis.Release
	unknown unknown.Values
	// method is how it is sent, if it is an update.
	method Method
	// ofKnownChange has the errors of that update which rest on no unknown value.
	ofKnownChange field.ErrorList
	// lists and maps are filled as problems need them, so that many problems do not each search a long one.
	lists map[*yaml.Node][]place
	maps  map[*yaml.Node]entries
}

func newDocument(n *yaml.Node, release apis.Release) *document {
	return &document{
		root:    place{node: unknown.AsApplied(n), line: n.Line},
		release: release,
		unknown: unknown.Of(n),
		kind:    schema.FromAPIVersionAndKind(tree.Text(n, "apiVersion"), tree.Text(n, "kind")),
		lists:   map[*yaml.Node][]place{},
		maps:    map[*yaml.Node]entries{},
	}
}

// fields returns a copy of the document as the server reads it into a map.
func (d *document) fields() map[string]any {
	fields := tree.Value(d.root.node).(map[string]any)
	check(utiljson.ConvertMapNumbers(fields, 0))
	return fields
}

func (d *document) isSecret() bool { return d.kind.GroupKind() == schema.GroupKind{Kind: "Secret"} }

// place is a field of a document. If the field is absent, node and line are those of the nearest one that holds it.
type place struct {
	path   tree.Path
	node   *yaml.Node
	line   int
	absent bool
}

// problem is one reason why the server would refuse a request. Its text never holds a Secret's value.
func (p place) problem(code, text string) finding.Finding {
	return finding.Finding{
		Code: code, Source: finding.Position{Line: p.line}, Field: string(p.path), Node: p.node,
		Text: text, Cause: text,
	}
}

func (p place) field(key, value *yaml.Node) place {
	return place{path: p.path.Key(key.Value), node: value, line: key.Line}
}

// elements returns the places in the list at p. An element goes by its name if no other has that name.
func (d *document) elements(p place) []place {
	if places, known := d.lists[p.node]; known {
		return places
	}
	count := map[string]int{}
	for _, element := range tree.Items(p.node) {
		count[tree.Text(element, "name")]++
	}
	var places []place
	for i, element := range tree.Items(p.node) {
		name := tree.Text(element, "name")
		step := tree.Path("[name=" + name + "]")
		if steps, _ := step.Steps(); count[name] > 1 || len(steps) != 1 {
			step = tree.Path("").Index(i)
		}
		places = append(places, place{path: p.path + step, node: element, line: element.Line})
	}
	d.lists[p.node] = places
	return places
}

// entries holds the places in a map, by key and by scalar value. Of equal values it has the first.
type entries struct{ byKey, byValue map[string]place }

func (d *document) entries(p place) entries {
	found, known := d.maps[p.node]
	if !known {
		found = entries{map[string]place{}, map[string]place{}}
		for key, value := range tree.Pairs(p.node) {
			found.byKey[key.Value] = p.field(key, value)
			if _, taken := found.byValue[tree.Text(value)]; !taken {
				found.byValue[tree.Text(value)] = found.byKey[key.Value]
			}
		}
		d.maps[p.node] = found
	}
	return found
}

func (d *document) has(field string) bool { return d.above(tree.Path(field), 0) != nil }

// above returns the value that is so many levels above a field, or nil.
func (d *document) above(path tree.Path, levels int) *yaml.Node {
	steps, _ := path.Steps()
	_, found := tree.Follow(d.root.node, steps[:max(len(steps)-levels, 0)])
	return found
}
