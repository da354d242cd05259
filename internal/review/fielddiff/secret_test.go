package fielddiff

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestASecretsValuesAreHiddenWhereverAMistakePutsThem(t *testing.T) {
	const head = "apiVersion: v1, kind: Secret, metadata: {name: a}, "
	for _, text := range []string{
		head + "stringdata: {key: VALUE}",
		head + "string_data: {key: VALUE}",
		head + "Data: {key: VALUE}",
		head + "spec: {stringData: {key: VALUE}}",
		head + "key: VALUE",
		head + "stringData: VALUE",
		head + "stringData: [VALUE]",
		head + "stringData: [{name: key, value: VALUE}]",
		head + "type: {stringData: {key: VALUE}}",
		"apiVersion: v1, kind: Secret, metadata: {name: a, stringData: {key: VALUE}}",
		"apiVersion: v1, kind: Secret, metadata: {name: a, key: VALUE}",
		"apiVersion: v1, kind: Secret, metadata: {name: a, labels: {stringData: {key: VALUE}}}",
		"apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {stringData: {key: VALUE}}}",
		"apiVersion: v1, kind: secret, metadata: {name: a}, stringData: {key: VALUE}",
		"apiVersion: core/v1, kind: Secret, metadata: {name: a}, stringData: {key: VALUE}",
	} {
		old := testkit.Items(t, "{"+strings.ReplaceAll(text, "VALUE", "hunter2")+"}")[0]
		current := testkit.Items(t, "{"+strings.ReplaceAll(text, "VALUE", "hunter3")+"}")[0]
		for _, fields := range [][]filters.Field{
			history.FieldsBetween(old.YNode(), current.YNode()), {{New: current.YNode()}}, {{Old: old.YNode()}},
		} {
			for _, show := range []bool{false, true} {
				described, err := json.Marshal(Describer{Resource: Resource(manifest.IDOf(old)),
					ShowSecrets: show}.Describe(fields))
				if err != nil || strings.Contains(string(described), "hunter") != show {
					t.Errorf("{%s} with ShowSecrets %v is described as %s, %v", text, show, described, err)
				}
			}
		}
	}
}

func TestTheRestOfASecretIsShown(t *testing.T) {
	item := testkit.Items(t, "{apiVersion: v1, kind: Secret, type: Opaque, immutable: true, data: {},"+
		" metadata: {name: a, namespace: b, labels: {c: d}, annotations: {e: f}}}")[0]
	for _, field := range (Describer{Resource: Resource(manifest.IDOf(item))}).Describe([]filters.Field{{New: item.YNode()}}) {
		if field.Hidden {
			t.Errorf("%s is hidden", field.Path)
		}
	}
}
