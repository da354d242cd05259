package yamlio_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

var untouched = []string{
	"# head\nb: 0444 # mode\na: 'single'\nc: \"double\"\nd: {x: 1, y: [2]}\ne: |\n  text\n    more\nf: 2031-05-01\ng:\nh: yes\n",
	"compact:\n- a\n- b: 1\n",
	"wide:\n  - a\n  - b: 1\n",
	"a: &x {k: v}\nb: *x\nc:\n  <<: *x\n  own: 1\n",
	"a: &x {k: v}\nb: &y {k: w, l: m}\nc:\n  <<: [*x, *y]\n",
	"annotations: {}\nlist: []\n",
}

func TestWhatIsNotChangedComesOutAsItWentIn(t *testing.T) {
	for _, text := range untouched {
		testkit.Same(t, testkit.Text(t, testkit.Items(t, text)), text)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# note\na: Zürich\nb: |\n  x\n  y\n---\nc: 1\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	saved := map[string]string{"CRLF": crlf, "CR": strings.ReplaceAll(clean, "\n", "\r"), "CRLF twice": strings.ReplaceAll(crlf, "\n", "\r\n"), "BOM": "\ufeff" + strings.ReplaceAll(clean, "---\n", "---\n\ufeff"), "empty documents": "---\n---\n" + clean + "...\n---\n"}
	for name, order := range map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian} {
		saved[name], _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
	}
	for name, text := range saved {
		t.Run(name, func(t *testing.T) { testkit.Same(t, testkit.Text(t, testkit.Items(t, text)), clean) })
	}
}

func TestJSONComesOutAsYAML(t *testing.T) {
	items := testkit.Items(t, "{\n\t\"z\": \"a\\/b\", \"e\": \"\\ud83d\\ude00\",\n\"k\": \"no\", \"l\": [1.50, null, {}]}\n{\"b\": true}")
	testkit.Same(t, testkit.Text(t, items), "z: a/b\ne: \"\\U0001F600\"\nk: \"no\"\nl:\n- 1.50\n- null\n- {}\n---\nb: true\n")
	if line := tree.Get(items[0].YNode(), "k").Line; line != 3 {
		t.Errorf("k is on line %d, want 3", line)
	}
}

func TestAChangeReachesOneUserOfAnAnchor(t *testing.T) {
	const text = "a: &x {k: v, l: w}\nb: *x\nc:\n  <<: *x\n"
	for want, change := range map[string]func(*yaml.Node){
		"a: &x {k: v, l: w}\nb: {k: new, l: w}\nc:\n  <<: *x\n":         func(n *yaml.Node) { tree.SetText(tree.Get(n, "b", "k"), "new") },
		"a: &x {k: v, l: w}\nb: *x\nc:\n  <<: *x\n  k: new\n":           func(n *yaml.Node) { tree.SetText(tree.Get(n, "c", "k"), "new") },
		"a: &x {k: v, l: w}\nb: *x\nc:\n  l: w\n":                       func(n *yaml.Node) { tree.Delete(tree.Get(n, "c"), "k") },
		"a: &x {k: new, l: w}\nb: {k: v, l: w}\nc:\n  <<: *x\n  k: v\n": func(n *yaml.Node) { tree.SetText(tree.Get(n, "a", "k"), "new") },
	} {
		items := testkit.Items(t, text)
		change(items[0].YNode())
		testkit.Same(t, testkit.Text(t, items), want)
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		"a: 1\n---\nb: 1\nc: 2\nb: 3\n":   `line 5: the key "b" is given twice, first on line 3`,
		`{"a": 1, "a": 2}`:                `the key "a" is given twice`,
		"a: 1\n---\nb:\n  c: x\n\td: 1\n": "line 5: invalid YAML",
		"a: &x [*x]":                      "an alias refers to a node that holds it",
		"a: 1\nb: Z\xfcrich\n":            "line 2: the text is not UTF-8",
		"a\x00:\x00":                      "NUL byte",
		"a: {{ .Values.x }}":              "a key must be a single value",
		"<<: 1":                           "<< takes a map",
		bomb:                              "past the limit of 1000000 nodes",
		strings.Repeat("[", 513) + strings.Repeat("]", 513):                                 "past the limit of 512",
		strings.Repeat("[", 100_000):                                                        "past the limit of 512",
		"a: &x " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*x,", 300) + "]": "past the limit of 1000000 nodes",
	} {
		_, err := yamlio.Parse([]byte(text))
		testkit.Refused(t, err, want)
	}
}

func TestSlipsAreNamed(t *testing.T) {
	for text, want := range map[string][]string{
		"a:\n\tb: 1\n":               {"line 2:", "indented with a tab"},
		"a:\n  b: x\n\n\tc: 1\n":     {"line 4:", "indented with a tab"},
		"a:\u00a01\nb: 2\n":          {"line 1:", "no-break space"},
		"a:\n\u00a0\u00a0b: 1\n":     {"line 2:", "invisible character U+00A0"},
		"a: 1\n\ufeffb: 1\n":         {"line 2:", "invisible character U+FEFF"},
		"```yaml\na: 1\n```\n":       {"line 1:", "Markdown fence"},
		"a: 1\n<<<<<<< HEAD\nb: 1\n": {"line 2:", "merge conflict"},
		"%YAML 1.2\n---\na: 1\n":     {"line 1:", "remove the %YAML line"},
		"a: 1\nb: 2\x1b[0m\n":        {"line 2:", "control characters"},
	} {
		_, err := yamlio.Parse([]byte(text))
		testkit.Refused(t, err, want...)
	}
}

func TestAnUnquotedPasswordIsNotRepeated(t *testing.T) {
	_, err := yamlio.Parse([]byte("kind: Secret\npassword: *hunter2\n"))
	testkit.Same(t, err.Error(), "line 2: invalid YAML: an alias has no anchor; quote a value that starts with *")
}

func TestTheSizeLimitCountsAllFiles(t *testing.T) {
	budget := yamlio.Budget{MaxBytes: 10}
	if _, err := budget.ReadAll(strings.NewReader("0123456789")); err != nil {
		t.Fatal(err)
	}
	_, err := budget.ReadAll(strings.NewReader("x"))
	testkit.Refused(t, err, "limit of 10 bytes", "STRATA_MAX_INPUT")
}

func TestDenseInputIsRefusedBeforeItIsParsed(t *testing.T) {
	dense := "[" + strings.Repeat("1,", 5<<20) + "]"
	var budget yamlio.Budget
	_, err := budget.ReadAll(strings.NewReader(dense))
	testkit.Refused(t, err, "limit of 4194304 lines and elements", "STRATA_MAX_INPUT")
	raised := yamlio.Budget{MaxBytes: 128 << 20}
	if _, err := raised.ReadAll(strings.NewReader(dense)); err != nil || raised.InputSpent() || !budget.InputSpent() {
		t.Fatal(err, raised.InputSpent(), budget.InputSpent())
	}
}

func TestAHugeDocumentIsNotWritten(t *testing.T) {
	items := testkit.Items(t, "{kind: Pod, metadata: {name: a}}")
	tree.Set(items[0].YNode(), "spec", tree.List(slices.Repeat([]*yaml.Node{tree.String("x")}, yamlio.MaxWrittenNodes)...))
	_, err := yamlio.Stream(items)
	testkit.Refused(t, err, "Pod/a", "limit of 1000000 nodes")
}

func TestFaultsOfOneDocumentAreFew(t *testing.T) {
	_, err := yamlio.Parse([]byte(strings.Repeat("a: 1\n", 1000)))
	if count := strings.Count(err.Error(), "given twice"); count != 20 {
		t.Errorf("got %d faults, want 20", count)
	}
}

// Whatever is read can be written, alone and as an item of a list, and reads back as the same data.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range append(untouched,
		"a: >\n  first\n    indented\n  last\n", "a: |2\n   lead\n  b\n", "a: \"\\tlead\\n\"", "{k: }", "a: |+\n  x\n\n", "a: # c\n  [b, # d\n  e]\n", "a: !!binary /w==", `{"\u00a0a": 1}`,
	) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := yamlio.Parse([]byte(text))
		for _, document := range documents {
			for _, want := range []*yaml.Node{document, tree.List(document)} {
				written, err := yamlio.Encode(want)
				if err != nil {
					t.Fatal(err)
				}
				read, err := yamlio.Parse(written)
				if err != nil && strings.Contains(err.Error(), "past the limit") {
					continue // the list made it one level deeper
				}
				if err != nil || len(read) != 1 || !tree.Equal(read[0], want) {
					t.Fatalf("%s was written as %q (%v)", tree.JSON(want), written, err)
				}
			}
		}
	})
}
