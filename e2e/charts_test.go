//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func definitionOf(kind string) string {
	return strings.NewReplacer("Kind", kind, "kinds", strings.ToLower(kind)+"s").Replace(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kinds.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Kind, plural: kinds}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
`)
}

// askingTemplate asks as real charts do, and prints the whole list besides.
const askingTemplate = `
apiVersion: {{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" | ternary "policy/v1" "policy/v1beta1" }}
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1}
{{- if .Capabilities.APIVersions.Has "example.com/v1/Probe" }}
---
{apiVersion: example.com/v1, kind: Probe, metadata: {name: web}}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: seen}
data:
  minor: {{ quote .Capabilities.KubeVersion.Minor }}
  bySprig: {{ has "example.com/v1" .Capabilities.APIVersions | quote }}
  {{- range .Capabilities.APIVersions | sortAlpha | uniq }}
  {{ replace "/" "_" . }}: served
  {{- end }}
`

// sortedData returns each resource of a stream as JSON, one field to a line.
func sortedData(t *testing.T, stream string) string {
	t.Helper()
	documents, err := yamlio.Parse([]byte(stream))
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, document := range documents {
		text, _ := json.MarshalIndent(tree.Value(document), "", " ")
		texts = append(texts, string(text))
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}

func TestAChartSeesWhatHelmSeesOnARealServer(t *testing.T) {
	plane, dir := controlplane.StartAPIServer(t), t.TempDir()
	t.Setenv("KUBECONFIG", plane.Kubeconfig)
	t.Setenv("KUBECACHEDIR", t.TempDir())
	testkit.WriteFiles(t, dir, map[string]string{
		"repo/app/fleet.yaml":         "",
		"repo/app/Chart.yaml":         "{apiVersion: v2, name: app, version: 1.0.0}",
		"repo/app/templates/all.yaml": askingTemplate,
	})
	var server struct{ GitVersion string }
	if err := json.Unmarshal([]byte(run(t, dir, "", "kubectl", "get", "--raw", "/version")), &server); err != nil {
		t.Fatal(err)
	}
	compare := func(probes int) {
		t.Helper()
		var release struct{ Manifest string }
		byHelm := run(t, dir, "", "helm", "install", "app", "repo/app", "--dry-run=server", "-o", "json")
		if err := json.Unmarshal([]byte(byHelm), &release); err != nil {
			t.Fatal(err)
		}
		run(t, dir, "", "strata", "render", "repo", "--kube-version", server.GitVersion, "--out", "out")
		ours, _ := os.ReadFile(filepath.Join(dir, "out", "app", "manifests.yaml"))
		testkit.Same(t, sortedData(t, string(ours)), sortedData(t, release.Manifest))
		if got := strings.Count(string(ours), "kind: Probe"); got != probes {
			t.Errorf("got %d Probes, want %d", got, probes)
		}
	}
	compare(0)

	testkit.WriteFiles(t, dir, map[string]string{"repo/crds/fleet.yaml": "",
		"repo/crds/probes.yaml": definitionOf("Probe")})
	run(t, dir, "", "kubectl", "apply", "-f", "repo/crds/probes.yaml")
	run(t, dir, "", "kubectl", "wait", "--for=condition=Established", "--timeout=60s", "-f", "repo/crds/probes.yaml")
	compare(1)
}

func TestHelmPassesTwinHooksAndAnEmptyChartThroughThePostRenderer(t *testing.T) {
	dir := copyOfExample(t, "helm")
	t.Setenv("HELM_PLUGINS", filepath.Join(dir, "plugins"))
	account := func(annotations string) string {
		return "---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: app, annotations: {" + annotations + "}}\n"
	}
	testkit.WriteFiles(t, dir, map[string]string{
		"twins/Chart.yaml": "{apiVersion: v2, name: twins, version: 1.0.0}",
		"twins/templates/all.yaml": "{{ if not .Values.empty }}\n" + account("a: b") +
			account("helm.sh/hook: pre-install") + account("helm.sh/hook: pre-upgrade") + "{{ end }}",
		"prefix.yaml": "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: c}, " +
			"spec: {renames: [{kind: ServiceAccount, prefix: eu-}]}}",
	})
	template := []string{"template", "twins", "--post-renderer", "strata", "--post-renderer-args", "--config=prefix.yaml"}
	if out := run(t, dir, "", "helm", template...); strings.Count(out, "name: eu-app") != 3 {
		t.Errorf("want three renamed accounts, got:\n%s", out)
	}
	testkit.Same(t, strings.TrimSpace(run(t, dir, "", "helm", append(template, "--set", "empty=true")...)), "")
}
