package validate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/testkit"
)

// TestShortcutsKeepTheVerdict judges random resources of random CRDs with and without the screen and the marked parts.
func TestShortcutsKeepTheVerdict(t *testing.T) {
	var accepted, refused int
	testkit.Property(t, func(t *rapid.T) {
		spec := randomSample(3).Draw(t, "schema")
		loaded := loadCRD(newDocument(testkit.Node(t, fmt.Sprintf(thingDefinition, spec.schema)), apis.Newest))
		if loaded.fault != "" {
			t.Fatalf("the CRD is invalid: %s", loaded.fault)
		}
		short := loaded.served["v1"]()
		long := *short
		long.defaults, long.embedded, long.rules.forNew = long.schema, long.schema, long.rules.strategy

		for _, value := range rapid.SliceOfN(spec.values, 10, 10).Draw(t, "values") {
			doc := newDocument(testkit.Node(t, fmt.Sprintf(thing, value)), apis.Newest)
			fields := doc.fields()
			defaulting.PruneNonNullableNullsWithoutDefaults(fields, long.schema)
			wantObject, unread := long.read(doc, fields)
			gotObject, _ := short.decode(doc)
			if !reflect.DeepEqual(gotObject, wantObject) {
				t.Fatalf("%s is read as\n%v, want\n%v", value, gotObject, wantObject)
			}
			want := doc.problems(unread, createErrors(&long, doc.kind, wantObject))
			if got := create(short, doc).Problems; !slices.Equal(got, want) {
				t.Fatalf("%s has the problems\n%v, want\n%v", value, got, want)
			}
			if len(want) == 0 {
				accepted++
			} else {
				refused++
			}
		}
	})
	if min(accepted, refused)*5 < accepted+refused {
		t.Errorf("%d resources were accepted and %d refused; want at least a fifth of each", accepted, refused)
	}
}

const thingDefinition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Thing, plural: things}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}}
`

const thing = `{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: %s}`

// sample is a schema, and values that are in it or near it. Both are YAML in flow style.
type sample struct {
	schema string
	values *rapid.Generator[string]
}

// leaves holds schemas, each with values on both sides of its rules.
var leaves = [][]string{
	{"type: string", "a"},
	{"type: boolean", "true"},
	{"type: integer", "1", "2.0", "2.5"},
	{"type: number", "1", "2.5"},
	{"type: string, nullable: true", "a", "null"},
	{"type: string, default: d", "a", "null"},
	{"type: string, enum: [a, b]", "a", "c"},
	{"type: string, pattern: '^a', maxLength: 2", "ab", "abc", "b"},
	{"type: string, format: date", "'2020-01-02'", "soon"},
	{"type: integer, format: int32", "1", "3000000000"},
	{"type: integer, minimum: 1, default: 3", "1", "0"},
	{"x-kubernetes-int-or-string: true", "1", "a", "true"},
	{"x-kubernetes-preserve-unknown-fields: true", "1", "{a: [null]}"},
	{"type: object, additionalProperties: true", "{}", "{a: 1}"},
	{"type: object, additionalProperties: false", "{}", "{a: 1}"},
	{"type: object, default: {}, properties: {a: {type: integer, default: 1}}", "{}", "{a: 2}", "null"},
	{"type: array, items: {type: integer}, x-kubernetes-list-type: set", "[1, 2]", "[1, 1]"},
	{
		"type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], " +
			"items: {type: object, properties: {k: {type: string, default: d}}}",
		"[{k: a}, {}]", "[{k: d}, {}]",
	},
	{
		"type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true",
		"{apiVersion: v1, kind: Pod}", "{kind: Pod}", "{apiVersion: v1, kind: Pod, metadata: {extra: a}}",
		"{apiVersion: v1, kind: Pod, metadata: {name: a/b}}",
	},
}

func randomSample(depth int) *rapid.Generator[sample] {
	return rapid.Custom(func(t *rapid.T) sample {
		drawn := randomLeaf(t)
		if depth > 0 {
			drawn = rapid.SampledFrom([]func(*rapid.T, *rapid.Generator[sample]) sample{
				randomObject, randomList, randomMap, func(*rapid.T, *rapid.Generator[sample]) sample { return drawn },
			}).Draw(t, "holder")(t, randomSample(depth-1))
		}
		return sample{"{" + drawn.schema + "}", rapid.Custom(func(t *rapid.T) string {
			if rapid.IntRange(0, 15).Draw(t, "stray") == 15 {
				return rapid.SampledFrom([]string{"null", "a", "1", "0.5", "true", "[]", "{}", "{z: 1}"}).Draw(t, "value")
			}
			return drawn.values.Draw(t, "value")
		})}
	})
}

func randomLeaf(t *rapid.T) sample {
	leaf := rapid.SampledFrom(leaves).Draw(t, "leaf")
	return sample{leaf[0], rapid.SampledFrom(leaf[1:])}
}

func randomObject(t *rapid.T, inner *rapid.Generator[sample]) sample {
	a, b := inner.Draw(t, "a"), inner.Draw(t, "b")
	rule := rapid.SampledFrom([]string{
		"", "required: [a]", "maxProperties: 1", "oneOf: [{required: [a]}, {required: [b]}]",
		"x-kubernetes-preserve-unknown-fields: true",
	}).Draw(t, "rule")
	schema := fmt.Sprintf("type: object, properties: {a: %s, b: %s}, %s", a.schema, b.schema, rule)
	only := func(key string, field sample) *rapid.Generator[string] {
		return rapid.Map(field.values, func(value string) string { return "{" + key + ": " + value + "}" })
	}
	return sample{schema, rapid.OneOf(both(a, b), only("a", a), only("b", b))}
}

func randomMap(t *rapid.T, inner *rapid.Generator[sample]) sample {
	value := inner.Draw(t, "value")
	return sample{"type: object, additionalProperties: " + value.schema, both(value, value)}
}

func randomList(t *rapid.T, inner *rapid.Generator[sample]) sample {
	item := inner.Draw(t, "item")
	rule := rapid.SampledFrom([]string{"", "maxItems: 1", "x-kubernetes-list-type: atomic"}).Draw(t, "rule")
	return sample{
		fmt.Sprintf("type: array, items: %s, %s", item.schema, rule),
		rapid.Map(rapid.SliceOfN(item.values, 0, 2), func(items []string) string {
			return "[" + strings.Join(items, ", ") + "]"
		}),
	}
}

func both(a, b sample) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("{a: %s, b: %s}", a.values.Draw(t, "a"), b.values.Draw(t, "b"))
	})
}
