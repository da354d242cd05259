package chart

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func unreadIn(t *testing.T, files map[string]string, values string) string {
	t.Helper()
	var found []string
	for _, unread := range load(t, files).Unread(valuesOf(t, values)) {
		var keys []string
		for _, step := range unread.Steps {
			if step.InList {
				step.Key = fmt.Sprint(step.Index)
			}
			keys = append(keys, step.Key)
		}
		found = append(found, strings.Join(keys, "."))
	}
	return strings.Join(found, " ")
}

func TestValuesAreFollowedThroughTemplates(t *testing.T) {
	const values = "{a: {x: 1, typo: 2}, b: 3}"
	for text, want := range map[string]string{
		``:                  "a b",
		`{{ .Values.a.x }}`: "a.typo b",
		`{{ if false }}{{ $.Values.b }}{{ end }}`:                                                                "a",
		`{{ toYaml .Values.a }}`:                                                                                 "b",
		`{{ toYaml .Values }}`:                                                                                   "",
		`{{ if .Values.a }}on{{ end }}`:                                                                          "b",
		`{{ with .Values.a }}{{ .x }}{{ else }}{{ .Values.b }}{{ end }}`:                                         "a.typo",
		`{{ $a := default (dict) .Values.a }}{{ ($a).x }}`:                                                       "a.typo b",
		`{{ $v := 1 }}{{ if 1 }}{{ $v = .Values.a }}{{ end }}{{ $v.x }}`:                                         "a.typo b",
		`{{ $v := dict }}{{ range 2 }}{{ $v.typo }}{{ $v = $.Values.a }}{{ $v.x }}{{ end }}`:                     "b",
		`{{ range $k, $v := .Values.a }}{{ $k }}{{ end }}{{ .Values.a.x }}`:                                      "b",
		`{{ index .Values "a" "x" }}{{ hasKey .Values "b" }}`:                                                    "a.typo",
		`{{ dig "a" "x" 0 .Values.AsMap }}`:                                                                      "a.typo b",
		`{{ (index .Values .Release.Name).x }}`:                                                                  "a.typo",
		`{{ define "t" }}{{ .in.x }}{{ .top.Values.b }}{{ end }}{{ include "t" (dict "in" .Values.a "top" $) }}`: "a.typo",
		`{{ define "t" }}{{ (index . 1).x }}{{ end }}{{ template "t" list $ .Values.a }}`:                        "a.typo b",
		`{{ define "t" }}{{ .Values.b }}{{ end }}`:                                                               "a b",
		`{{ define "t" }}{{ .Values.b }}{{ end }}{{ include .Release.Name . }}`:                                  "a",
		`{{ define "t" }}{{ include "t" (dict "in" .) }}{{ end }}{{ include "t" .Values.a }}`:                    "b",
		`{{ $d := dict }}{{ $_ := merge $d .Values.a }}{{ $d.typo }}{{ .Values.a.x }}`:                           "b",
		`{{ tpl "{{ .Values.b }}" (dict "Values" .Values "a" .Values.a) }}`:                                      "",
		`{{ tpl "" (dict "Values" .Values) }}`:                                                                   "a b",
	} {
		if got := unreadIn(t, map[string]string{"templates/a.yaml": text}, values); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestDefaultsSchemasListsAndTextsNameValues(t *testing.T) {
	files := map[string]string{
		"values.yaml": `{image: {tag: a}, free: {}, text: "{{ .Values.byDefault }}"}`,
		"values.schema.json": `{"$defs": {"d": {"properties": {"port": {}, "self": {"$ref": "#/$defs/d"}}}},
			"properties": {"described": {"$ref": "#/$defs/d"}, "map": {"additionalProperties": {"$ref": "#/$defs/d"}}}}`,
		"templates/a.yaml": `{{ range .Values.hosts }}{{ .name }}{{ end }}{{ tpl .Values.own . }}{{ define "t" }}{{ .Values.byInclude }}{{ end }}`,
		"files/conf":       "{{ .Values.byFile }}",
		"README.md":        "{{ .Values.byReadme }}",
	}
	testkit.Same(t, unreadIn(t, files,
		`{image: {tag: b, tga: c}, free: {any: 1}, described: {self: {port: 1, prot: 1}}, map: {k: {prot: 1}},
		hosts: [{name: a}, {nme: b}], own: '{{ .Values.byOwn }}{{ include "t" . }}', byOwn: 1, byInclude: 1, byDefault: 1, byFile: 1, byReadme: 1}`),
		"byReadme described.self.prot hosts.1.nme image.tga map.k.prot")
}

func TestDependenciesReadValuesEvenIfTheyAreOff(t *testing.T) {
	files := map[string]string{
		"Chart.yaml": `{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [
			{name: db, version: 1.x, alias: main, condition: "main.enabled, global.db", tags: [data]}]}`,
		"templates/a.yaml":                    `{{ .Values.main.byParent }}{{ .Subcharts.main.Values.byContext }}`,
		"charts/db/Chart.yaml":                "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/values.yaml":               "{port: 1, global: {zone: a}}",
		"charts/db/templates/db.yaml":         `{{ .Values.user }}{{ .Values.global.site }}`,
		"charts/db/charts/c/Chart.yaml":       "{apiVersion: v2, name: c, version: 1.0.0}",
		"charts/db/charts/c/templates/c.yaml": `{{ .Values.global.deep }}`,
	}
	testkit.Same(t, unreadIn(t, files,
		`{db: {port: 2}, user: x, tags: {data: true, dtaa: true}, global: {site: a, zone: b, db: true, deep: 1, stie: a},
		main: {enabled: false, port: 2, user: x, usr: x, byParent: 1, byContext: 1, global: {site: b}}}`),
		"db global.stie main.usr tags.dtaa user")
}
