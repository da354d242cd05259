package conffile

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// drawListed draws a value that is rich in lists, and that TOML can hold.
func drawListed(t *rapid.T, depth int) *yaml.Node {
	n := tree.Map()
	switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return tree.FromValue(rapid.SampledFrom([]any{true, "", "a", "- a # b", "x, ]", "l1\n- l2\n"}).Draw(t, "scalar"))
	case kind < 3:
		n = tree.List()
		for range rapid.IntRange(0, 4).Draw(t, "length") {
			n.Content = append(n.Content, drawListed(t, depth-1))
		}
	default:
		for _, key := range []string{"a", "b", "c"}[:rapid.IntRange(0, 3).Draw(t, "keys")] {
			tree.Set(n, key, drawListed(t, depth-1))
		}
	}
	if rapid.IntRange(0, 4).Draw(t, "flow") == 4 {
		n.Style = yaml.FlowStyle
	}
	return n
}

// drawChange returns a change of old and the value that it must give. Both are nil for no change.
func drawChange(t *rapid.T, old *yaml.Node) (change, want *yaml.Node) {
	if old.Kind == yaml.ScalarNode {
		replacement := rapid.SampledFrom([]any{"new", []any{"p", map[string]any{"q": "r"}}}).Draw(t, "new")
		return tree.FromValue(replacement), tree.FromValue(replacement)
	}
	change, want = tree.Map(), &yaml.Node{Kind: old.Kind, Tag: old.Tag}
	member := func(key string, value *yaml.Node) *yaml.Node {
		switch rapid.IntRange(0, 2).Draw(t, "fate") {
		case 1:
			if below, result := drawChange(t, value); below != nil {
				tree.Set(change, key, below)
				return result
			}
		case 2:
			tree.Set(change, key, tree.FromValue(nil))
			return nil
		}
		return value
	}
	for key, value := range tree.Pairs(old) {
		if result := member(key.Value, value); result != nil {
			tree.Set(want, key.Value, result)
		}
	}
	for i, element := range tree.Items(old) {
		if result := member(fmt.Sprintf("[%d]", i), element); result != nil {
			want.Content = append(want.Content, result)
		}
	}
	switch added := tree.FromValue(map[string]any{"z": "added"}); {
	case rapid.Bool().Draw(t, "adds nothing"):
	case tree.IsList(old):
		tree.Set(change, appendKey, tree.List(added))
		want.Content = append(want.Content, added)
	default:
		tree.Set(change, "y", added)
		tree.Set(want, "y", added)
	}
	if len(change.Content) == 0 {
		return nil, nil
	}
	return change, want
}

// withoutEmptyLists is for comparing TOML, in which the last of some [[tables]] takes their name with it.
func withoutEmptyLists(n *yaml.Node) string {
	n = tree.Clone(n)
	tree.Walk(n, func(m *yaml.Node) {
		for key, value := range tree.Fields(m) {
			if tree.IsList(value) && len(value.Content) == 0 {
				tree.Delete(m, key)
			}
		}
	})
	return tree.JSON(tree.FromValue(tree.Value(n)))
}

// Reading back would hide an editor's faults as refusals, so this allows none.
func TestAnyElementsCanBeChangedInEveryFormat(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		old := drawListed(t, 4)
		change, want := drawChange(t, old)
		if change == nil || tree.IsScalar(old) {
			return
		}
		asYAML, yamlErr := yamlio.Encode(old)
		indented, jsonErr := json.MarshalIndent(tree.Value(old), "", "\t")
		if yamlErr != nil || jsonErr != nil {
			t.Fatal(yamlErr, jsonErr)
		}
		files := [][2]string{{"a.yaml", string(asYAML)}, {"a.json", string(indented)}, {"a.json", tree.JSON(old)}}
		for _, multiline := range []bool{false, true} {
			var text strings.Builder
			if tree.IsMap(old) && toml.NewEncoder(&text).SetArraysMultiline(multiline).Encode(tree.Value(old)) == nil {
				files = append(files, [2]string{"a.toml", text.String()})
			}
		}
		for _, file := range files {
			for _, text := range []string{file[1], strings.ReplaceAll(file[1], "\n", "\r\n")} {
				got, err := merge(file[0], text, change)
				switch {
				case err != nil:
					t.Fatalf("%v\n%s\nmerging %s", err, text, tree.JSON(change))
				case file[0] == "a.toml":
					testkit.Same(t, withoutEmptyLists(tree.FromValue(decodeTOML(t, got))), withoutEmptyLists(want))
				case !tree.Equal(testkit.Node(t, got), want):
					t.Fatalf("got\n%s\nwant %s", got, tree.JSON(want))
				}
			}
		}
	})
}
