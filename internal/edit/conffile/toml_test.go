package conffile

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

var tomlFiles = flag.String("toml", "testdata/programs/*", "a glob of TOML files in which to change every setting")

type table = map[string]any

func decodeTOML(t testkit.Fataler, text string) table {
	t.Helper()
	decoded := table{}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &decoded); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return decoded
}

// mergeData is the merge, on what the library decodes. It reports false where that data
// does not tell the result: a map may meet [[tables]] or an array, and text may meet a date.
func mergeData(old, change any, intoArrays bool) (any, bool) {
	changes, isMap := change.(table)
	list, isList := old.([]any)
	added, appends := changes[appendKey].([]any)
	switch {
	case !isMap:
		_, isDate := old.(fmt.Stringer)
		return change, !isDate || intoArrays
	case appends:
		return slices.Concat(list, added), true
	case isList && intoArrays:
		only, known := mergeData(list[0], change, intoArrays)
		return []any{only}, known
	}
	oldTable, _ := old.(table)
	result, known := table{}, !isList
	maps.Copy(result, oldTable)
	for key, value := range changes {
		merged, knownBelow := mergeData(result[key], value, intoArrays)
		result[key], known = merged, known && knownBelow
		if value == nil {
			delete(result, key)
		}
	}
	return result, known
}

// spellData writes data so that equal values read alike, whatever their Go types.
func spellData(data any) string {
	var lines []string
	switch data := data.(type) {
	case table:
		for _, key := range slices.Sorted(maps.Keys(data)) {
			lines = append(lines, fmt.Sprintf("%q: %s", key, spellData(data[key])))
		}
		return "{" + strings.Join(lines, "\n") + "}"
	case []any:
		for _, element := range data {
			lines = append(lines, spellData(element))
		}
		return "[" + strings.Join(lines, "\n") + "]"
	case int64:
		return fmt.Sprint(float64(data))
	case string:
		return fmt.Sprintf("%q", data)
	default:
		return fmt.Sprint(data)
	}
}

// changesOf returns changes that set, remove and add to each part of a table, in every shape.
func changesOf(n *yaml.Node) []table {
	changes := []table{{"new key": "a\"b"}, {"new": table{"list": []any{table{"a": 1.5}}, "b": true}}}
	for key, value := range tree.Pairs(n) {
		own := []any{nil, "text", []any{2.0, "b"}}
		if tree.IsList(value) {
			own = append(own, table{appendKey: []any{table{"a": "b"}}})
		}
		if isTableArray(value) && len(value.Content) == 1 {
			value = value.Content[0]
		}
		if tree.IsMap(value) {
			for _, below := range changesOf(value) {
				own = append(own, below)
			}
		}
		for _, change := range own {
			changes = append(changes, table{key.Value: change})
		}
	}
	return changes
}

func nodeOf(t testing.TB, change table) *yaml.Node {
	text, err := json.Marshal(change)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Node(t, string(text))
}

// Reading back would hide the editor's faults as refusals, so this allows none.
func TestEverySettingOfATOMLFileCanBeChanged(t *testing.T) {
	paths, _ := filepath.Glob(*tomlFiles)
	count := 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{string(content), strings.ReplaceAll(string(content), "\n", "\r\n")} {
			file, err := parseTOML(text)
			if err != nil {
				t.Errorf("%s: %v", path, err)
				break
			}
			old := decodeTOML(t, text)
			for _, change := range changesOf(file.root) {
				got, err := merge(filepath.Base(path), text, nodeOf(t, change))
				if err != nil {
					t.Errorf("%s, merging %v: %v", path, change, err)
					continue
				}
				want, _ := mergeData(old, change, true)
				testkit.Same(t, spellData(decodeTOML(t, got)), spellData(want))
				checkCommentsStay(t, file, got)
				count++
			}
		}
	}
	if count == 0 {
		t.Fatal("no file matches", *tomlFiles)
	}
	t.Logf("%d changes of %d files", count, len(paths))
}

// checkCommentsStay looks for each line that is only a comment, outside any value.
func checkCommentsStay(t *testing.T, file *tomlFile, got string) {
	t.Helper()
	inValue := make([]bool, len(file.text))
	for _, value := range file.values {
		for at := value.start; at < value.end; at++ {
			inValue[at] = true
		}
	}
	for at := 0; at < len(file.text); at = nextLine(file.text, at) {
		line := strings.TrimSpace(file.text[at:nextLine(file.text, at)])
		if strings.HasPrefix(line, "#") && !inValue[at] {
			var found bool
			if _, got, found = strings.Cut(got, line); !found {
				t.Fatalf("the comment %q is gone", line)
			}
		}
	}
}

// FuzzTOML holds that no input panics, and that the library reads from a merged file what the merge means.
func FuzzTOML(f *testing.F) {
	for _, c := range readCases(f, "toml") {
		f.Add(c.Text, tree.JSON(c.Merge))
	}
	f.Fuzz(func(t *testing.T, text, changeText string) {
		var change table
		if json.Unmarshal([]byte(changeText), &change) != nil || change == nil {
			return
		}
		normal, _ := json.Marshal(change) // it has just been decoded
		documents, err := yamlio.Parse(normal)
		if err != nil {
			return
		}
		got, err := merge("a.toml", text, documents[0])
		if err != nil || strings.Contains(string(normal), "$") || strings.Contains(string(normal), `]":`) {
			return
		}
		if want, known := mergeData(decodeTOML(t, text), change, false); known &&
			!strings.Contains(string(normal), "-0") {
			testkit.Same(t, spellData(decodeTOML(t, got)), spellData(want))
		}
	})
}
