package rename_test

import (
	"strings"
	"testing"

	"github.com/strata-krm/strata/filters/rename"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
)

// hashed returns the name that the first resource gets.
func hashed(t *testing.T, text string, more ...rename.Rule) string {
	t.Helper()
	items := testkit.Items(t, text)
	return manifest.Name(apply(t, items, append(more, rename.Rule{Kind: manifest.Kind(items[0]), Hash: true})...)[0])
}

// Clusters hold these names. The value is that of:
//
//	printf '{"data":{"a":"1","b":"<é>\\n"},"kind":"ConfigMap"}' | sha256sum | cut -c-10
func TestHashNeverChanges(t *testing.T) {
	for _, text := range []string{
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {a: "1", b: "<é>\n"}}`,
		`
kind: ConfigMap
data:
  b: | # a comment
    <é>
  a: '1'
metadata:
  name: app
  namespace: shop
  labels: {chart: app-1.2.3}
  annotations: {config.kubernetes.io/path: app.yaml}
apiVersion: v1
`,
	} {
		testkit.Same(t, hashed(t, text), "app-d0b5cfd2d1")
	}
}

func TestHashFollowsContent(t *testing.T) {
	seen := map[string]bool{}
	for _, content := range []string{
		"}, data: {a: Yg==}", "}, data: {a: Yw==}", "}, data: {b: Yg==}", "}, data: {a: Yg==}, type: example",
		", annotations: {kubernetes.io/service-account.name: a}}",
		", annotations: {kubernetes.io/service-account.name: b}}",
	} {
		name := hashed(t, "{apiVersion: v1, kind: Secret, metadata: {name: app"+content+"}")
		if seen[name] {
			t.Errorf("%s is given twice, the second time for %s", name, content)
		}
		seen[name] = true
	}
}

const jobAndConfig = `
{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {volumes: [{configMap: {name: app}}]}}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {level: info}}
`

func TestHashIsOfTheResourceAsItComesOut(t *testing.T) {
	for _, rule := range []rename.Rule{{Kind: "ConfigMap", Hash: true}, {Kind: "ConfigMap", Suffix: "-v2"}} {
		inTwoRuns := hashed(t, testkit.Text(t, apply(t, testkit.Items(t, jobAndConfig), rule)))
		testkit.Same(t, hashed(t, jobAndConfig, rule), inTwoRuns)
		if inTwoRuns == hashed(t, jobAndConfig) {
			t.Errorf("the Job's hash ignores %+v", rule)
		}
	}
}

func TestHashCoversATargetThatKustomizeHashesLater(t *testing.T) {
	text := strings.Replace(jobAndConfig, "{name: app}, data",
		"{name: app, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}, data", 1)
	if hashed(t, text) == hashed(t, strings.Replace(text, "info", "debug", 1)) {
		t.Error("the Job keeps its name though its ConfigMap will not")
	}
}
