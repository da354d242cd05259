package conffile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var formats = []string{"ini", "yaml", "json", "toml", "lists", "lookalikes", "text", "other"}

// secret stands in the cases wherever a message could leak a value.
const secret = "hunter2"

type mergeCase struct {
	Why     string     `json:"why"`
	Name    string     `json:"name"`
	Text    string     `json:"text"`
	Merge   *yaml.Node `json:"merge"`
	Want    string     `json:"want"`
	Refused string     `json:"refused"`
	// Warns lists the code and the field of each warning.
	Warns     []string `json:"warns"`
	Kustomize bool     `json:"kustomize"`
}

func readCases(t testing.TB, format string) []mergeCase {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", format+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []mergeCase
	for _, item := range testkit.Items(t, string(text)) {
		var c mergeCase
		if err := structs.Decode(item.YNode(), "", &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func merge(name, text string, changes *yaml.Node) (string, error) {
	text, _, err := change(&File{Text: text, Names: []string{name}}, changes)
	return text, err
}

func change(file *File, changes *yaml.Node) (string, []finding.Finding, error) {
	file.Label, file.Secret = "the file", true
	if err := Check(changes, changes, "conf"); err != nil {
		return "", nil, err
	}
	return file.Apply(changes, changes, "conf")
}

func TestMerge(t *testing.T) {
	for _, format := range formats {
		for _, c := range readCases(t, format) {
			t.Run(format+"/"+c.Why, func(t *testing.T) {
				got, warnings, err := change(&File{Text: c.Text, Names: []string{c.Name}, Respelled: c.Kustomize},
					c.Merge)
				if c.Refused != "" {
					testkit.Refused(t, err, c.Refused)
					if strings.Contains(err.Error(), secret) {
						t.Fatalf("the message shows a value: %v", err)
					}
					return
				}
				if err != nil {
					t.Fatal(err)
				}
				testkit.Same(t, got, c.Want)
				var warned []string
				for _, warning := range warnings {
					warned = append(warned, warning.Code+" "+warning.Field)
				}
				testkit.Same(t, strings.Join(warned, "\n"), strings.Join(c.Warns, "\n"))
				if text := tree.JSON(c.Merge); strings.Contains(text, appendKey) || strings.Contains(text, editKey) ||
					strings.Contains(text, `]":null`) {
					return // these do their work each time
				}
				again, _, err := change(&File{Text: got, Names: []string{c.Name}, Respelled: c.Kustomize}, c.Merge)
				if err != nil {
					t.Fatal(err)
				}
				testkit.Same(t, again, got)
			})
		}
	}
}

func TestIndependentFaultsHaveTheirLines(t *testing.T) {
	_, err := merge("a.ini", "[a]\n", testkit.Node(t, "a:\n  ok: 1\n  b=: 1\n  c: {d: 1}\n"))
	testkit.Refused(t, err, `line 3: conf.a["b="]`, "line 4: conf.a.c")
}

func TestTheFirstTellingNameCounts(t *testing.T) {
	got, _, err := change(&File{Names: []string{"v2", "app.conf", "app.json", "app.ini"}}, testkit.Node(t, "a: {b: 1}"))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, got, "{\"a\":{\"b\":1}}\n")
}

func TestSettings(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a.conf": {"[DEFAULT]\nb = 1\n[pci]\nalias = x\n[PCI]\nalias = y\n  z\n",
			"[{DEFAULT.b 1} {pci.alias[0] x} {pci.alias[1] y\nz}] true"},
		"qemu.conf": {"user = \"nova\"\n", `[{user "nova"}] true`},
		"a.yaml": {"z: 1.10\na: {b.c: ['1', {}], d: ~}\n",
			`[{z 1.10} {a["b.c"][0] "1"} {a["b.c"][1] {}} {a.d null}] true`},
		"a.json": {`{"z": 9007199254740993, "a": []}`, "[{z 9007199254740993} {a []}] true"},
		"a.toml": {"z = 1.10\n[[a.b]]\nc = 'x'\n", `[{z 1.10} {a.b[0].c "x"}] true`},
		"a.sh":   {"A=1\n", "[] false"},
	} {
		testkit.Same(t, fmt.Sprint(Settings(name, c.text)), c.want)
	}
}
