package render_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const chartYAML = "{apiVersion: v2, name: shop, version: 1.0.0}\n"

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func strata(spec string) string {
	return "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: config}, spec: {" + spec + "}}"
}

func fsOf(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func open(t *testing.T, files map[string]string) *render.Repository {
	t.Helper()
	repo, err := render.Open(fsOf(files), render.Options{SourceOptions: render.SourceOptions{Name: "repo"}})
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func rendered(t *testing.T, files map[string]string) *render.Result {
	t.Helper()
	return open(t, files).Render(model.Cluster{Name: "eu-1", Labels: map[string]string{"env": "prod"}})
}

// outline gives each bundle's directory, and then its resources' names or "!" for a fault.
func outline(result *render.Result) string {
	var words []string
	for _, b := range result.Bundles {
		words = append(words, b.ID+":")
		for _, item := range b.Items {
			words = append(words, manifest.Name(item))
		}
		if b.Err != nil {
			words = append(words, "!")
		}
	}
	return strings.Join(words, " ")
}

func TestOtherBundlesRenderWhenOneFails(t *testing.T) {
	result := rendered(t, map[string]string{
		"syntax/fleet.yaml": "", "syntax/app.yaml": "a: [",
		"settings/fleet.yaml": "yaml: 3",
		"rename/fleet.yaml":   "", "rename/app.yaml": configMap("a"), "rename/strata.yaml": strata("renames: [{kind: Secret, name: gone, to: b}]"),
		"rename/inner/fleet.yaml": "", "rename/inner/app.yaml": configMap("reached"),
		"good/fleet.yaml": "", "good/app.yaml": configMap("good"), "good/strata.yaml": strata("renames: [{kind: ConfigMap, suffix: -once}]"),
		"off/fleet.yaml": "targets: [{clusterSelector: {}, doNotDeploy: true}]", "off/app.yaml": "a: [",
	})
	testkit.Same(t, outline(result), "good: good-once off: rename: ! rename/inner: ! settings: ! syntax: !")
	testkit.Refused(t, result.Err, "syntax/app.yaml", "settings/fleet.yaml", "rename/strata.yaml")
	testkit.Refused(t, result.Bundles[3].Err, "rename/strata.yaml reaches it")
	if faults := finding.Split(result.Err); len(faults) != 3 {
		t.Fatalf("got %d faults, want 3:\n%v", len(faults), result.Err)
	}
}

func TestTheRecordIsAboutTheItemsThatAreReturned(t *testing.T) {
	result := rendered(t, map[string]string{
		"web/fleet.yaml": "yaml:\n  overlays:\n  - prod\n", "web/app.yaml": configMap("app"), "web/overlays/prod/app_patch.yaml": "data: {a: b}",
		"strata.yaml": strata("renames: [{kind: ConfigMap, prefix: x-}]"),
	})
	web := result.Bundles[1]
	var got []string
	for _, change := range result.Record.Changes {
		got = append(got, fmt.Sprint(change.Stage, " ", change.Source.File, " ", change.Item == web.Items[0]))
	}
	testkit.Same(t, strings.Join(got, ", "), "overlay web/overlays/prod/app_patch.yaml true, rename strata.yaml true")
	testkit.Same(t, web.Why(model.Cluster{}).Overlays[0].Source.String(), "web/fleet.yaml:3")
}

// A chart that calls for randomness shows how often it is rendered.
func TestEachDistinctBuildAndResultIsMadeOnce(t *testing.T) {
	repo := open(t, map[string]string{
		"shared/fleet.yaml": "", "shared/Chart.yaml": chartYAML, "shared/templates/app.yaml": configMap("shared-{{ randAlpha 20 | lower }}"),
		"site/fleet.yaml": "helm: {values: {site: 's${ .ClusterLabels.site }'}}", "site/templates/app.yaml": configMap("{{ .Values.site }}"),
	})
	var clusters []model.Cluster
	for i := range 30 {
		clusters = append(clusters, model.Cluster{Name: fmt.Sprint("c", i), Labels: map[string]string{"site": fmt.Sprint(i % 3)}})
	}
	var mutex sync.Mutex
	var sites []string
	shared := map[string]bool{}
	collect := func(result *render.Result, clusters []model.Cluster) {
		mutex.Lock()
		defer mutex.Unlock()
		shared[manifest.Name(result.Items()[0])] = true
		sites = append(sites, fmt.Sprint(manifest.Name(result.Items()[1]), "=", clusters[0].Name, "+", len(clusters)-1))
	}
	repo.RenderAll(clusters, collect)
	testkit.Same(t, fmt.Sprint(slices.Sorted(slices.Values(sites)), len(shared)), "[s0=c0+9 s1=c1+9 s2=c2+9] 1")
	if repo.RenderAll(clusters, collect); len(shared) != 2 {
		t.Fatalf("the builds of the first render were not freed: %v", shared)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := map[string]string{
		"plain/fleet.yaml": "defaultNamespace: shop\nyaml:\n  overlays: [prod]\n", "plain/.fleetignore": "draft.yaml\n# end\n",
		"plain/app.yaml": configMap("a"), "plain/draft.yaml": configMap("draft"), "plain/overlays/prod/app_patch.yaml": "data:\n  a: b\n",
		"helm/fleet.yaml": "helm:\n  chart: .\n  valuesFiles: [big.yaml]\n", "helm/Chart.yaml": chartYAML, "helm/values.yaml": "a: b\n", "helm/big.yaml": "c: d\n",
		"helm/templates/app.yaml": configMap("{{ .Values.a }}-{{ .Values.c }}") + "---\n" + configMap("second"),
		"built/fleet.yaml":        "{}\n", "built/kustomization.yaml": "resources:\n- app.yaml\n", "built/app.yaml": configMap("one") + "---\n" + configMap("two"),
	}
	want := rendered(t, clean)
	testkit.Same(t, outline(want), "built: one two helm: b-d second plain: a")
	for name, save := range map[string]func(string) string{
		"CRLF": func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":  func(text string) string { return "\uFEFF" + text },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		t.Run(name, func(t *testing.T) {
			saved := map[string]string{}
			for name, text := range clean {
				saved[name] = save(text)
			}
			testkit.Same(t, testkit.Text(t, rendered(t, saved).Items()), testkit.Text(t, want.Items()))
		})
	}
}

func TestAGeneratorsEnvFile(t *testing.T) {
	const generator = "secretGenerator: [{name: s, envs: [a.env]}]"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("A=1\r\nB=2\r\n")
	for _, text := range []string{wide, "A=1\rB=2\r"} {
		result := rendered(t, map[string]string{"kustomization.yaml": generator, "a.env": text})
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		testkit.Same(t, fmt.Sprint(result.Bundles[0].Items[0].GetDataMap()), "map[A:MQ== B:Mg==]")
	}
	for _, kustomization := range []string{generator, `generators: ["{apiVersion: builtin, kind: SecretGenerator, metadata: {name: s}, envs: [a.env]}"]`} {
		err := rendered(t, map[string]string{"kustomization.yaml": kustomization, "a.env": "A=hunter\xe9"}).Err
		testkit.Refused(t, err, "a.env", "not UTF-8")
		if strings.Contains(err.Error(), "hunter") || strings.Contains(err.Error(), "104 117") {
			t.Errorf("the message has the password: %v", err)
		}
	}
}

func TestRenderingAsksNoServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("%s was requested", request.URL)
	}))
	defer server.Close()
	url := server.URL + "/a/b.yaml"
	plugin := func(path string) string {
		return "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: '" + path + "'}"
	}
	const patchedPlugin = "resources: [plugin.yaml]\npatches: [{target: {name: p}, patch: '- {op: replace, path: /path, value: \"%s\"}'}]"
	for _, files := range []map[string]string{
		{"kustomization.yaml": "resources: [" + url + "]"},
		{"kustomization.yaml": "Components: [" + url + "]"},
		{"kustomization.yaml": "resources: [!!binary " + base64.StdEncoding.EncodeToString([]byte(url)) + "]"},
		{"kustomization.yaml": "resources: [base]", "base/kustomization.yaml": "patches: [{path: '" + url + "'}]"},
		{"kustomization.yaml": "configMapGenerator: [{name: a, files: ['key=" + url + "']}]"},
		{"kustomization.yaml": "openapi: {path: '" + url + "'}"},
		{"kustomization.yaml": "transformers: [plugin.yaml]", "plugin.yaml": plugin(url)},
		{"kustomization.yaml": "transformers:\n- |\n  " + plugin(url)},
		{"kustomization.yaml": "transformers: [dir]", "dir/plugin.yaml": plugin("local.yaml"), "dir/kustomization.yaml": fmt.Sprintf(patchedPlugin, url)},
		{"fleet.yaml": "helm: {chart: '" + url + "'}"},
		{"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: db, repository: '" + url + "'}]}"},
	} {
		testkit.Refused(t, rendered(t, files).Err, url, "rendering is offline")
	}
	result := rendered(t, map[string]string{"Chart.yaml": chartYAML, "values.schema.json": `{"$ref": "` + url + `"}`, "templates/app.yaml": configMap("app")})
	testkit.Same(t, outline(result), ".: app")
	testkit.Refused(t, result.Record.Warnings[0], "values are not checked", url)
}

func TestWarningOfSize(t *testing.T) {
	noise := make([]byte, 1_100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	files := map[string]string{"fleet.yaml": "", "app.yaml": configMap("app"), "zeros.bin": strings.Repeat("0", 3_000_000)}
	if warnings := rendered(t, files).Record.Warnings; len(warnings) > 0 {
		t.Fatalf("a bundle that compresses well got %v", warnings)
	}
	maps.Copy(files, map[string]string{"overlays/unused/a.bin": string(noise[:700_000]), "docs/b.bin": string(noise[700_000:])})
	testkit.Refused(t, rendered(t, files).Record.Warnings[0], "gzips to 1.1 MB", "overlays/unused/a.bin (701 kB), docs/b.bin (401 kB)")
}

func TestLimitsCountAllFilesTogether(t *testing.T) {
	files := map[string]string{}
	for i := range 9 {
		files[fmt.Sprint(i, ".yaml")] = configMap(fmt.Sprint("a", i))
	}
	_, err := render.Open(fsOf(files), render.Options{BuildOptions: render.BuildOptions{Budget: &yamlio.Budget{MaxBytes: int64(3 * len(configMap("a0")))}}})
	testkit.Same(t, fmt.Sprint(err), "3.yaml: the input is past the limit of 156 bytes; STRATA_MAX_INPUT raises it")

	// Each link doubles the tree.
	fsys := fstest.MapFS{}
	for i := range 30 {
		for _, name := range []string{"a", "b"} {
			fsys[fmt.Sprintf("%d/%s", i, name)] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: fmt.Appendf(nil, "../%d", i+1)}
		}
	}
	for i := range 300 {
		fsys[fmt.Sprintf("30/%d.txt", i)] = &fstest.MapFile{}
	}
	_, err = render.Open(fsys, render.Options{})
	testkit.Refused(t, err, "limit of 100000 files")
}
