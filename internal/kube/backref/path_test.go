package backref

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/utils"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// A path that is accepted splits as kustomize splits it, and finds the field that it spells.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"spec/config", "/spec/list[]/name", `metadata/annotations/a.example\/b`, `\/`, `a\/`,
		"a//b", "a/", "a/*/b", "a[0]", `a\`, ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, path string) {
		finder, err := NewFinder(NbrSlice{{Gvk: resid.Gvk{Kind: "Secret"}, Referrers: types.FsSlice{{Path: path}}}})
		if err != nil {
			return
		}
		want := utils.PathSplitter(path, "/")
		for i := range want {
			want[i] = strings.TrimSuffix(want[i], "[]")
		}
		for _, spelling := range []string{path, canonicalPath(path)} {
			if keys, _ := parsePath(spelling); !slices.Equal(keys, want) {
				t.Fatalf("%q splits into %q, want %q", spelling, keys, want)
			}
		}
		name := tree.String("old")
		document := name
		for _, key := range slices.Backward(want) {
			value := document
			document = tree.Map()
			tree.Set(document, key, value)
		}
		found := finder.References(yaml.NewRNode(document))
		if len(found) != 1 || found[0].Node != name || found[0].Path != string(tree.Keys(want...)) {
			t.Fatalf("%q finds %+v", path, found)
		}
	})
}
