//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// fluxDraw makes the parts of a Flux repository by chance.
type fluxDraw struct{ *rand.Rand }

func (d fluxDraw) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

// some joins each of lines with a chance of one in three.
func (d fluxDraw) some(lines ...string) (text string) {
	for _, line := range lines {
		if d.IntN(3) == 0 {
			text += line + "\n"
		}
	}
	return text
}

func (d fluxDraw) variable() string {
	return d.oneOf("${A}", `"${NUM}"`, "'${B}'", "x-${A}-${NUM}", "${U:=d}", "${U:-7}", "${A:+x}", "$${A}", "pa$$word", "$A",
		"${A^^}", "${A/e/o}", "${#A}", `"${E:=empty}"`, "${U:=${A}}", "plain", "|\n    first ${A}\n    second $${NUM}",
		`"${A} `+strings.Repeat("and a long line ", 8)+`${NUM}"`)
}

// kustomization returns the files of a directory, and a Kustomization that builds it.
func (d fluxDraw) kustomization(name string) (files map[string]string, object string) {
	files = map[string]string{
		"web.yaml": fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: %s, labels: {tier: own}}
spec:
  replicas: %s
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "example.com/web:1", envFrom: [{configMapRef: {name: %[1]s}}]}]
`, name, d.oneOf("1", "${NUM}", `"${NUM}"`, "${U:=2}")),
		d.oneOf("etc.yml", "deep/er/etc.yaml", ".hidden/etc.yaml"): fmt.Sprintf(
			"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n%sdata:\n  a: %s\n  b: %s\n  key-${A}: c\n", name,
			d.some("  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}"), d.variable(), d.variable()),
	}
	listed := strings.Join(slices.Sorted(maps.Keys(files)), ", ")
	files["other.json"] = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "` + name + `"}}`
	files["part/kustomization.yaml"] = "resources: [a.yaml]\nnameSuffix: -part\n"
	files["part/a.yaml"] = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + name + "}}"
	files["part/unlisted.yaml"] = "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}}"
	if d.IntN(2) == 0 {
		files["kustomization.yaml"] = "resources: [" + listed + d.oneOf("", ", part") + "]\n" + d.some(
			"namespace: own", "namePrefix: own-", "nameSuffix: -own",
			"images: [{name: example.com/web, "+d.oneOf("newTag: own", "newName: example.com/own", "digest: 'sha256:00'")+"}]",
			"patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/minReadySeconds, value: 1}'}]",
			"configMapGenerator: [{name: made-"+name+", literals: ['a=${A}']}]")
	}
	return files, fmt.Sprintf(`---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  path: %sapps/%[1]s
`, name, d.oneOf("./", "", "/")) + d.some(
		"  targetNamespace: target", "  namePrefix: p-", "  nameSuffix: -s",
		"  images: [{name: example.com/web, "+d.oneOf("newTag: '2'", "newName: example.com/new", "digest: 'sha256:11'")+"}]",
		"  patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/minReadySeconds, value: \"${NUM}\"}'}]",
		"  components: [../../component"+d.oneOf("]", ", ../../absent]\n  ignoreMissingComponents: true"),
		"  commonMetadata: {labels: {tier: common}, annotations: {team: '${A}'}}",
	) + d.oneOf("", "  postBuild: {}\n", `  postBuild: {substitute: {A: web, NUM: "3", B: "true", E: ""}}`+"\n",
		`  postBuild: {substitute: {A: "we\nb", NUM: "010", B: "1.0", E: e, U: "u"}}`+"\n")
}

// resourcesAsData returns each resource of a stream as JSON with sorted keys, less the labels that Flux adds.
func resourcesAsData(t *testing.T, text string) string {
	var resources []string
	for _, item := range testkit.Items(t, text) {
		metadata := tree.Get(item.YNode(), "metadata")
		if labels := tree.Get(metadata, "labels"); labels != nil {
			tree.Delete(labels, "kustomize.toolkit.fluxcd.io/name")
			if tree.Delete(labels, "kustomize.toolkit.fluxcd.io/namespace"); len(labels.Content) == 0 {
				tree.Delete(metadata, "labels")
			}
		}
		resources = append(resources, manifest.IDOf(item).String()+" "+tree.JSON(tree.FromValue(tree.Value(item.YNode()))))
	}
	slices.Sort(resources)
	return strings.Join(resources, "\n")
}

func writtenBundle(t *testing.T, out string, id ...string) string {
	text, err := os.ReadFile(filepath.Join(out, "test", filepath.Join(id...), "manifests.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestKustomizationsEqualFluxBuild(t *testing.T) {
	const count = 200
	d := fluxDraw{rand.New(rand.NewPCG(1, 26))}
	files := map[string]string{"component/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\n" +
		"kind: Component\ncommonAnnotations: {component: 'of-${A}'}\n"}
	// The controller of the flux command's release, whose ways Strata then follows.
	files["clusters/test/controller.yaml"] = `{apiVersion: apps/v1, kind: Deployment,
  metadata: {name: kustomize-controller, namespace: flux-system},
  spec: {template: {spec: {containers: [{name: manager, image: "example.com/kustomize-controller:v1.8.5"}]}}}}`
	for i := range count {
		name := fmt.Sprint("k", i)
		own, object := d.kustomization(name)
		for file, text := range own {
			files["apps/"+name+"/"+file] = text
		}
		files["clusters/test/"+name+".yaml"] = object
	}
	dir, out := testkit.WriteFiles(t, t.TempDir(), files), t.TempDir()
	run(t, dir, "", "strata", "render", ".", "--flux", "clusters/*", "--out", out)
	for i := range count {
		name := fmt.Sprint("k", i)
		want := run(t, dir, "", "flux", "build", "kustomization", name, "--dry-run",
			"--path", "apps/"+name, "--kustomization-file", "clusters/test/"+name+".yaml")
		if got := writtenBundle(t, out, "kustomizations", "flux-system", name); resourcesAsData(t, got) != resourcesAsData(t, want) {
			t.Errorf("%s\nStrata:\n%s\nFlux:\n%s", files["clusters/test/"+name+".yaml"], resourcesAsData(t, got), resourcesAsData(t, want))
		}
	}
}

// fluxValues is one case for the program in fluxvalues.
type fluxValues struct {
	Values     json.RawMessage              `json:"values"`
	ValuesFrom []json.RawMessage            `json:"valuesFrom"`
	ConfigMaps map[string]map[string]string `json:"configMaps,omitempty"`
}

func (d fluxDraw) values(name string) fluxValues {
	drawn := fluxValues{
		Values: []byte(d.oneOf(`{}`, `{"a": {"b": "inline"}}`, `{"a": {"c": 1}, "list": [1, 2]}`, `{"a": null, "d": "x"}`)),
		ConfigMaps: map[string]map[string]string{name: {
			"values.yaml": d.oneOf("a: {b: file, e: 1000000}", "list: [{x: 1}]\nd: null", "a: 3", "", "on: yes"),
			"more":        d.oneOf("a: {c: {deep: true}}", "d: [x]"),
			"one":         d.oneOf("text", "5", "true", `"5"`, "'a b'", "{x,y}", "a,d=b", `a\,b`, "null", "1.5"),
		}},
	}
	for range d.IntN(4) {
		drawn.ValuesFrom = append(drawn.ValuesFrom, fmt.Appendf(nil, `{"kind": "ConfigMap", %s}`, d.oneOf(
			`"name": "`+name+`"`, `"name": "`+name+`", "valuesKey": "more"`, `"name": "absent", "optional": true`,
			`"name": "`+name+`", "valuesKey": "absent", "optional": true`,
			`"name": "`+name+`", "valuesKey": "one", "targetPath": "`+d.oneOf("a.b", "d", "list[1]", "z.y")+`"`+
				d.oneOf("", `, "literal": true`))))
	}
	return drawn
}

func TestReleasesEqualFluxValuesAndHelmTemplate(t *testing.T) {
	const count, everyNthByHelm = 300, 10
	d, encoded := fluxDraw{rand.New(rand.NewPCG(2, 26))}, func(value any) string {
		text, _ := json.Marshal(value) // it holds only JSON
		return string(text)
	}
	var cases strings.Builder
	releases := make([]fluxValues, count)
	for i := range releases {
		releases[i] = d.values(fmt.Sprint("r", i))
		cases.WriteString(encoded(releases[i]))
	}
	judged := strings.Split(run(t, "fluxvalues", cases.String(), "go", "run", "."), "\n")

	files := map[string]string{
		"chart/Chart.yaml": "{apiVersion: v2, name: echo, version: 1.0.0}",
		"chart/templates/all.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n" +
			"  namespace: {{ .Release.Namespace }}\ndata:\n  values: {{ toJson .Values | quote }}\n",
	}
	for i, release := range releases {
		cluster := map[bool]string{false: "test", true: fmt.Sprint("refused-", i)}[judged[i] == "null"]
		files[fmt.Sprintf("clusters/%s/r%d.yaml", cluster, i)] = fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap",
 "metadata": {"name": "r%d", "namespace": "default"}, "data": %s}
---
{"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "r%[1]d", "namespace": "default"},
 "spec": {"interval": "1h", "targetNamespace": "shop", "values": %[3]s, "valuesFrom": %[4]s, "chart": {"spec": {"chart": "./chart",
 "sourceRef": {"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}}}}}
`, i, encoded(release.ConfigMaps[fmt.Sprint("r", i)]), release.Values, encoded(release.ValuesFrom))
	}
	dir, out := testkit.WriteFiles(t, t.TempDir(), files), t.TempDir()
	_, log, _ := try(t, dir, "", "strata", "render", ".", "--flux", "clusters/*", "--out", out)
	for i := range releases {
		name := fmt.Sprint("r", i)
		if judged[i] == "null" {
			if !strings.Contains(log, "HelmRelease/default/"+name+": ") {
				t.Errorf("Flux refuses %s, and Strata does not", encoded(releases[i]))
			}
			continue
		}
		got := writtenBundle(t, out, "helmreleases", "default", name)
		if i%everyNthByHelm == 0 {
			want := run(t, dir, judged[i], "helm", "template", "shop-"+name, "chart", "--namespace", "shop", "--values", "-")
			testkit.Same(t, resourcesAsData(t, got), resourcesAsData(t, want))
		}
		var want map[string]any
		if err := json.Unmarshal([]byte(judged[i]), &want); err != nil {
			t.Fatal(err)
		}
		if values := tree.Text(testkit.Node(t, got), "data", "values"); cmp.Or(values, "{}") != encoded(want) {
			t.Errorf("%s\nStrata: %s\nFlux:   %s", encoded(releases[i]), values, encoded(want))
		}
	}
}
