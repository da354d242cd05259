//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/strata-krm/strata/internal/source/argocd/appset"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// gitRepository commits files, and returns their directory.
func gitRepository(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := testkit.WriteFiles(t, t.TempDir(), files)
	run(t, dir, "", "git", "init", "-q", "-b", "main")
	run(t, dir, "", "git", "add", ".")
	run(t, dir, "", "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "files")
	return dir
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func seededClusters() []appset.Cluster {
	labelled := func(pairs ...string) map[string]string {
		labels := map[string]string{"argocd.argoproj.io/secret-type": "cluster"}
		for pair := range slices.Chunk(pairs, 2) {
			labels[pair[0]] = pair[1]
		}
		return labels
	}
	return []appset.Cluster{
		{Name: "East_1", Server: "https://east.example.com", Labels: labelled("env", "prod", "example.com/zone", "a")},
		{Name: "lab", Server: "https://lab.example.com:6443", Project: "default", Labels: labelled()},
		{Name: "west", Server: "https://west.example.com", Labels: labelled("env", "dev"),
			Annotations: map[string]string{"owner": "team: blue"}},
	}
}

// installArgoCD gives the controller what it needs. The CRDs keep every field, so it alone judges the sets.
func installArgoCD(t *testing.T, kubectl func(stdin string, args ...string) string) {
	t.Helper()
	var crds strings.Builder
	for _, kind := range []string{"Application", "ApplicationSet", "AppProject"} {
		fmt.Fprintf(&crds, `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[2]ss.argoproj.io},
 spec: {group: argoproj.io, scope: Namespaced, names: {kind: %[1]s, plural: %[2]ss}, versions: [{name: v1alpha1,
  served: true, storage: true, subresources: {status: {}},
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
`, kind, strings.ToLower(kind))
	}
	kubectl(crds.String(), "create", "-f", "-")
	kubectl("", "wait", "--for=condition=Established", "crd", "--all")
	settings := `---
{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, labels: {app.kubernetes.io/part-of: argocd}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret}, stringData: {server.secretkey: test}}
---
{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {}}
`
	for i, c := range seededClusters() {
		settings += "---\n" + jsonOf(t, object{
			"apiVersion": "v1", "kind": "Secret",
			"metadata":   object{"name": fmt.Sprint("cluster-", i), "labels": c.Labels, "annotations": c.Annotations},
			"stringData": object{"name": c.Name, "server": c.Server, "project": c.Project},
		}) + "\n"
	}
	kubectl(settings, "create", "-f", "-")
}

// essence returns what a set decides of an Application, without the empty fields that Go's types add and drop.
func essence(application object) any {
	metadata, _ := application["metadata"].(object)
	kept := object{"spec": application["spec"]}
	for _, key := range []string{"namespace", "labels", "annotations", "finalizers"} {
		kept[key] = metadata[key]
	}
	return withoutEmpty(kept)
}

func withoutEmpty(value any) any {
	switch value := value.(type) {
	case object:
		for key, field := range value {
			if value[key] = withoutEmpty(field); value[key] == nil {
				delete(value, key)
			}
		}
		if len(value) == 0 {
			return nil
		}
	case []any:
		for i, item := range value {
			value[i] = withoutEmpty(item)
		}
		if len(value) == 0 {
			return nil
		}
	case string:
		if value == "" {
			return nil
		}
	}
	return value
}

func TestApplicationSetsGiveWhatTheControllerGives(t *testing.T) {
	const sets = 100
	dir := gitRepository(t, seededFiles())
	plane := controlplane.StartAPIServer(t)
	kubectl := func(stdin string, args ...string) string {
		return run(t, "", stdin, "kubectl", append([]string{"--kubeconfig", plane.Kubeconfig, "-n", "argocd"}, args...)...)
	}
	list := func(kind string) []object {
		var all struct{ Items []object }
		if err := json.Unmarshal([]byte(kubectl("", "get", kind, "-o", "json")), &all); err != nil {
			t.Fatal(err)
		}
		return all.Items
	}
	installArgoCD(t, kubectl)
	controlplane.StartRepoServer(t).StartApplicationSets(t, plane, "argocd")

	texts := map[string]string{}
	for seed := range uint64(sets) {
		name := fmt.Sprint("set", seed)
		texts[name] = jsonOf(t, seededSet(name, "file://"+dir, seed))
	}
	kubectl(strings.Join(slices.Collect(maps.Values(texts)), "\n"), "create", "-f", "-")
	refusals := awaitVerdicts(t, func() []object { return list("applicationsets") })
	want := map[string]map[string]any{}
	for _, application := range list("applications") {
		metadata := application["metadata"].(object)
		set := metadata["ownerReferences"].([]any)[0].(object)["name"].(string)
		if want[set] == nil {
			want[set] = map[string]any{}
		}
		want[set][metadata["name"].(string)] = essence(application)
	}

	files := folder.Open(os.DirFS(dir), "", &yamlio.Budget{}, nil)
	world := appset.World{
		Clusters: seededClusters(), Repository: func(_, _ string) (*folder.Folder, error) { return files, nil },
	}
	compared := 0
	for name, text := range texts {
		got, err := generated(t, text, world)
		if (err != nil) != (refusals[name] != "") {
			t.Errorf("%s\nStrata: %v\nArgo CD: %s", text, err, refusals[name])
		} else if difference := cmp.Diff(want[name], got); err == nil && difference != "" {
			t.Errorf("%s\n-Argo CD +Strata:\n%s", text, difference)
		}
		compared += len(got)
	}
	t.Logf("%d sets gave %d Applications, and %d sets were refused by both", sets, compared, len(refusals))
	if len(refusals) == 0 || len(refusals) > sets/4 || compared < sets {
		t.Error("the seeds no longer give a useful mix")
	}
}

// generated returns the essence of each Application of a set, by name.
func generated(t *testing.T, set string, world appset.World) (byName map[string]any, err error) {
	t.Helper()
	result, err := appset.Expand(testkit.Node(t, set), world)
	for _, application := range result.Applications {
		var decoded object
		if err := json.Unmarshal([]byte(tree.JSON(application.Document)), &decoded); err != nil {
			t.Fatal(err)
		}
		name := tree.Text(application.Document, "metadata", "name")
		if err := application.CheckName(); err != nil {
			return nil, err
		} else if byName[name] != nil {
			return nil, fmt.Errorf("%s is generated twice", name)
		} else if byName == nil {
			byName = map[string]any{}
		}
		byName[name] = essence(decoded)
	}
	return byName, err
}

// awaitVerdicts waits until the controller has been through every set, and returns why it has refused some.
func awaitVerdicts(t *testing.T, list func() []object) (refusals map[string]string) {
	t.Helper()
	var waiting []string
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		refusals, waiting = map[string]string{}, nil
		for _, set := range list() {
			status := testkit.Node(t, jsonOf(t, set))
			done := false
			for _, condition := range tree.Items(status, "status", "conditions") {
				holds := tree.Text(condition, "status") == "True"
				if kind := tree.Text(condition, "type"); holds && kind == "ErrorOccurred" {
					refusals[tree.Text(status, "metadata", "name")], done = tree.Text(condition, "message"), true
				} else if holds && kind == "ResourcesUpToDate" {
					done = true
				}
			}
			if !done {
				waiting = append(waiting, tree.JSON(tree.Get(status, "spec")))
			}
		}
		if len(waiting) == 0 {
			return refusals
		}
	}
	t.Errorf("the controller has not judged these sets:\n%s", strings.Join(waiting, "\n"))
	return refusals
}
