package render_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func crdOf(group string) string {
	return fmt.Sprintf("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s},\n"+
		" spec: {group: %[1]s.io, names: {kind: K}, versions: [{name: v1, served: true}]}}\n", group)
}

func asksFor(group string) string { return `(.Capabilities.APIVersions.Has "` + group + `.io/v1")` }

// chartsOf makes a bundle of each template.
func chartsOf(templates map[string]string) map[string]string {
	files := map[string]string{}
	for dir, text := range templates {
		files[dir+"/fleet.yaml"], files[dir+"/Chart.yaml"], files[dir+"/templates/all.yaml"] = "", chartYAML, text
	}
	return files
}

func TestCRDsReachChartsInAnyOrderOfBundles(t *testing.T) {
	chain := []string{
		crdOf("a"),
		"{{ if " + asksFor("a") + " }}" + crdOf("b") + "{{ end }}",
		"{{ if not " + asksFor("b") + ` }}{{ fail "needs b" }}{{ end }}` + crdOf("c"),
		`{{ if has "c.io/v1/K" .Capabilities.APIVersions }}` + configMap("saw-c") + "{{ end }}",
		// A chart never sees what its own templates make.
		"{{ if not " + asksFor("own") + " }}" + crdOf("own") + "{{ end }}",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		templates := map[string]string{}
		for i, place := range random.Perm(len(chain)) {
			templates[fmt.Sprint("b", place)] = chain[i]
		}
		result := rendered(t, chartsOf(templates))
		var names []string
		for _, item := range result.Items() {
			names = append(names, manifest.Name(item))
		}
		slices.Sort(names)
		testkit.Same(t, fmt.Sprint(names, result.Err), "[a b c own saw-c] <nil>")
	}
}

func TestChartsWhoseCRDsNeverSettleAreRefused(t *testing.T) {
	unless := func(asked, made string) string {
		return "{{ if not " + asksFor(asked) + " }}" + crdOf(made) + "{{ end }}"
	}
	for _, pair := range [][2]string{
		{unless("x", "x"), unless("x", "x")},
		{unless("w", "x"), "{{ if " + asksFor("x") + " }}" + crdOf("w") + "{{ end }}"},
		{crdOf("x{{ toJson .Capabilities | adler32sum }}"), crdOf("w{{ toJson .Capabilities | adler32sum }}")},
	} {
		result := rendered(t, chartsOf(map[string]string{"a": pair[0], "b": pair[1], "c": configMap("c")}))
		testkit.Same(t, outline(result), "a: ! b: ! c: c")
		testkit.Refused(t, result.Err, "a/fleet.yaml", "the charts of a, b never settle")
	}
}

func TestTheCRDsOfAFailedRenderCount(t *testing.T) {
	needs := func(group string) string { return "{{ if not " + asksFor(group) + ` }}{{ fail "no" }}{{ end }}` }
	files := chartsOf(map[string]string{"a": needs("w"), "b": needs("x")})
	files["a/crds/x.yaml"], files["b/crds/y.yaml"] = crdOf("x"), crdOf("w")
	testkit.Same(t, outline(rendered(t, files)), "a: x b: w")
}

// Clusters share one loaded chart, its parsed crds/, and each build whose questions they answer alike.
func TestSharedBuildsEqualThoseOfARepositoryOpenedForOneCluster(t *testing.T) {
	files := chartsOf(map[string]string{
		"asks":  configMap("asks-{{ " + asksFor("x") + " }}-{{ .Capabilities.KubeVersion.Minor }}"),
		"lists": configMap("lists-{{ len .Capabilities.APIVersions }}"),
		"reads": configMap("reads-{{ .Values.size }}"),
		"own":   `{{ $_ := set .Values.list "a" (add1 .Values.list.a) }}` + configMap("own-{{ .Values.list.a }}"),
	})
	files["reads/fleet.yaml"] = "helm: {valuesFrom: [{configMapKeyRef: {name: values}}]}"
	files["own/fleet.yaml"] = "targets: [{clusterSelector: {matchLabels: {n: n1}}, defaultNamespace: one}]"
	files["own/values.yaml"], files["own/crds/z.yaml"] = "list: {a: 1}", crdOf("z")+"---\n"+configMap("among-crds")
	files["own/strata.yaml"] = strata("renames: [{kind: ConfigMap, prefix: p-}]")
	files["base/fleet.yaml"] = "targets: [{clusterSelector: {matchLabels: {x: yes-x}}, yaml: {overlays: [x]}}]"
	files["base/values.yaml"] = configMap("values") + "data: {values.yaml: 'size: 1'}"
	files["base/overlays/x/values_patch.yaml"], files["base/overlays/x/crd.yaml"] = "data: {values.yaml: 'size: 2'}", crdOf("x")
	var clusters []model.Cluster
	for i := range 16 {
		clusters = append(clusters, model.Cluster{
			Name: fmt.Sprint("c", i), Labels: map[string]string{"x": []string{"no-x", "yes-x"}[i%2],
				"n": fmt.Sprint("n", i/2%2)},
			Annotations: []map[string]string{
				nil, {"strata.krm/kube-version": "1.30"}, {"strata.krm/api-versions": "x.io/v1"},
				{"strata.krm/api-versions": "w.io/v1"},
			}[i/4],
		})
	}
	textOf := func(result *render.Result) string {
		text, err := yamlio.Stream(result.Items())
		if err != nil || result.Err != nil {
			t.Error(err, result.Err)
		}
		return fmt.Sprint(string(text), result.Record.Warnings)
	}
	got, distinct := make([]string, len(clusters)), map[string]bool{}
	open(t, files).RenderAll(clusters, func(result *render.Result, alike []model.Cluster) {
		for _, cluster := range alike {
			got[slices.IndexFunc(clusters, func(c model.Cluster) bool { return c.Name == cluster.Name })] = textOf(result)
		}
	})
	for i, cluster := range clusters {
		testkit.Same(t, got[i], textOf(open(t, files).Render(cluster)))
		distinct[got[i]] = true
	}
	if len(distinct) < 14 || !strings.Contains(got[5], "asks-true-30") || !strings.Contains(got[5], "reads-2") {
		t.Errorf("the clusters get %d distinct results, and the sixth:\n%s", len(distinct), got[5])
	}
}

func TestACRDOfCRDsDirGivesWayToAnyOther(t *testing.T) {
	files := chartsOf(map[string]string{"a": "", "b": "", "c": ""})
	files["a/crds/x.yaml"], files["b/crds/x.yaml"] = crdOf("x"), crdOf("x")
	check := func(want string, warnings int) {
		t.Helper()
		result := rendered(t, files)
		testkit.Same(t, fmt.Sprint(outline(result), " ", len(result.Record.Warnings)), fmt.Sprint(want, " ", warnings))
	}
	check("a: x b: c:", 0)
	files["b/crds/x.yaml"] = strings.Replace(crdOf("x"), "name: v1", "name: v2", 1)
	check("a: b: x c:", 1)
	files["c/templates/all.yaml"] = crdOf("x")
	check("a: b: c: x", 0)
}
