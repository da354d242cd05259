package chart

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	"sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/internal/testkit"
)

// load makes a chart of files. It adds a Chart.yaml where there is none.
func load(t *testing.T, files map[string]string) Chart {
	t.Helper()
	texts := map[string][]byte{"Chart.yaml": []byte("{apiVersion: v2, name: shop, version: 1.0.0}")}
	for name, text := range files {
		texts[name] = []byte(text)
	}
	loaded, err := Loader{Dir: func(string) (map[string][]byte, error) { return texts, nil }}.Local(".")
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func valuesOf(t *testing.T, text string) map[string]any {
	t.Helper()
	values := map[string]any{}
	if err := yaml.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	return values
}

func render(t *testing.T, c Chart, release Release) Output {
	t.Helper()
	release.Name, release.Namespace = "web", "shop"
	output, err := c.Render(release)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// byHelm renders a chart with Helm's own engine, which changes it.
func byHelm(t *testing.T, c Chart, values map[string]any) map[string]string {
	t.Helper()
	capabilities, _ := Cluster{}.capabilities(nil)
	if err := chartutil.ProcessDependencies(c.Chart, values); err != nil {
		t.Fatal(err)
	}
	install := common.ReleaseOptions{Name: "web", Namespace: "shop", Revision: 1, IsInstall: true}
	top, err := commonutil.ToRenderValues(c.Chart, values, install, capabilities)
	if err != nil {
		t.Fatal(err)
	}
	rendered, err := engine.Engine{}.RenderWithContext(context.Background(), c.Chart, top)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for name, text := range rendered {
		texts[c.inside(name)] = string(asHelmSplits(text))
	}
	return texts
}

func TestRendersOfOneLoadedChartEqualHelms(t *testing.T) {
	files := map[string]string{
		"Chart.yaml": `{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [
			{name: db, version: 1.x, alias: main, condition: main.on1, import-values: [{child: shared, parent: imported}]},
			{name: db, version: 1.x, alias: spare, tags: [extra]}, {name: lib, version: 1.x}]}`,
		"values.yaml": `{global: {site: a}, main: {on1: true}, count: 0, empty: null, text: '{{ include "name" . }}-{{ .Values.none }}',
			defines: '{{ define "name" }}inner{{ end }}{{ tpl .Values.text . }}'}`,
		"files/a.txt":            "one\ntwo\n",
		"templates/_helpers.tpl": `{{ define "name" }}outer{{ end }}{{ define "kept" }} {{ end }}`,
		"templates/context.yaml": `{{ .Chart.Name }} {{ .Chart.IsRoot }} {{ .Release }} {{ .Template }} {{ .Capabilities.KubeVersion }}
			{{ .Values.none }} {{ .Values.empty }} {{ .Values.imported }} {{ range $name, $_ := .Subcharts }}{{ $name }} {{ end }}
			{{ .Capabilities.APIVersions.Has "apps/v1" }} {{ "v9" | .Capabilities.APIVersions.Has }} {{ has "v1" .Capabilities.APIVersions }}`,
		"templates/files.yaml": `{{ .Files.Get (print "files/" "a.txt") }} {{ "files/a.txt" | .Files.Lines }} {{ (.Files.Glob "files/*").AsSecrets }}`,
		"templates/formats.yaml": `{{ toYaml .Values }} {{ toToml .Values.global }} {{ fromYaml "a: [" }} {{ fromJsonArray "[1]" }}
			{{ durationSeconds "1m" }} {{ required "x" 0 }} {{ html "<" }} {{ slice (list 1 2) 1 }} {{ lookup "v1" "Pod" "" "" }}`,
		"templates/tpl.yaml": `{{ tpl .Values.text . }} {{ tpl .Values.defines . }} {{ tpl .Values.text . }} {{ tpl "" . }}
			{{ template "name" }} {{ include "kept" . }} {{ include (print .Template.BasePath "/files.yaml") . | sha1sum }}`,
		"templates/a-count.yaml":        `{{ .Values.count }} {{ range 3 }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ . }}{{ else }}{{ end }}`,
		"templates/z-count.yaml":        `{{ $_ := set .Values "count" (add1 .Values.count) }}{{ $_ := set .Values.global "seen" 1 }}`,
		"charts/db/Chart.yaml":          "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/values.yaml":         "{port: 1, shared: {k: v}}",
		"charts/db/templates/db.yaml":   `{{ define "name" }}db{{ end }}{{ .Chart.Name }} {{ .Template.Name }} {{ .Values }} {{ include "name" . }}`,
		"charts/lib/Chart.yaml":         "{apiVersion: v2, name: lib, version: 1.0.0, type: library}",
		"charts/lib/templates/_lib.tpl": `{{ define "kept" }}from the library{{ end }}`,
		"charts/lib/templates/not.yaml": "{{ not even a template",
	}
	shared := load(t, files)
	for _, values := range []string{"{}", "{main: {on1: false}, spare: {port: 2}}",
		"{tags: {extra: false}, global: {site: b}}", "{}"} {
		got := map[string]string{}
		for _, f := range render(t, shared, Release{Values: valuesOf(t, values)}).Templates {
			got[f.Path] = string(f.Text)
		}
		if difference := cmp.Diff(byHelm(t, load(t, files), valuesOf(t, values)), got); difference != "" {
			t.Errorf("with %s:\n%s", values, difference)
		}
	}
}

const widgets = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1, served: true}]}}`

func TestTheFirstRenderAndLaterOnesSeeTheChartsOwnCRDs(t *testing.T) {
	for _, text := range []string{
		`{{ .Capabilities.APIVersions.Has "example.com/v1/Widget" }}`,
		`{{ toJson .Capabilities | contains "Widget" }}`,
		`{{ has "example.com/v1" .Capabilities.APIVersions | ternary true "" | required "no CRD" }}`,
	} {
		c := load(t, map[string]string{"crds/widgets.yaml": widgets, "templates/a.yaml": text})
		for range 2 {
			output := render(t, c, Release{})
			testkit.Same(t, fmt.Sprint(string(output.Templates[0].Text), output.Reads.MissingAddOns()), "true[]")
		}
	}
}

// Whenever Reads says that a render holds on another cluster, a render there must give the same.
func TestARenderHoldsOnlyWhereItIsTheSame(t *testing.T) {
	const list = ".Capabilities.APIVersions"
	clusters := []Cluster{{}, {APIs: []string{"a.io/v1"}}, {APIs: []string{"b.io/v1"}}, {KubeVersion: "1.30"}}
	for text, wantHeld := range map[string]int{
		`{{ .Values }}`:                                                             3,
		`{{ ` + list + `.Has "apps/v1" }}`:                                          3,
		`{{ ` + list + `.Has "a.io/v1" }}`:                                          2,
		`{{ "a.io/v1" | $` + list + `.Has }}`:                                       2,
		`{{ tpl "{{ ` + list + `.Has (print \"a.io\" \"/v1\") }}" . }}`:             2,
		`{{ has "a.io/v1" ` + list + ` }}`:                                          1,
		`{{ with .Capabilities }}{{ range .APIVersions }}{{ . }}{{ end }}{{ end }}`: 1,
		`{{ tpl "{{ len ` + list + ` }}" . }}`:                                      1,
		`{{ toYaml . | sha1sum }}`:                                                  1,
		`{{ .Capabilities }}`:                                                       1,
	} {
		c := load(t, map[string]string{"templates/a.yaml": text})
		first, held := render(t, c, Release{}), 0
		for _, cluster := range clusters {
			if first.Reads.HoldOn(cluster) {
				held++
				there := render(t, c, Release{Cluster: cluster})
				testkit.Same(t, string(there.Templates[0].Text), string(first.Templates[0].Text))
			}
		}
		if held != wantHeld {
			t.Errorf("%s holds on %d clusters, want %d", text, held, wantHeld)
		}
	}
}

func TestOnlyAddOnsAreMissed(t *testing.T) {
	asked := map[string]bool{
		"policy/v1beta1": false, "v2": false, "networking.k8s.io/v1beta1/Ingress": false,
		"apiregistration.k8s.io/v1beta1": false,
		"security.openshift.io/v1":       false, "auto.gke.io/v1": false, "given.example.com/v1": false,
		"autoscaling.k8s.io/v1": true, "gateway.networking.k8s.io/v1/HTTPRoute": true, "monitoring.coreos.com/v1": true,
	}
	text := `{{ .Capabilities.APIVersions | has "piped.example.com/v1" }}{{ if false }}{{ .Capabilities.APIVersions.Has "never.example.com/v1" }}{{ end }}`
	want := []string{"piped.example.com/v1"}
	for _, api := range slices.Sorted(maps.Keys(asked)) {
		if text += fmt.Sprintf("{{ .Capabilities.APIVersions.Has %q }}", api); asked[api] {
			want = append(want, api)
		}
	}
	slices.Sort(want)
	output := render(t, load(t, map[string]string{"templates/a.yaml": text}),
		Release{Cluster: Cluster{APIs: []string{"given.example.com/v1"}}})
	testkit.Same(t, fmt.Sprint(output.Reads.MissingAddOns()), fmt.Sprint(want))
}

func TestAnAPIIsNotMissedForAFeatureThatIsOff(t *testing.T) {
	const asks = `(.Capabilities.APIVersions.Has "a.io/v1")`
	for condition, want := range map[string]string{
		"and " + asks + " .Values.off":                        "[]",
		"and .Values.on " + asks + " ($.Values.absent.inner)": "[]",
		"and .Values.off " + asks:                             "[]",
		"and " + asks + " .Values.on":                         "[a.io/v1]",
		"and " + asks + " .Chart.Name":                        "[a.io/v1]",
		"and " + asks + " (not .Values.off)":                  "[a.io/v1]",
		"or (and " + asks + " .Values.off) " + asks:           "[a.io/v1]",
		"or " + asks + " .Values.off":                         "[a.io/v1]",
	} {
		c := load(t, map[string]string{"templates/a.yaml": "{{ if " + condition + " }}x{{ end }}"})
		release := Release{Name: "web", Values: map[string]any{"on": true, "off": false, "absent": map[string]any{}}}
		if got := fmt.Sprint(c.AddOnsThatMatter(release, render(t, c, release))); got != want {
			t.Errorf("%s: got %s, want %s", condition, got, want)
		}
	}
	c := load(t, map[string]string{"templates/a.yaml": "{{ len (and " + asks + " .Values.off) }}"})
	if _, err := c.Render(Release{Name: "web"}); err == nil || strings.Contains(err.Error(), noteFunction) {
		t.Errorf("got %v, want an error in the template's own words", err)
	}
}

func TestATplThatCallsItselfStops(t *testing.T) {
	for _, host := range []string{`{{ tpl .Values.host . }}`, `{{ define "x" }}{{ end }}{{ tpl .Values.host . }}`} {
		c := load(t, map[string]string{"templates/a.yaml": "\n{{ tpl .Values.host . }}"})
		_, err := c.Render(Release{Name: "web", Values: map[string]any{"host": host}})
		testkit.Refused(t, err, "templates/a.yaml:2: at <tpl .Values.host .>: error calling tpl: templates call each other past the limit")
	}
}

func TestOutputIsMendedAsHelmSplitsIt(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n":                       "a: 1\n",
		"\n  \n \ta: 1\nb: 2\n":        "\n\na: 1\nb: 2\n",
		"  a: 1\n  b: 2\n":             "  a: 1\n  b: 2\n",
		"---a: 1\n--- b: 2\n":          "---\na: 1\n---\nb: 2\n",
		"a: 1\n--- # c\nb: 2\n---\n\t": "a: 1\n--- # c\nb: 2\n---\n",
		"a: |\n  x\n---\n  b: 2\nc: 3": "a: |\n  x\n---\nb: 2\nc: 3",
	} {
		testkit.Same(t, string(asHelmSplits(text)), want)
	}
}
