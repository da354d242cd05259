//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// In each case Strata renames in a base, and an outer layer builds on that.
func TestRenamesUnderKustomize(t *testing.T) {
	for name, c := range map[string]struct {
		renames                string
		base, outer            string // more lines for each kustomization
		resources, outerExtras string
		want, warning          string
	}{
		"outer layers use the old name or the new": {
			renames:     "[{kind: ConfigMap, name: a, to: b}]",
			resources:   renamesConfigMap("a") + renamesPod("inner", "a"),
			outerExtras: renamesPod("by-old", "a") + renamesPod("by-new", "b"),
			outer:       "namePrefix: eu-\npatches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {was: patched}}'}]",
			want:        "ConfigMap/eu-b was patched; Pod/eu-by-new eu-b; Pod/eu-by-old eu-b; Pod/eu-inner eu-b",
		},
		"a rule and the references use a name from before the prefix": {
			renames:   "[{kind: ConfigMap, name: a, namespace: default, suffix: -v2}]",
			base:      "namePrefix: p-\nnamespace: shop",
			resources: renamesConfigMap("a") + renamesConfigMap("b") + renamesPod("web", "a", "b"),
			want:      "ConfigMap/shop/p-a-v2 was a; ConfigMap/shop/p-b was b; Pod/shop/p-web p-a-v2 p-b",
		},
		"a swap": {
			renames:     "[{kind: ConfigMap, name: a, to: b}, {kind: ConfigMap, name: b, to: a}]",
			base:        "namePrefix: p-",
			resources:   renamesConfigMap("a") + renamesConfigMap("b") + renamesPod("inner", "a", "b"),
			outerExtras: renamesPod("outer", "a", "b"),
			outer:       "namePrefix: eu-\npatches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {was: patched}}'}]",
			want:        "ConfigMap/eu-a was patched; ConfigMap/eu-b was a; Pod/eu-outer eu-a eu-b; Pod/eu-p-inner eu-b eu-a",
		},
		"a chain of generated resources": {
			renames:   "[{kind: ConfigMap, name: a, to: b}, {kind: ConfigMap, name: b, to: c}]",
			base:      "configMapGenerator: [{name: a, literals: [was=a]}, {name: b, literals: [was=b]}]",
			resources: renamesPod("web", "a", "b"),
			outer:     "configMapGenerator: [{name: a, behavior: merge, literals: [was=merged]}]",
			want:      "ConfigMap/b-HASH was merged; ConfigMap/c-HASH was b; Pod/web b-HASH c-HASH",
		},
		"a new name that another resource once had": {
			renames:   "[{kind: ConfigMap, name: a, to: b}]",
			base:      "namePrefix: p-",
			resources: renamesConfigMap("a") + renamesConfigMap("b") + renamesPod("web", "a", "b"),
			outer:     "nameSuffix: -eu",
			want:      "ConfigMap/b-eu was a; ConfigMap/p-b-eu was b; Pod/p-web-eu b-eu p-b-eu",
		},
		"a subject follows its account to another namespace": {
			renames: "[{kind: ServiceAccount, name: a, to: b}]",
			base:    "namespace: shop",
			resources: `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: old}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: all}
subjects: [{kind: ServiceAccount, name: a, namespace: old}]
`,
			want: "ClusterRoleBinding/all shop/b; ServiceAccount/shop/b",
		},
		"kustomize is kept from rewriting namesakes of other kinds": {
			renames: "[{kind: ServiceAccount, name: a, to: b}, {kind: ConfigMap, name: a, to: b}, {kind: Secret, name: b, to: c}]",
			resources: renamesConfigMap("a") + `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: b}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: people}
subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules:
- {apiGroups: [""], resources: [configmaps], resourceNames: [a]}
- {apiGroups: [""], resources: [secrets], resourceNames: [a, b]}
`,
			want:    "ConfigMap/b was a; Role/reader b a c; RoleBinding/people a b; Secret/c; ServiceAccount/b",
			warning: `kustomize would take "a" for the renamed ServiceAccount/a`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{
				"kustomization.yaml":      "resources: [base, extras.yaml]\n" + c.outer,
				"extras.yaml":             c.outerExtras,
				"base/kustomization.yaml": "resources: [resources.yaml]\ntransformers: [strata.yaml]\n" + c.base,
				"base/resources.yaml":     c.resources,
				"base/strata.yaml": `apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: renames
  annotations: {config.kubernetes.io/function: "exec: {path: strata}"}
spec:
  renames: ` + c.renames,
			})
			output, log, err := try(t, dir, "", "kustomize", "build", "--enable-alpha-plugins", "--enable-exec")
			if err != nil {
				t.Fatal(err)
			}
			testkit.Same(t, namesAndReferences(t, output), c.want)
			if !strings.Contains(log, c.warning) || c.warning == "" && log != "" {
				t.Errorf("got the warnings %q, want %q", log, c.warning)
			}
		})
	}
}

func renamesConfigMap(name string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {was: %[1]s}\n---\n", name)
}

func renamesPod(name string, configMaps ...string) string {
	text := "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\nspec:\n  volumes:\n"
	for _, configMap := range configMaps {
		text += "  - configMap: {name: " + configMap + "}\n"
	}
	return text + "---\n"
}

// namesAndReferences lists each resource with the names that it refers to.
func namesAndReferences(t *testing.T, output string) string {
	t.Helper()
	finder, err := backref.NewFinder(nil)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, item := range testkit.Items(t, output) {
		id := manifest.IDOf(item)
		line := id.String()
		if was := tree.Text(item.YNode(), "data", "was"); was != "" {
			line += " was " + was
		}
		for _, ref := range finder.References(item) {
			if line += " "; ref.Namespace != id.Namespace {
				line += ref.Namespace + "/"
			}
			line += ref.Name
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return regexp.MustCompile(`-[a-z0-9]{10}\b`).ReplaceAllString(strings.Join(lines, "; "), "-HASH")
}

// Helm hides a post-renderer's warnings, so the example's plugin must fail the run for them.
func TestRenamesUnderHelm(t *testing.T) {
	plugins, err := filepath.Abs("../examples/helm/plugins")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HELM_PLUGINS", plugins)
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{
		"chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
		"chart/templates/all.yaml": renamesConfigMap("a") + `apiVersion: v1
kind: Pod
metadata: {name: web, namespace: {{ .Release.Namespace }} }
spec:
  containers: [{name: web, image: web, args: [{{ .Values.flag | default "--quiet" }}]}]
  volumes: [{name: a, configMap: {name: a}}]
`,
		"strata.yaml": "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: s}, " +
			"spec: {renames: [{kind: ConfigMap, prefix: new-}]}}",
	})
	const stale = "--set-string=flag=--configmap=a"
	for _, c := range []struct {
		flags []string
		fails bool
	}{
		{nil, false},
		{[]string{stale}, true},
		{[]string{stale, "--post-renderer-args=--accept=stale-name"}, false},
	} {
		args := []string{
			"template", "shop", "chart", "-n", "shop", "--post-renderer=strata", "--post-renderer-args=--config=strata.yaml",
		}
		output, _, err := try(t, dir, "", "helm", append(args, c.flags...)...)
		if (err != nil) != c.fails {
			t.Fatalf("with %v: got the error %v", c.flags, err)
		}
		if !c.fails {
			testkit.Same(t, namesAndReferences(t, output), "ConfigMap/new-a was a; Pod/shop/web new-a")
		}
	}
}
