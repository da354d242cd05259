package fn_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func answer(function fn.Function, input string) (string, error) {
	var output bytes.Buffer
	err := function.Run(strings.NewReader(input), &output, io.Discard)
	return output.String(), err
}

func mustAnswer(t *testing.T, function fn.Function, input string) string {
	t.Helper()
	output, err := answer(function, input)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func capture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "captures", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestNothingToDoChangesNoByte(t *testing.T) {
	for _, name := range []string{"kpt-render", "kpt-render-subpackage", "kpt-render-selector", "kpt-eval", "kpt-source", "kustomize-transformer-prefix-origin"} {
		testkit.Same(t, mustAnswer(t, fn.Function{}, capture(t, name)), capture(t, name))
	}
}

func TestHosts(t *testing.T) {
	type testCase struct {
		Capture string   `json:"capture"`
		Replace []string `json:"replace"`
		Spec    string   `json:"spec"`
		Config  string   `json:"config"`
	}
	testkit.Cases(t, "testdata/hosts.yaml", func(t *testing.T, c testCase) {
		function := fn.Function{Config: c.Config, RenderSource: func(dir string, _ fn.Config, _ *filters.Record) ([]*yaml.RNode, error) {
			return testkit.Items(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: from-"+dir+"}}"), nil
		}}
		input := strings.NewReplacer(append(c.Replace, "spec:\n    renames: []", "spec: {"+c.Spec+"}")...).Replace(capture(t, c.Capture))
		output := mustAnswer(t, function, input)
		testkit.Golden(t, filepath.Join("testdata", "answers", c.Capture+".yaml"), output)
		if strings.HasPrefix(c.Capture, "kpt") && !strings.Contains(c.Spec, "dropInputs") {
			again, _, _ := strings.Cut(mustAnswer(t, function, output), "results:\n")
			once, _, _ := strings.Cut(output, "results:\n")
			testkit.Same(t, again, once)
		}
	})
}

func TestRefusalsReturnTheItems(t *testing.T) {
	type testCase struct {
		Input string `json:"input"`
		Error string `json:"error"`
	}
	testkit.Cases(t, "testdata/refusals.yaml", func(t *testing.T, c testCase) {
		output, err := answer(fn.Function{}, c.Input)
		testkit.Same(t, fmt.Sprint(err), c.Error)
		returned, results, _ := strings.Cut(output, "results:\n")
		testkit.Same(t, returned, c.Input)
		if first := tree.Items(testkit.Node(t, results))[0]; tree.Text(first, "severity") != "error" || !strings.HasPrefix(c.Error, tree.Text(first, "message")) {
			t.Errorf("the results do not start with the fault:\n%s", results)
		}
	})
}

func TestAHugeRefusedListComesBackAsItCame(t *testing.T) {
	input := "kind: ResourceList\nitems:\n- {kind: [], spec: [" + strings.Repeat("1,", 1_000_000) + "]}\n"
	output, err := answer(fn.Function{}, input)
	testkit.Refused(t, err, "kind: must be a string")
	if output != input {
		t.Error("the items were not returned")
	}
}

func TestInputThatIsNoResourceList(t *testing.T) {
	for input, want := range map[string]string{
		"":                                  "the input is empty",
		"kind: Pod":                         "`strata render -` reads plain manifests",
		"kind: ResourceList":                "items: is missing",
		"kind: ResourceList\nitems: {a: b}": "must be a list",
		"items: [":                          "invalid YAML",
		strings.Repeat("#", 101):            "limit of 100 bytes",
	} {
		output, err := answer(fn.Function{MaxInput: 100}, input)
		testkit.Refused(t, err, "stdin", want)
		if !strings.Contains(output, "severity: error") {
			t.Errorf("the answer has no result:\n%s", output)
		}
	}
}

func TestConfigsAmongTheItemsRunDeepestFirstInTheirScope(t *testing.T) {
	at := func(path string) string { return "annotations: {config.kubernetes.io/path: " + path + "}" }
	rename := func(path, prefix string) string {
		return "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {" + at(path) + "}, spec: {renames: [{kind: Pod, prefix: " + prefix + "}]}}\n---\n"
	}
	items, err := fn.Pipeline{}.Filter(testkit.Items(t, rename("a.yaml", "root-")+rename("app/z.yaml", "app-")+
		"{apiVersion: v1, kind: Pod, metadata: {name: in, "+at("app/p.yaml")+"}}\n---\n"+
		"{apiVersion: v1, kind: Pod, metadata: {name: out, "+at("apps/p.yaml")+"}}"))
	if err != nil || len(items) != 2 {
		t.Fatal(err, items)
	}
	testkit.Same(t, items[0].GetName()+" "+items[1].GetName(), "root-app-in root-out")
}

func TestANestedBundleInheritsNothing(t *testing.T) {
	file := func(path, fields string) string {
		return "{metadata: {name: a, annotations: {config.kubernetes.io/path: " + path + "}}, " + fields + "}\n---\n"
	}
	const pod = "apiVersion: v1, kind: Pod"
	items, err := fn.Pipeline{}.Filter(testkit.Items(t, file("fleet.yaml", "namespace: outer")+file("a.yaml", pod)+
		file("in/fleet.yaml", "name: in")+file("in/a.yaml", pod)+
		file("off/fleet.yaml", "targets: [{clusterSelector: {}, doNotDeploy: true}]")+file("off/a.yaml", pod)))
	if err != nil || len(items) != 2 {
		t.Fatal(err, items)
	}
	testkit.Same(t, manifest.IDOf(items[0]).String()+" "+manifest.IDOf(items[1]).String(), "Pod/outer/a Pod/a")
}

// On any input the function answers with a ResourceList, and takes its own answer for finished.
func FuzzFunction(f *testing.F) {
	const spec = `spec:
    globalScope: true
    overlays: [o]
    files: {overlays/o/config_patch.yaml: "[{op: add, path: /data/k, value: v}]"}
    nodeOverrides: {agent: {exclusive: true, hosts: [{name: h, conf: {agent: {DEFAULT: {a: 1}}}, patch: {spec: {minReadySeconds: 1}}}]}}
    renames: [{kind: ConfigMap, hash: true}]`
	for _, name := range []string{"kpt-eval", "kpt-render-selector", "kpt-source-fleet-bundle", "kustomize-transformer", "kustomize-file-carrier"} {
		f.Add(strings.ReplaceAll(capture(f, name), "spec:\n    renames: []", spec))
	}
	f.Add("kind: ResourceList\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: a}}\n- {apiVersion: strata.krm/v1alpha1, kind: Strata, spec: {renames: [{kind: Secret, prefix: p}]}}")
	f.Fuzz(func(t *testing.T, input string) {
		output, err := answer(fn.Function{}, input)
		if err != nil {
			return
		}
		lists, err := yamlio.Parse([]byte(output))
		if err != nil && strings.Contains(err.Error(), "past the limit") {
			return
		}
		if err != nil || len(lists) != 1 || !tree.IsList(tree.Get(lists[0], "items")) {
			t.Fatalf("the answer is no ResourceList (%v):\n%s", err, output)
		}
		if again, err := answer(fn.Function{}, output); err == nil && !strings.Contains(input, "kustomize.config.k8s.io/id") {
			if differences := tree.Diff(tree.Get(lists[0], "items"), tree.Get(testkit.Node(t, again), "items")); len(differences) > 0 {
				t.Fatalf("a second run changed items%s:\n%s\n%s", differences[0].Path, output, again)
			}
		}
	})
}

// `kpt fn source` wraps a file that is a list, and sends it as an item.
func TestAnInventoryMayComeAmongTheItems(t *testing.T) {
	items, err := fn.Function{}.Process(testkit.Items(t, `
bareSeqNodeWrappingKey: [{name: n1, mode: edge}]
metadata: {annotations: {config.kubernetes.io/path: app/hosts.yaml}}
---
apiVersion: strata.krm/v1alpha1
kind: Strata
metadata: {name: nodes, annotations: {config.kubernetes.io/path: app/strata.yaml}}
spec: {nodeOverrides: {agent: {inventory: {from: hosts.yaml, each: {env: {MODE: "{{ .Host.mode }}"}}}}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, annotations: {config.kubernetes.io/path: app/agent.yaml}}
spec: {template: {spec: {containers: [{name: main}]}}}
`), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	containers := tree.Get(items[len(items)-1].YNode(), "spec", "template", "spec", "containers")
	testkit.Same(t, tree.JSON(containers), `[{"env":[{"name":"MODE","value":"edge"}],"name":"main"}]`)
}
