package backref_test

import (
	"sort"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

func rules(t *testing.T, text string) backref.NbrSlice {
	t.Helper()
	var decoded backref.NbrSlice
	if err := structs.Decode(testkit.Node(t, text), "", &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func finder(t *testing.T, extra string) *backref.Finder {
	t.Helper()
	f, err := backref.NewFinder(rules(t, extra))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func spell(t *testing.T, s backref.NbrSlice) string {
	t.Helper()
	text, err := yaml.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestBothDecodersReadKustomizesFormat(t *testing.T) {
	const text = `- group: a.example
  version: v1
  kind: Target
  fieldSpecs:
  - group: b.example
    version: v2
    kind: Referrer
    path: spec/target
    create: true
`
	var plain backref.NbrSlice
	if err := yaml.Unmarshal([]byte(text), &plain); err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, spell(t, plain), text)
	testkit.Same(t, spell(t, rules(t, text)), text)
}

func TestMergeAll(t *testing.T) {
	const (
		narrow = "[{kind: Secret, fieldSpecs: [{kind: Widget, path: spec/key}]}]"
		broad  = "[{kind: Secret, fieldSpecs: [{path: spec/key}]}]"
	)
	for name, c := range map[string]struct{ first, second, want string }{
		"broad after narrow": {narrow, broad,
			"[{kind: Secret, fieldSpecs: [{kind: Widget, path: spec/key}, {path: spec/key}]}]"},
		"narrow after broad":    {broad, narrow, broad},
		"another spelling":      {broad, `[{kind: Secret, fieldSpecs: [{path: "/spec[]/key"}]}]`, broad},
		"twice in a new target": {"[]", "[{kind: Secret, fieldSpecs: [{path: spec/key}, {path: spec/key}]}]", broad},
		"another version": {
			broad, "[{kind: Secret, version: v1, fieldSpecs: [{path: spec/key}]}]",
			"[{kind: Secret, fieldSpecs: [{path: spec/key}]}, {kind: Secret, version: v1, fieldSpecs: [{path: " +
				"spec/key}]}]",
		},
		"create on another kind": {
			narrow, "[{kind: Secret, fieldSpecs: [{kind: Gadget, path: spec/key, create: true}]}]",
			"[{kind: Secret, fieldSpecs: [{kind: Widget, path: spec/key}, {kind: Gadget, path: spec/key, create: " +
				"true}]}]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			first := rules(t, c.first)
			merged, err := first.MergeAll(rules(t, c.second))
			if err != nil {
				t.Fatal(err)
			}
			testkit.Same(t, spell(t, merged), spell(t, rules(t, c.want)))
			merged[0].Referrers[0].Path = "changed"
			testkit.Same(t, spell(t, first), spell(t, rules(t, c.first)))
		})
	}
	for _, first := range []string{narrow, broad} {
		_, err := rules(t, first).MergeOne(rules(t,
			"[{kind: Secret, fieldSpecs: [{group: w.example, path: spec/key, create: true}]}]")[0])
		testkit.Refused(t, err, "Secret", "spec/key", "create")
	}
}

func TestSortingADeepCopyLeavesTheOriginal(t *testing.T) {
	const text = "[{kind: Widget, fieldSpecs: [{path: a}]}, {kind: Secret}, {kind: Namespace}]"
	original := rules(t, text)
	copied := original.DeepCopy()
	copied[0].Referrers[0].Path = "b"
	sort.Sort(copied)
	testkit.Same(t, spell(t, copied),
		spell(t, rules(t, "[{kind: Namespace}, {kind: Secret}, {kind: Widget, fieldSpecs: [{path: b}]}]")))
	testkit.Same(t, spell(t, original), spell(t, rules(t, text)))
}

func TestAFieldIsListedOnceForEachKind(t *testing.T) {
	pod := testkit.Items(t, "{apiVersion: v1, kind: Pod, spec: {imagePullSecrets: [{name: a}]}}")[0]
	f := finder(t, `
- {kind: Secret, fieldSpecs: [{path: spec/imagePullSecrets}]}
- {kind: SealedSecret, fieldSpecs: [{path: spec/imagePullSecrets/name}, {path: spec/imagePullSecrets}]}`)
	var got []string
	for _, ref := range f.References(pod) {
		got = append(got, ref.Kind+" "+ref.Path)
	}
	testkit.Same(t, strings.Join(got, ", "),
		"Secret spec.imagePullSecrets[0].name, SealedSecret spec.imagePullSecrets[0].name")
}

func TestStringListsTheReferrers(t *testing.T) {
	rule := rules(t, "[{kind: Secret, version: v1, fieldSpecs: [{kind: Widget, path: spec/key}, {path: spec/token, "+
		"create: true}]}]")[0]
	testkit.Same(t, rule.String(),
		"Secret.v1.[noGrp]:  (\nWidget.[noVer].[noGrp]:false:spec/key\n[noKind].[noVer].[noGrp]:true:spec/token\n)")
}
