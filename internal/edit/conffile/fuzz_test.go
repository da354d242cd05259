package conffile

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// FuzzMerge holds that no input panics, and that a merge into YAML or JSON gives what RFC 7386 says.
func FuzzMerge(f *testing.F) {
	for _, format := range formats {
		for _, c := range readCases(f, format) {
			f.Add(c.Name, c.Text, tree.JSON(c.Merge))
		}
	}
	f.Fuzz(func(t *testing.T, name, text, changes string) {
		documents, err := yamlio.Parse([]byte(changes))
		if err != nil || len(documents) != 1 || !tree.IsMap(documents[0]) {
			return
		}
		Settings(name, text)
		got, err := merge(name, text, documents[0])
		file, parseErr := parse(text, []string{name})
		if parseErr != nil || strings.Contains(tree.JSON(documents[0]), "$") {
			return
		}
		if d, isDocument := file.format.(*document); err == nil && isDocument && d.root != nil &&
			!strings.Contains(tree.JSON(documents[0]), `]":`) {
			checkMergePatch(t, d.root, documents[0], got)
		}
	})
}

func checkMergePatch(t testkit.Fataler, old, changes *yaml.Node, got string) {
	t.Helper()
	nullsInLists := false // the library drops them from the maps in a list, which the RFC does not
	tree.Walk(changes, func(n *yaml.Node) {
		nullsInLists = nullsInLists || tree.IsList(n) && strings.Contains(tree.JSON(n), ":null")
	})
	if nullsInLists {
		return
	}
	want, err := jsonpatch.MergePatch([]byte(tree.JSON(old)), []byte(tree.JSON(changes)))
	if err != nil {
		t.Fatalf("%v", err)
	}
	testkit.Same(t, tree.JSON(testkit.Node(t, got)), tree.JSON(testkit.Node(t, string(want))))
}

// FuzzINIValue holds that a section, a key and a value arrive whole, or not at
// all, for a reader with oslo.config's rules.
func FuzzINIValue(f *testing.F) {
	for _, value := range []string{"plain",
		"a\n[b]\nc = d", " x ", "a\r\nb", "\nx", "a\n\n[b]", "# x", "a\n;b", "x\u0085y"} {
		f.Add("new", "key", value)
		f.Add(value, "key", "v")
		f.Add("main", value, "v")
	}
	const text = "[main]\nkey = old\n  continued\nother = 1"
	f.Fuzz(func(t *testing.T, section, key, value string) {
		got, err := merge("a.ini", text, tree.FromValue(map[string]any{section: map[string]any{key: value}}))
		if err != nil || isWrapped(value) {
			return
		}
		want := readAsOslo(text)
		want[foldSection(section)+"]"+key] = value
		if first, _, _ := strings.Cut(value, "\n"); !isWrapped(first) {
			testkit.Same(t, tree.JSON(tree.FromValue(readAsOslo(got))), tree.JSON(tree.FromValue(want)))
		}
	})
}

func readAsOslo(text string) map[string]any {
	values := map[string]any{}
	var section, open string
	for _, line := range regexp.MustCompile("\r\n|\r|\n").Split(text, -1) {
		switch line = strings.TrimRight(line, " \t"); {
		case line == "" || line[0] == '#' || line[0] == ';':
			open = ""
		case line[0] == ' ' || line[0] == '\t':
			before, _ := values[open].(string)
			values[open] = before + "\n" + strings.TrimSpace(line)
		case line[0] == '[':
			section, open = foldSection(line[1:len(line)-1]), ""
		default:
			split := strings.IndexAny(line, "=:")
			value := strings.TrimSpace(line[split+1:])
			if isWrapped(value) {
				value = value[1 : len(value)-1]
			}
			open = section + "]" + strings.TrimSpace(line[:split])
			values[open] = value
		}
	}
	return values
}

func drawValue(t *rapid.T, depth int) *yaml.Node {
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); {
	case depth > 0 && kind < 3:
		return drawMap(t, depth-1)
	case depth > 0 && kind == 3:
		return tree.List(drawValue(t, depth-1), drawValue(t, depth-1))
	default:
		return tree.FromValue(rapid.SampledFrom([]any{nil, nil, 1, true, "",
			"a", "yes", "a: b", "it's \"x\", }", "a # b", "l1\n# l2\n", "l1\n\n", " l1\nl2", "é"}).Draw(t, "scalar"))
	}
}

func drawMap(t *rapid.T, depth int) *yaml.Node {
	m := tree.Map()
	for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a",
		"b", "ü", "c: d", "#"}), rapid.ID).Draw(t, "keys") {
		tree.Set(m, key, drawValue(t, depth))
	}
	if rapid.IntRange(0, 3).Draw(t, "flow") == 3 {
		m.Style = yaml.FlowStyle
	}
	return m
}

func mapMeetsList(old, changes *yaml.Node) bool {
	meets := tree.IsList(old) && tree.IsMap(changes)
	for key, change := range tree.Pairs(changes) {
		meets = meets || mapMeetsList(tree.Get(old, key.Value), change)
	}
	return meets
}

// Reading back would hide an editor's faults as refusals, so this allows none.
func TestDocumentsWithoutAnchorsAlwaysMerge(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		old, changes := drawMap(t, 2), drawMap(t, 2)
		asYAML, yamlErr := yamlio.Encode(old)
		indented, jsonErr := json.MarshalIndent(tree.Value(old), "", "\t")
		if yamlErr != nil || jsonErr != nil {
			t.Fatal(yamlErr, jsonErr)
		}
		for _, c := range [][2]string{{"a.yaml", string(asYAML)},
			{"a.json", string(indented)}, {"a.json", tree.JSON(old)}} {
			for _, text := range []string{c[1], strings.ReplaceAll(c[1], "\n", "\r\n")} {
				got, err := merge(c[0], text, changes)
				if mapMeetsList(old, changes) {
					testkit.Refused(t, err, "which a map would erase")
					continue
				}
				if err != nil {
					t.Fatalf("%v\n%s\nmerging %s", err, text, tree.JSON(changes))
				}
				checkMergePatch(t, old, changes, got)
			}
		}
	})
}

func TestOneChangedSettingChangesOneLine(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		old := drawMap(t, 2)
		tree.Set(old, "b", tree.String("before"))
		text, err := yamlio.Encode(old)
		if err != nil {
			t.Fatal(err)
		}
		got, err := merge("a.yaml", string(text), testkit.Node(t, "b: after"))
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, strings.Replace(got,
			`"after"`, "after", 1), strings.NewReplacer(`"before"`, "after", "before", "after").Replace(string(text)))
	})
}
