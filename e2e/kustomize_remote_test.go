//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func shopChart(dir string) map[string]string {
	return map[string]string{
		dir + "/Chart.yaml":  "{apiVersion: v2, name: shop, version: 1.0.0}",
		dir + "/values.yaml": "{size: 1, debug: no, empty: null, db: {host: a, port: 5432}, ports: [{name: a, port: 1}]}",
		dir + "/crds/a.yaml": "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.com}}",
		dir + "/templates/a.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  values: {{ toJson .Values | quote }}
  namespace: {{ .Release.Namespace }}
  widgets: "{{ .Capabilities.APIVersions.Has "example.com/v1" }}"
  old: "{{ eq .Capabilities.KubeVersion.Minor "28" }}"
{{- range list "test" "pre-install" "pre-delete" "unknown" }}
---
{apiVersion: v1, kind: Pod, metadata: {name: {{ $.Release.Name }}-{{ . }}, annotations: {helm.sh/hook: {{ . }}}}}
{{- end }}`,
	}
}

func TestChartsAndRemotesEqualKustomizeBuild(t *testing.T) {
	work := t.TempDir()
	testkit.WriteFiles(t, work, shopChart("repo/charts/shop"))
	testkit.WriteFiles(t, work, shopChart("team/addon/charted/charts/shop"))
	testkit.WriteFiles(t, work, map[string]string{
		"repo/values.yaml":                      "{size: 2, debug: off, db: {host: b}, ports: [{name: b, port: 2}]}",
		"repo/more.yaml":                        "{size: 4, db: {port: null}}",
		"repo/base/kustomization.yaml":          "{helmGlobals: {chartHome: ../charts}, helmCharts: [{name: shop}]}",
		"team/addon/kustomization.yaml":         "resources: [deploy]",
		"team/addon/charted/kustomization.yaml": "helmCharts: [{name: shop, valuesInline: {size: 9}}]",
		"team/addon/deploy/kustomization.yaml": "resources: ['git@git.example.com:team/lib.git']\n" +
			"configMapGenerator: [{name: addon, literals: [a=b]}]",
		"team/addon/labels/kustomization.yaml": "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, namePrefix: x-}",
		"team/lib.git/kustomization.yaml":      "resources: [a.yaml]",
		"team/lib.git/a.yaml":                  "{apiVersion: v1, kind: ServiceAccount, metadata: {name: lib}}",
		"www/v1/files/install.yaml":            "{apiVersion: v1, kind: ConfigMap, metadata: {name: install}}",
		"www/v1/files/patch.yaml":              "{apiVersion: v1, kind: ConfigMap, metadata: {name: install}, data: {a: b}}",
		"www/v1/files/app.env":                 "MODE=edge\n",
		"gitconfig": fmt.Sprintf("[user]\nname = test\nemail = test@example.com\n[url %q]\ninsteadOf = git@git.example.com:\n",
			filepath.ToSlash(work)+"/"),
	})
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(work, "gitconfig"))
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
	run(t, work, "", "sh", "-ec", "for r in team/*; do (cd $r; git init -q; git add .; git commit -qm one; git tag v1); done")
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(work, "www"))))
	defer server.Close()
	words := strings.NewReplacer("WWW", server.URL+"/v1/files", "ADDON", "git@git.example.com:team/addon",
		"CHART", "helmGlobals: {chartHome: ../charts}\nhelmCharts:\n- name: shop\n  releaseName: r\n ")

	const inline = " valuesInline: {size: 3, db: {host: null, user: u}, ports: [{name: c}]}\n "
	for name, kustomization := range map[string]string{
		"defaults":  "CHART",
		"override":  "CHART" + inline + " valuesFile: ../values.yaml\n  additionalValuesFiles: [../more.yaml]",
		"merge":     "CHART" + inline + " valuesMerge: merge",
		"replace":   "CHART" + inline + " valuesMerge: replace\n  valuesFile: ../values.yaml",
		"flags":     "CHART includeCRDs: true\n  skipTests: true\n  kubeVersion: 1.28.0\n  apiVersions: [example.com/v1]",
		"namespace": "namespace: outer\nnamePrefix: p-\nCHART skipHooks: true\n  namespace: inner",
		"inherited": "{namespace: outer, resources: [../base], buildMetadata: [originAnnotations]}",
		"generator": "namespace: outer\ngenerators:\n- |\n  apiVersion: builtin\n  kind: HelmChartInflationGenerator\n" +
			"  metadata: {name: g}\n  name: shop\n  chartHome: ../charts\n  valuesFile: ../values.yaml",
		"base":    "{resources: ['ADDON//deploy?ref=v1'], components: ['ADDON/labels'], buildMetadata: [originAnnotations]}",
		"top":     "{resources: ['ADDON?version=v1'], buildMetadata: [originAnnotations]}",
		"charted": "{namespace: outer, resources: ['ADDON//charted']}",
		"files": "{resources: ['WWW/install.yaml'], patches: [{path: 'WWW/patch.yaml'}], buildMetadata: [originAnnotations],\n" +
			"configMapGenerator: [{name: c, files: ['WWW/app.env', 'b=WWW/app.env'], envs: ['WWW/app.env']}]}",
		"builtin": "resources: ['WWW/install.yaml']\ntransformers:\n- |\n  apiVersion: builtin\n  kind: PatchTransformer\n" +
			"  metadata: {name: p}\n  path: WWW/patch.yaml",
	} {
		t.Run(name, func(t *testing.T) {
			repo := testkit.WriteFiles(t, filepath.Join(work, "repo"), map[string]string{
				name + "/kustomization.yaml": words.Replace(kustomization),
			})
			const unrestricted = "--load-restrictor=LoadRestrictionsNone"
			want := run(t, repo, "", "kustomize", "build", "--enable-helm", unrestricted, name)
			flags := []string{".", "--kustomize", name, "--charts", "../cache", unrestricted}
			run(t, repo, "", "strata", append([]string{"fetch"}, flags...)...)
			got := run(t, repo, "", "strata", append([]string{"render", "--removal-hooks"}, flags...)...)
			testkit.Same(t, asData(t, got), asData(t, want))
		})
	}
}

// asData spells each resource of a stream in one way, on a line of its own.
func asData(t *testing.T, stream string) (text string) {
	for _, item := range testkit.Items(t, stream) {
		text += tree.JSON(item.YNode()) + "\n"
	}
	return text
}
