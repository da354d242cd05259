package fielddiff

import (
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestACRDsChangeInBrief(t *testing.T) {
	crd := func(spec, more string) string {
		schema := "schema: {openAPIV3Schema: {type: object, properties: {spec: " + spec + "}}}"
		return "{spec: {versions: [" + more + "{name: v1, " + schema + "}, {name: v2, " + schema + "}]}}"
	}
	old := crd(`{type: object, description: old, properties: {
		gone: {type: string}, mode: {type: string, enum: [a, b]}, size: {type: integer, maximum: 9, minimum: 2},
		pools: {type: array, items: {type: object, properties: {description: {type: string}}}}}}`, "")
	current := crd(`{type: object, description: new, required: [size], properties: {
		tls: {type: object, properties: {key: {type: string}}}, mode: {type: string, enum: [b, c], default: b},
		size: {type: integer, maximum: 5, minimum: 1, x-kubernetes-validations: [{rule: self != 3, message: no}]},
		pools: {type: array, items: {type: object, properties: {description: {type: string, maxLength: 8}}}}}}`,
		"{name: v3, served: true, schema: {openAPIV3Schema: {type: object}}}, ")
	var page view.Page
	for _, field := range (Describer{}).DescribeCRD(testkit.Node(t, old), testkit.Node(t, current)) {
		field.Print(&page, 0)
	}
	testkit.Same(t, page.Text(false), `+ spec.versions[name=v3]
  + name: v3
  + served: true
~ the schema of v1 and v2
  - spec.gone: string
  ~ spec.mode: default none -> "b"
  ~ spec.mode: loosened: allows c
  ~ spec.mode: tightened: no longer allows a
  ~ spec.pools[].description: tightened: maxLength none -> 8
  ~ spec.size: tightened: maximum 9 -> 5
  ~ spec.size: loosened: minimum 2 -> 1
  ~ spec.size: tightened: has the rule self != 3
  + spec.tls: object
  ~ spec: tightened: requires size
`)
}

func TestOneKeywordOfManyFieldsIsOneLine(t *testing.T) {
	crd := func(field string) string {
		return "{spec: {versions: [{name: v1, schema: {openAPIV3Schema: {properties: " +
			strings.ReplaceAll("{a: F, b: F, c: F, d: F, e: F}", "F", field) + "}}}]}}"
	}
	var page view.Page
	for _, field := range (Describer{}).DescribeCRD(testkit.Node(t, crd("{}")), testkit.Node(t, crd("{minimum: 0}"))) {
		field.Print(&page, 0)
	}
	testkit.Same(t, page.Text(false), "~ the schema of v1\n  ~ a, b, c and 2 more: tightened: minimum none -> 0\n")
}
