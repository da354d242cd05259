package backref_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/utils"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// For each rule of the kustomize that go.mod names, kustomize and Follow must give one result.
func TestFollowsAllThatKustomizeFollows(t *testing.T) {
	compared := 0
	for _, rule := range kustomizeTable(t) {
		if rule.Kind == "IngressClass" {
			continue // its group is misspelt, so kustomize never applies it
		}
		for _, spec := range rule.Referrers {
			keys := utils.PathSplitter(spec.Path, "/")
			if slices.Contains([]string{"subjects", "service", "configMap"}, keys[len(keys)-1]) {
				keys = append(keys, "name")
			}
			target, referrer := pair(withGroup(rule.Gvk), withGroup(spec.Gvk), keys)
			theirs := leaf(buildWithPrefix(t, target, referrer), keys)
			if ours := leaf(renameAndFollow(t, target, referrer), keys); theirs != "new-old" || ours != theirs {
				t.Errorf("%s from %s %s: kustomize gives %q, Follow %q", rule.Kind, spec.Kind, spec.Path, theirs, ours)
			}
			compared++
		}
	}
	if compared < 166 {
		t.Fatalf("compared only %d rules", compared)
	}
}

// kustomizeTable reads the table from kustomize's source, since its package is internal.
func kustomizeTable(t *testing.T) backref.NbrSlice {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}",
		"sigs.k8s.io/kustomize/api/internal/konfig/builtinpluginconsts").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "namereference.go"))
	if err != nil {
		t.Fatal(err)
	}
	var config struct {
		NameReference backref.NbrSlice `yaml:"nameReference"`
	}
	if err := yaml.Unmarshal([]byte(strings.Split(string(source), "`")[1]), &config); err != nil {
		t.Fatal(err)
	}
	return config.NameReference
}

func withGroup(gvk resid.Gvk) resid.Gvk {
	groups := map[string]string{
		"Deployment": "apps", "DaemonSet": "apps", "ReplicaSet": "apps", "StatefulSet": "apps", "Job": "batch", "CronJob": "batch",
		"Role": "rbac.authorization.k8s.io", "ClusterRole": "rbac.authorization.k8s.io",
		"HorizontalPodAutoscaler": "autoscaling", "Ingress": "networking.k8s.io", "StorageClass": "storage.k8s.io",
	}
	return resid.Gvk{Group: cmp.Or(gvk.Group, groups[gvk.Kind]), Version: "v1", Kind: gvk.Kind}
}

// pair returns a target named old, and a referrer that names it at keys, beside fields that state its kind.
func pair(targetKind, referrerKind resid.Gvk, keys []string) (target, referrer *yaml.RNode) {
	target, referrer = resource(targetKind, "old"), resource(referrerKind, "referrer")
	parent, _ := tree.Ensure(referrer.YNode(), keys[:len(keys)-1]...)
	tree.Set(parent, keys[len(keys)-1], tree.String("old"))
	switch keys[len(keys)-1] {
	case "name":
		tree.Set(parent, "kind", tree.String(targetKind.Kind))
		tree.Set(parent, "apiGroup", tree.String(targetKind.Group))
	case "resourceNames":
		tree.Set(parent, "resources", tree.List(tree.String(strings.ToLower(targetKind.Kind)+"s")))
		tree.Set(parent, "apiGroups", tree.List(tree.String(targetKind.Group)))
	}
	if keys[0] == "subjects" {
		tree.Set(referrer.YNode(), "subjects", tree.List(parent))
	}
	return target, referrer
}

func resource(gvk resid.Gvk, name string) *yaml.RNode {
	metadata := map[string]any{"name": name}
	if !(kinds.Scopes{}).ClusterScoped(gvk.Group, gvk.Kind) {
		metadata["namespace"] = "shop"
	}
	return yaml.NewRNode(tree.FromValue(map[string]any{"apiVersion": gvk.ApiVersion(), "kind": gvk.Kind, "metadata": metadata}))
}

func leaf(item *yaml.RNode, keys []string) string {
	n := item.YNode()
	for _, key := range keys {
		if n = tree.Get(n, key); tree.IsList(n) {
			n = n.Content[0]
		}
	}
	return tree.Text(n)
}

func buildWithPrefix(t *testing.T, target, referrer *yaml.RNode) *yaml.RNode {
	t.Helper()
	files := filesys.MakeFsInMemory()
	for name, text := range map[string]string{
		"/kustomization.yaml": "namePrefix: new-\nresources: [pair.yaml]\n",
		"/pair.yaml":          testkit.Text(t, []*yaml.RNode{target, referrer}),
	} {
		if err := files.WriteFile(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, "/")
	if err != nil {
		t.Fatal(err)
	}
	return &built.GetByIndex(1).RNode
}

func renameAndFollow(t *testing.T, target, referrer *yaml.RNode) *yaml.RNode {
	t.Helper()
	tree.SetText(tree.Get(target.YNode(), "metadata", "name"), "new-old")
	moves := []backref.Move{{Item: target, OldName: "old"}}
	if err := finder(t, "[]").Follow(backref.Installation{}, []*yaml.RNode{target, referrer}, moves, scope.Scope{}, nil); err != nil {
		t.Fatal(err)
	}
	return referrer
}
