//go:build unix

package main

import (
	"fmt"
	"maps"
	"strings"
)

// stackLike returns a chart of the shape of kube-prometheus-stack: 4 MB of
// CRDs in ten files, 200 kB of values, and 120 templates of which some hold a large dashboard.
func stackLike() map[string]string {
	const components, dashboards = 90, 30
	files := map[string]string{
		"Chart.yaml":             "apiVersion: v2\nname: stack\nversion: 1.0.0\n",
		"values.yaml":            "commonLabels: {}\n",
		"templates/_helpers.tpl": stackHelpers,
	}
	maps.Copy(files, stackCRDs(blockDescription))
	for i := range components {
		files["values.yaml"] += strings.Repeat("## A line of the long comment that stands above each value.\n", 30)
		files["values.yaml"] += fmt.Sprintf(stackValues, i)
		files[fmt.Sprintf("templates/c%d.yaml", i)] = fmt.Sprintf(stackComponent, i)
	}
	panels := strings.Repeat(`{"title":"CPU","type":"timeseries","targets":[{"expr":"sum(rate(cpu[5m]))"}]},`, 200)
	for i := range dashboards {
		files[fmt.Sprintf("templates/dashboard%d.yaml", i)] = fmt.Sprintf(stackDashboard, i, panels)
	}
	return files
}

// These spell a description of two lines, at a margin, as controller-gen and as PyYAML do.
const (
	blockDescription = "%sdescription: |-\n%[1]s  Selects the objects that are watched, by their labels. If it is\n" +
		"%[1]s  empty, all of them are, in each of the namespaces that are given.\n"
	quotedDescription = "%sdescription: 'Selects the objects that are watched, by their labels. If\n%[1]s  it is\n\n" +
		"%[1]s  empty, all of them are, in each of the namespaces that are given.'\n"
)

func stackCRDs(description string) map[string]string {
	files := map[string]string{}
	for i := range 10 {
		files[fmt.Sprintf("crds/crd%d.yaml", i)] = fmt.Sprintf(stackCRD, i) + schemaOf(4, "        ", description)
	}
	return files
}

// schemaOf writes an object with descriptions of one line and of several.
func schemaOf(depth int, margin, description string) string {
	const fields = 6
	var text strings.Builder
	if depth%2 == 0 {
		fmt.Fprintf(&text, description, margin)
	} else {
		fmt.Fprintf(&text,
			"%sdescription: The key of the Secret to select from. It must be\n%[1]s  a valid key.\n", margin)
	}
	if depth == 0 {
		return text.String() + margin + "type: string\n"
	}
	fmt.Fprintf(&text, "%srequired:\n%[1]s- field0\n%[1]stype: object\n%[1]sproperties:\n", margin)
	inner := schemaOf(depth-1, margin+"    ", description)
	for i := range fields - depth/4 {
		fmt.Fprintf(&text, "%s  field%d:\n%s", margin, i, inner)
	}
	return text.String()
}

const stackCRD = `# Generated. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kind%ds.example.com
spec:
  group: example.com
  names:
    kind: Kind%[1]d
    plural: kind%[1]ds
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
`

const stackHelpers = `{{- define "name" }}
{{- printf "%s-%s" .Release.Name .Chart.Name | trunc 26 | trimSuffix "-" }}{{ end }}
{{- define "labels" }}
app.kubernetes.io/instance: {{ .Release.Name }}
app.kubernetes.io/version: {{ .Chart.Version | replace "+" "_" | quote }}
{{- with .Values.commonLabels }}
{{ toYaml . }}
{{- end }}
{{- end }}
`

const stackValues = `c%d:
  enabled: true
  interval: 30s
  host: '{{ .Release.Name }}.example.com'
  rules:
  - alert: TargetDown
    expr: up == 0
    labels: {severity: warning}
  - alert: Slow
    expr: latency_seconds > 1
`

const stackComponent = `{{- if and .Values.c%d.enabled (semverCompare ">=1.25-0" .Capabilities.KubeVersion.Version) }}
apiVersion: example.com/v1
kind: Kind0
metadata:
  name: {{ template "name" . }}-c%[1]d
  namespace: {{ .Release.Namespace }}
  labels: {{- include "labels" . | nindent 4 }}
spec:
  {{- with .Values.c%[1]d }}
  interval: {{ .interval | default "1m" }}
  host: {{ tpl .host $ }}
  rules: {{- toYaml .rules | nindent 2 }}
  {{- end }}
{{- end }}
`

const stackDashboard = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ template "name" . }}-dashboard%d
  labels: {{- include "labels" . | nindent 4 }}
data:
  dashboard.json: |-
    {"panels":[%s{}]}
`
