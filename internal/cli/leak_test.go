package cli

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// In the repositories below, MARKER stands for a secret, and BASE64 for it in base64.
const (
	leakCluster    = "{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: eu, labels: {a: b}}}\n---\n"
	leakSecret     = "apiVersion: v1\nkind: Secret\nmetadata: {name: login, namespace: shop}\n"
	leakValues     = leakSecret + "stringData:\n  values.yaml: |\n    password: MARKER\n    url: postgres://app:MARKER#1@db/app\n"
	leakChart      = "{apiVersion: v2, name: app, version: 1.0.0}"
	leakFleet      = "{defaultNamespace: shop, helm: {valuesFrom: [{secretKeyRef: {name: login}}]}}"
	leakBootstrap  = "../clusters/eu/a.yaml"
	leakFluxSource = "sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}"
	leakConfig     = "apiVersion: strata.krm/v1alpha1\nkind: Strata\nmetadata: {name: config}\nspec: "
)

// leakSinks are the places to which a template may take the value in $p.
func leakSinks() map[string]string {
	store := func(rest string) string { return "apiVersion: v1\nkind: ConfigMap\n" + rest }
	data := func(value string) string { return store("metadata: {name: sink}\ndata:\n  key: " + value) }
	return map[string]string{
		"a value":        data("{{ $p }}"),
		"a file":         data("|\n    [db]\n    password = {{ $p }}\n    port = 1"),
		"JSON":           data(`'{"password": "{{ $p }}"}'`),
		"base64":         data(`{{ printf "user:%s" $p | b64enc }}`),
		"a part":         data(`x{{ slice $p 1 11 }}`),
		"a key":          store("metadata: {name: sink}\ndata: { {{ $p }}: a}"),
		"a name":         store("metadata: {name: {{ $p }}}"),
		"a bad label":    store(`metadata: {name: sink, labels: {a: "{{ $p }}!"}}`),
		"a bad field":    store("metadata: {name: sink}\n{{ $p }}: a"),
		"a bad anchor":   data("*{{ $p }}"),
		"a failure":      `{{ index (printf "%s" $p) $p }}`,
		"a wrong target": "apiVersion: v1\nkind: Pod\nmetadata: {name: sink}\nspec:\n  containers: [{name: a, image: a, envFrom: [{secretRef: {name: {{ $p }}}}]}]",
	}
}

// leakRepositories has each kind of secret input, and for those that a template reads, each sink.
func leakRepositories() map[string]map[string]string {
	repos := map[string]map[string]string{
		"stringData":  {"a.yaml": leakSecret + "stringData: {key: MARKER}"},
		"data":        {"a.yaml": leakSecret + "data: {key: BASE64}"},
		"bad data":    {"a.yaml": leakSecret + "data: {key: MARKER!}"},
		"a file":      {"a.yaml": leakSecret + "stringData: {a.yaml: \"- db: {password: MARKER}\\n- b\"}"},
		"a stray key": {"a.yaml": leakSecret + "stringData: {password:MARKER}"},
		"a bad type":  {"a.yaml": leakSecret + "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: MARKER}"},
		"a patch": {
			"a.yaml": leakSecret, "fleet.yaml": "yaml: {overlays: [a]}", "overlays/a/a_patch.yaml": "stringData: {key: MARKER}",
		},
		"conf": {
			"a.yaml":      leakSecret + "stringData: {a.ini: \"[db]\\nkey = old\\n\"}",
			"strata.yaml": leakConfig + "{conf: {Secret/login/a.ini: {db: {key: MARKER}}}}",
		},
		"a literal":     {"kustomization.yaml": "secretGenerator: [{name: login, literals: [key=MARKER]}]"},
		"a bad literal": {"kustomization.yaml": "secretGenerator: [{name: login, literals: [MARKER]}]"},
		"an env file": {
			"kustomization.yaml": "secretGenerator: [{name: login, envs: [a.env]}]",
			"a.env":              "KEY=\"-----BEGIN KEY-----\nMARKER+a\nMARKER==\n-----END KEY-----\"",
		},
		"a login":       {"fleet.yaml": "helm: {repo: 'https://me:MARKER@charts.example.com', chart: a}"},
		"a token":       {"fleet.yaml": "helm: {chart: 'https://charts.example.com/a.tgz?token=MARKER'}"},
		"a remote base": {"kustomization.yaml": "resources: ['https://me:MARKER@example.com/a/b?token=MARKER']"},
		"a bad valuesFrom": {
			"Chart.yaml": leakChart, "fleet.yaml": leakFleet,
			"../clusters.yaml": leakCluster + leakSecret + "stringData: {values.yaml: 'password: *MARKER'}",
		},
	}
	inChart := leakSinks()
	inChart["fail"], inChart["urlParse"] = "{{ fail $p }}", "{{ urlParse .Values.url }}"
	inChart["tpl"] = `{{ tpl (print "{{" $p) . }}`
	for name, sink := range inChart {
		chart := map[string]string{
			"Chart.yaml": leakChart, "fleet.yaml": leakFleet, "templates/a.yaml": "{{ $p := .Values.password }}\n" + sink,
		}
		listed, rendered := maps.Clone(chart), maps.Clone(chart)
		listed["../clusters.yaml"] = leakCluster + leakValues
		rendered["../other/fleet.yaml"], rendered["../other/a.yaml"] = "{}", leakValues
		repos["a listed valuesFrom in "+name], repos["a rendered valuesFrom in "+name] = listed, rendered
		repos["a HelmRelease's valuesFrom in "+name] = underFlux(map[string]string{
			"Chart.yaml": leakChart, "templates/a.yaml": chart["templates/a.yaml"],
		}, leakValues, "helm.toolkit.fluxcd.io/v2, kind: HelmRelease",
			"valuesFrom: [{kind: Secret, name: login}], chart: {spec: {chart: app, "+leakFluxSource+"}}")
		if name != "urlParse" {
			repos["a lookup in "+name] = map[string]string{
				"Chart.yaml": leakChart, "../clusters.yaml": leakCluster + leakSecret + "data: {key: BASE64}",
				"templates/a.yaml": `{{ $p := (lookup "v1" "Secret" "shop" "login").data.key | b64dec }}` + "\n" + sink,
			}
		}
	}
	for name, sink := range leakSinks() {
		if substituted := strings.ReplaceAll(sink, "{{ $p }}", "${KEY}"); !strings.Contains(substituted, "{{") {
			repos["a substituteFrom in "+name] = underFlux(map[string]string{"sink.yaml": substituted},
				leakSecret+"data: {KEY: BASE64}", "kustomize.toolkit.fluxcd.io/v1, kind: Kustomization",
				"path: app, postBuild: {substituteFrom: [{kind: Secret, name: login}]}, "+leakFluxSource)
		}
		literal := "{{ $p := .Data.login.key }}\n" + strings.ReplaceAll(sink, "b64enc", "base64Encode")
		repos["a template's data in "+name] = map[string]string{
			"a.yaml": leakSecret + "data: {key: BASE64}\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
			"b.yaml": "apiVersion: automation.kubensync.com/v1alpha1\nkind: ManagedResource\nmetadata: {name: copy}\n" +
				"spec:\n  template:\n    data: [{name: login, type: Secret, ref: {name: login, namespace: shop}}]\n" +
				fmt.Sprintf("    literal: %q", literal),
		}
	}
	return repos
}

// underFlux adds to files a cluster's bootstrap, with a Secret and the object that deploys the files.
func underFlux(files map[string]string, secret, kind, spec string) map[string]string {
	files[leakBootstrap] = secret + "\n---\n{apiVersion: " + kind + ", metadata: {name: app, namespace: shop}, spec: {" + spec + "}}"
	return files
}

// markerFor makes up a password, which is the same in every run.
func markerFor(name string) string {
	seed := fnv.New64()
	seed.Write([]byte(name))
	random := rand.New(rand.NewPCG(seed.Sum64(), 0))
	marker := "k"
	for range 7 {
		marker += fmt.Sprintf("%d%c", random.IntN(10), 'a'+random.IntN(26))
	}
	return marker
}

// tracesOf returns what gives a marker away: a part of it, or that part in base64 at any offset.
func tracesOf(marker string) []string {
	traces := []string{marker[2:10]}
	for start := 1; start <= 3; start++ {
		traces = append(traces, base64.StdEncoding.EncodeToString([]byte(marker[start:start+9])))
	}
	return traces
}

func fill(text, marker string) string {
	return strings.NewReplacer("MARKER", marker, "BASE64", base64.StdEncoding.EncodeToString([]byte(marker))).Replace(text)
}

func plant(t *testing.T, files map[string]string, marker string) string {
	all := map[string]string{"clusters.yaml": leakCluster, "app/fleet.yaml": "{}"}
	if files[leakBootstrap] != "" {
		delete(all, "app/fleet.yaml")
	}
	for name, text := range files {
		all[filepath.ToSlash(filepath.Join("app", name))] = fill(text, marker)
	}
	return testkit.WriteFiles(t, t.TempDir(), all)
}

// The runs take turns, since a kustomize build swaps os.Stderr for the whole process.
func TestNoCommandShowsASecret(t *testing.T) {
	for name, files := range leakRepositories() {
		t.Run(name, func(t *testing.T) {
			marker, earlier := markerFor(name), markerFor("earlier "+name)
			current, old := plant(t, files, marker), plant(t, files, earlier)
			other, flags := "a.yaml", []string{"--clusters", filepath.Join(current, "clusters.yaml")}
			if files[leakBootstrap] != "" {
				other, flags = leakBootstrap, []string{"--flux", "clusters/*"}
			}
			empty := plant(t, map[string]string{other: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"}, "")
			look := func(withStdout bool, args ...string) (stdout string, code int) {
				stdout, shown, code := runStrata("", append(args, flags...)...)
				if code == exitUsage {
					t.Fatal(shown)
				}
				if withStdout {
					shown += stdout
				}
				for _, trace := range append(tracesOf(marker), tracesOf(earlier)...) {
					if strings.Contains(shown, trace) {
						t.Fatalf("strata %s shows %s:\n%s", strings.Join(args, " "), trace, shown)
					}
				}
				return stdout, code
			}
			manifests, code := look(false, "render", current)
			if code == exitDone && !containsAny(manifests, tracesOf(marker)) {
				t.Fatalf("the marker reaches neither the manifests nor a fault:\n%s", manifests)
			}
			look(true, "check", current, "-o", "sarif")
			look(true, "check", current, "-o", "html")
			look(true, "diff", old, current, "-o", "html")
			look(true, "diff", empty, current, "-o", "html")
			for _, format := range []string{"text", "json", "markdown"} {
				for _, args := range [][]string{
					{"check", current}, {"diff", old, current}, {"diff", empty, current}, {"diff", current, empty},
					{"explain", current}, {"explain", current, "--values"},
					{"explain", current, "--resource", "Secret/login"}, {"explain", current, "--resource", "ConfigMap/sink"},
				} {
					look(true, append(args, "-o", format)...)
				}
			}
		})
	}
}

func TestTheFunctionShowsNoSecret(t *testing.T) {
	for name, files := range leakRepositories() {
		if files["a.yaml"] == "" || files["fleet.yaml"] != "" {
			continue
		}
		marker := markerFor(name)
		list := testkit.Node(t, "{apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: [], functionConfig: "+
			"{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: a}, spec: {check: true}}}")
		for _, item := range testkit.Items(t, fill(files["a.yaml"]+"\n---\n"+files["b.yaml"], marker)) {
			tree.Get(list, "items").Content = append(tree.Get(list, "items").Content, item.YNode())
		}
		answer, shown, _ := runStrata(tree.JSON(list))
		if shown += tree.JSON(tree.Get(testkit.Node(t, answer), "results")); containsAny(shown, tracesOf(marker)) {
			t.Errorf("with %s, the function says:\n%s", name, shown)
		}
	}
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func TestLiveIsForOneCluster(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFiles(t, ".", map[string]string{
		"app/a.yaml": settings("a", "b"), "clusters.yaml": inventoryOf(2),
		// With no template to render, nothing is sent to the server.
		"config": "{apiVersion: v1, kind: Config, current-context: a, contexts: [{name: a, context: {cluster: a}}], " +
			"clusters: [{name: a, cluster: {server: 'http://127.0.0.1:0'}}]}",
	})
	const flags = " app --live --kubeconfig config --clusters clusters.yaml"
	expectRun(t, "render"+flags+" --out out", exitUsage, "--live reads one cluster")
	expectRun(t, "check"+flags, exitUsage, "--live reads one cluster")
	expectRun(t, "render"+flags+" --cluster c0001", exitDone, "ConfigMap")
}
