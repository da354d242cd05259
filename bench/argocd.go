//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func (b bench) argoComparisons() []comparison {
	return []comparison{
		besideItself("growth to 100 clusters by 100 Applications", "10 by 100", atMost(12), b.applications, 100, 10),
	}
}

// applications has a matrix of size clusters and 100 directories. A third of those are charts, and a third
// kustomizations, which are told the cluster's name, so that no two clusters have the same result.
func (b bench) applications(size int) workload {
	const apps, url = 100, "https://git.example.com/estate.git"
	files := map[string]string{"argocd/set.yaml": `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: apps, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - clusters: {selector: {matchLabels: {fleet: edge}}}
      - git: {repoURL: "` + url + `", directories: [{path: "apps/*/*"}]}
  template:
    metadata: {name: "{{ .path.basename }}-{{ .name }}"}
    spec:
      project: default
      destination: {name: "{{ .name }}", namespace: "{{ .path.basename }}"}
      source: {repoURL: "` + url + `", path: "{{ .path.path }}"}
  templatePatch: |
    {{- if eq (index .path.segments 1) "helm" }}
    spec: {source: {helm: {parameters: [{name: cluster, value: "{{ .name }}"}]}}}
    {{- else if eq (index .path.segments 1) "kustomize" }}
    spec: {source: {kustomize: {commonAnnotations: {cluster: "{{ .name }}"}}}}
    {{- end }}
`}
	for app := range apps {
		style := []string{"plain", "helm", "kustomize"}[app%3]
		dir, text := fmt.Sprintf("apps/%s/a%d/", style, app), resources(3, fmt.Sprintf("a%d-", app))
		switch style {
		case "helm":
			files[dir+"Chart.yaml"] = "{apiVersion: v2, name: app, version: 1.0.0}"
			dir += "templates/"
			text += "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Values.cluster }}}}\n"
		case "kustomize":
			files[dir+"kustomization.yaml"] = "resources: [app.yaml]"
		}
		files[dir+"app.yaml"] = text
	}
	var secrets strings.Builder
	for i := range size {
		fmt.Fprintf(&secrets, "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: c%d\n  namespace: argocd\n"+
			"  labels: {argocd.argoproj.io/secret-type: cluster, fleet: edge}\n"+
			"stringData: {name: c%[1]d, server: \"https://c%[1]d.example.com\"}\n", i)
	}
	files["argocd/clusters.yaml"] = secrets.String()
	name := fmt.Sprint("applications-", size)
	out := filepath.Join(b.dir, name+"-rendered")
	run := b.render(b.write(name, files), "--argocd", "argocd", "--repo-url", url, "--out", out)
	run.before = func() { must(os.RemoveAll(out)) }
	return workload{command: run, check: func() error {
		if written, _ := filepath.Glob(filepath.Join(out, "c*", "a*", "manifests.yaml")); len(written) != size*apps {
			return fmt.Errorf("%s has %d bundles, not %d", out, len(written), size*apps)
		}
		return nil
	}}
}
