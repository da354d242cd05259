package patch_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/patch"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func TestCases(t *testing.T) {
	type testCase struct {
		Resource string   `json:"resource"`
		Patch    string   `json:"patch"`
		Want     string   `json:"want"`
		Lines    string   `json:"lines"`
		Warnings []string `json:"warnings"`
		Error    string   `json:"error"`
	}
	testkit.Cases(t, "testdata/cases.yaml", func(t *testing.T, c testCase) {
		result, err := patch.Apply(testkit.Node(t, c.Resource), testkit.Node(t, c.Patch))
		if err != nil || c.Error != "" {
			testkit.Same(t, fmt.Sprint(err), c.Error)
			return
		}
		testkit.Same(t, testkit.Text(t, []*yaml.RNode{yaml.NewRNode(result.Document)}), c.Want)
		warnings := slices.Concat(result.Warnings, result.UnlikeKubectl)
		if len(warnings) != len(c.Warnings) {
			t.Fatalf("got the warnings %v, want %v", warnings, c.Warnings)
		}
		for i, warning := range warnings {
			testkit.Refused(t, warning, c.Warnings[i])
		}
		var lines []string
		for _, change := range result.Changes {
			lines = append(lines, fmt.Sprintf("%s:%d", change.Path, change.Line))
		}
		if c.Lines != "" {
			testkit.Same(t, strings.Join(lines, " "), c.Lines)
		}
	})
}

func TestOtherLibrariesCannotMakeAKindBuiltIn(t *testing.T) {
	scheme.Scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "x.io", Version: "v1", Kind: "Added"}, &corev1.Pod{})
	result, err := patch.Apply(testkit.Node(t, "{apiVersion: x.io/v1, kind: Added, metadata: {finalizers: [a]}}"), testkit.Node(t, "metadata: {finalizers: [b]}"))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, tree.JSON(tree.Get(result.Document, "metadata", "finalizers")), `["b"]`)
}

type object = map[string]any

// podDrawer draws a Pod, or a patch of one, from few names so that the two overlap.
type podDrawer struct {
	t       *rapid.T
	isPatch bool
}

func (d podDrawer) chance(oneIn int) bool { return rapid.IntRange(1, oneIn).Draw(d.t, "chance") == 1 }

func (d podDrawer) word() any {
	return rapid.SampledFrom([]any{"a", "b", "yes", "1"}).Draw(d.t, "word")
}

// some leaves out some fields and, in a patch, makes some null.
func (d podDrawer) some(fields ...any) object {
	drawn := object{}
	for i := 0; i < len(fields); i += 2 {
		if key := fields[i].(string); d.isPatch && d.chance(8) {
			drawn[key] = nil
		} else if !d.chance(3) {
			drawn[key] = fields[i+1]
		}
	}
	return drawn
}

func (d podDrawer) list(mergeKey string, keys []any, element func() object) []any {
	keys = rapid.Permutation(keys).Draw(d.t, "order")
	elements := []any{}
	for _, key := range keys[:rapid.IntRange(0, len(keys)).Draw(d.t, "length")] {
		fields := element()
		if d.isPatch && d.chance(6) {
			fields = object{"$patch": "delete"}
		}
		fields[mergeKey] = key
		elements = append(elements, fields)
	}
	return elements
}

func (d podDrawer) pod() object {
	names := []any{"a", "b", "c", "d"}
	container := func() object {
		return d.some("image", d.word(), "args", []any{d.word(), d.word()},
			"env", d.list("name", names, func() object { return d.some("value", d.word()) }),
			"ports", d.list("containerPort", []any{53, 80, 443}, func() object { return d.some("protocol", "UDP", "name", d.word()) }))
	}
	return object{
		"apiVersion": "v1", "kind": "Pod",
		"metadata": d.some("labels", d.some("a", d.word(), "b", d.word()), "finalizers", []any{d.word()}),
		"spec":     d.some("containers", d.list("name", names, container), "tolerations", []any{object{"key": d.word()}}),
	}
}

// withoutDeletions drops the directives that apimachinery leaves inside a new element.
func withoutDeletions(n *yaml.Node) *yaml.Node {
	tree.Walk(n, func(n *yaml.Node) {
		if tree.IsList(n) {
			n.Content = slices.DeleteFunc(n.Content, func(element *yaml.Node) bool { return tree.Get(element, "$patch") != nil })
		}
	})
	return n
}

func TestStrategicMergeAgreesWithApimachinery(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		base, _ := json.Marshal(podDrawer{t, false}.pod())
		changes, _ := json.Marshal(podDrawer{t, true}.pod())
		checkAgainstApimachinery(t, base, changes)
	})
}

func TestLongListsAgreeWithApimachinery(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		name := rapid.Map(rapid.IntRange(0, 130), func(i int) string { return fmt.Sprint("e", i) })
		var env []object
		for i := range 120 {
			env = append(env, object{"name": fmt.Sprint("e", i), "value": "base"})
		}
		for _, again := range rapid.SliceOfN(name, 0, 2).Draw(t, "repeated") {
			env = slices.Insert(env, rapid.IntRange(0, len(env)).Draw(t, "at"), object{"name": again, "value": "again"})
		}
		entry := rapid.Custom(func(t *rapid.T) object {
			return object{"name": name.Draw(t, "name"), rapid.SampledFrom([]string{"value", "value", "$patch"}).Draw(t, "key"): "delete"}
		})
		container := rapid.Map(rapid.SliceOfNDistinct(entry, 1, 6, func(o object) any { return o["name"] }), func(env []object) object { return object{"name": "a", "env": env} })
		pod := func(containers ...object) []byte {
			text, _ := json.Marshal(object{"apiVersion": "v1", "kind": "Pod", "spec": object{"containers": containers}})
			return text
		}
		checkAgainstApimachinery(t, pod(object{"name": "a", "env": env}), pod(rapid.SliceOfN(container, 1, 2).Draw(t, "patch")...))
	})
}

func TestOnlyWhatAPatchNamesCountsTowardsTheLimit(t *testing.T) {
	pod := func(entries int) *yaml.Node {
		var env strings.Builder
		for i := range entries {
			fmt.Fprintf(&env, "{name: e%d, value: v%d},", i, entries)
		}
		return testkit.Node(t, "{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, env: ["+env.String()+"]}]}}")
	}
	if result, err := patch.Apply(pod(20_000), pod(2)); err != nil || len(result.Changes) != 2 {
		t.Fatalf("%d changes: %v", len(result.Changes), err)
	}
	_, err := patch.Apply(pod(2000), pod(2000))
	testkit.Refused(t, err, "spec.containers[0].env", "limit of 3000 elements")
}

func checkAgainstApimachinery(t *rapid.T, base, changes []byte) {
	want, wantErr := strategicpatch.StrategicMergePatch(base, changes, corev1.Pod{})
	got, err := patch.Apply(testkit.Node(t, string(base)), testkit.Node(t, string(changes)))
	if err != nil || wantErr != nil {
		t.Fatalf("Strata: %v; apimachinery: %v", err, wantErr)
	}
	written := testkit.Text(t, []*yaml.RNode{yaml.NewRNode(got.Document)})
	testkit.Same(t, tree.JSON(testkit.Node(t, written)), tree.JSON(withoutDeletions(testkit.Node(t, string(want)))))
}

// The graft changes no data: the same patch of the same data, stripped of all style, gives the same result.
func FuzzApply(f *testing.F) {
	const pod = "apiVersion: v1\nkind: Pod\nspec: # c\n  a: &x {k: 0444}\n  b: *x\n  containers:\n  - {name: a, ports: [{containerPort: 1}, {containerPort: 1, protocol: UDP}]}\n"
	for _, seed := range []string{
		"spec: {b: {k: yes}}", "spec: {containers: [{name: a, $patch: replace}]}", "spec: {containers: [{name: {}}]}",
		"spec: {$setElementOrder/containers: [{name: a}], $retainKeys: [a]}", "[{op: move, from: /spec/a, path: /spec/containers/-}]", "[{op: add, path: '', value: null}]",
	} {
		f.Add(pod, seed)
		f.Add(strings.Replace(pod, "Pod", "Custom", 1), seed)
	}
	f.Fuzz(func(t *testing.T, resourceText, patchText string) {
		resources, _ := yamlio.Parse([]byte(resourceText))
		patches, _ := yamlio.Parse([]byte(patchText))
		if len(resources) == 0 || len(patches) == 0 || !tree.IsMap(resources[0]) {
			return
		}
		before := tree.JSON(resources[0]) + tree.JSON(patches[0])
		got, err := patch.Apply(resources[0], patches[0])
		testkit.Same(t, tree.JSON(resources[0])+tree.JSON(patches[0]), before)
		if err != nil || got.Document == nil {
			return
		}
		want, err := patch.Apply(tree.FromValue(tree.Value(resources[0])), tree.FromValue(tree.Value(patches[0])))
		if err != nil {
			t.Fatal(err)
		}
		written := testkit.Text(t, []*yaml.RNode{yaml.NewRNode(got.Document)})
		testkit.Same(t, tree.JSON(testkit.Node(t, written)), tree.JSON(want.Document))
	})
}
