package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestValuesAreThoseThatKubectlReads(t *testing.T) {
	for _, scalar := range strings.Fields(`yes No y "yes" 'on' 0644 0o17 0x1F 1_000 1.0 1.10 1e3 -0 2031-05-01 ~ null "" = 1:30 9007199254740993 18446744073709551615 text`) {
		document := "k: " + scalar
		want, err := kubeyaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, tree.JSON(testkit.Node(t, document)), string(want))
	}
}

func TestStringsStayStrings(t *testing.T) {
	lookalikes := rapid.SampledFrom(strings.Fields(`yes n OFF 123 0644 1e3 1:30 null ~ = << 2031-05-01 .inf *a &a !a #a - ? a:b`))
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.OneOf(lookalikes, rapid.String(), rapid.StringMatching(`[ \t\na#:-]{0,8}`)).Draw(t, "text")
		document := tree.Map()
		tree.Set(document, "k", tree.String(text))
		written := testkit.Text(t, []*yaml.RNode{yaml.NewRNode(document)})
		var read map[string]any
		if err := kubeyaml.Unmarshal([]byte(written), &read); err != nil || read["k"] != text {
			t.Fatalf("%q was written as %q and read as %#v (%v)", text, written, read["k"], err)
		}
	})
}

func TestDiff(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`{a: 0x10, b: "x", c: [1]}`, `{c: [1], b: x, a: 16}`, ``},
		{`{a: 1, b: null}`, `{a: "1", c.d: 2}`, `a: 1 -> "1"; b: null -> none; ["c.d"]: none -> 2; `},
		{`l: [{name: a, v: 1}, {name: b}]`, `l: [{name: c}, {name: a, v: 2}]`, `l[name=a].v: 1 -> 2; l[name=b]: {"name":"b"} -> none; l[name=c]: none -> {"name":"c"}; `},
		{`l: [{name: a}, {name: b}]`, `l: [{name: b}, {name: a}]`, `l: [{"name":"a"},{"name":"b"}] -> [{"name":"b"},{"name":"a"}]; `},
		{`l: [a, b, c]`, `l: [a, x, b, c]`, `l[1]: none -> "x"; `},
	} {
		spell := func(n *yaml.Node) string {
			if n == nil {
				return "none"
			}
			return tree.JSON(n)
		}
		var got strings.Builder
		for _, d := range tree.Diff(testkit.Node(t, c.before), testkit.Node(t, c.after)) {
			fmt.Fprintf(&got, "%s: %s -> %s; ", d.Path, spell(d.Old), spell(d.New))
		}
		testkit.Same(t, got.String(), c.want)
	}
}

func FuzzPath(f *testing.F) {
	for _, seed := range []string{"spec", "", "a.b", `x"]`, "[0]", "name=a", "\n", "\xff", `a["b"][name=c][3]`, "a..b", "[-1]"} {
		f.Add(seed, "key")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		_, _ = tree.Path(first).Steps() // any text may stand in an annotation, and must not panic
		steps, err := tree.Keys(first).Index(2).Key(second).Steps()
		want := []tree.Step{{Key: first}, {InList: true, Index: 2}, {Key: second}}
		if err != nil || fmt.Sprint(steps) != fmt.Sprint(want) {
			t.Fatalf("got %v (%v), want %v", steps, err, want)
		}
	})
}
