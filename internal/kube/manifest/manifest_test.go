package manifest_test

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func resources(t *testing.T, text string) ([]*yaml.RNode, error) {
	t.Helper()
	documents, err := yamlio.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return manifest.Resources(documents)
}

func TestResources(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}}\n"
	for text, want := range map[string]string{
		"retries: 3\n---\n- a\n":                                          "",
		"{kind: List, items: [" + pod + "]}\n---\n" + pod:                 pod + "---\n" + pod,
		"{apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}]}": pod,
		"{apiVersion: v1, kind: List, items: null}":                       "",
	} {
		items, err := resources(t, text)
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, testkit.Text(t, items), want)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: v1, Kind: Pod, metadata: {name: a}}": "kind: is missing",
		"../base/app.yaml":                                                    "only text",
		"apiVersion:v1\nkind:Pod\n":                                           "only text",
		"{kind: Pod, metadata: {name: a}}":                                    "apiVersion: is missing",
		"{apiVersion: v1, kind: Pod}":                                         "metadata.name: is missing",
		"{apiVersion: v1, kind: Pod, metadata: {name: 123}}":                  "metadata.name: must be a string; quote it",
		"{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {k: [v]}}}":  "metadata.labels.k: must be a string, not a list",
		"{apiVersion: v1, kind: Pod, metadata: {name: a, annotations: [a]}}":  "metadata.annotations: must be a map, not a list",
		"[{apiVersion: v1, kind: Pod, metadata: {name: a}}]":                  "must be a map, not a list",
		"{apiVersion: v1, kind: Pod, metadata: {name: a}}\n---\nretries: 3\n": "line 3: kind: is missing",
	} {
		_, err := resources(t, text)
		testkit.Refused(t, err, want)
	}
}
