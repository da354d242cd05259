package yamlio_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// kubectlReads returns the documents that are not empty, by the decoder that kubectl and Fleet use.
func kubectlReads(text string) (documents []any, err error) {
	for decoder := kubeyaml.NewYAMLToJSONDecoder(strings.NewReader(text)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if document != nil {
			documents = append(documents, document)
		}
	}
}

// rewrite passes manifests through Strata, and counts the keys that it warns of.
func rewrite(t testkit.Fataler, text string) (written string, disputed int) {
	documents, err := new(yamlio.Budget).ParseManifests([]byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	var items []*yaml.RNode
	for _, document := range documents {
		items = append(items, yaml.NewRNode(document))
		disputed += len(yamlio.DisputedKeys(document))
	}
	return testkit.Text(t, items), disputed
}

var (
	spellings = rapid.SampledFrom([]string{
		"text", "two words", "yes", "No", "on", "y", "True", "~", "null", "", "0644", "0o17", "0x1F", "1_000", "1.30", "1e3",
		"1:30", "-0", "+1", "2031-05-01", "2031-05-01T00:00:00Z", "=", "Zürich", "a#b", "a # note", "'yes'", `"1.0"`, "''",
		`"a\tb\n"`, `"\L"`, `"end\N"`, "'it''s'", "!!str 1", "!!binary aGk=", "[]", "{}", "[y, 'n', 1.0]", "{a: , b: off}",
	})
	blockLines = rapid.SampledFrom([]string{
		"text", "text", "", "  indented", "trailing ", "# no comment", "--- x", "key: value", "a\tb", "Zürich", "😀",
		"end\u2028", "end\u2029", "end\u0085",
	})
	keys = rapid.SampledFrom([]string{"a", "b", "c", "d", "y", "1.30", "010", `"on"`, "'<<'", "two words"})
)

// author writes YAML as people do.
type author struct {
	*rapid.T
	strings.Builder
	anchors int // of the document, each on a map that has ended
}

func (a *author) chance(oneIn int) bool { return rapid.IntRange(1, oneIn).Draw(a.T, "chance") == oneIn }

func (a *author) anchor() string {
	return fmt.Sprint("*m", rapid.IntRange(1, a.anchors).Draw(a.T, "anchor"))
}

func (a *author) fields(indent string, depth int) {
	merge := func() {
		if a.anchors > 0 && a.chance(3) {
			a.WriteString(indent + "<<: " + a.anchor() + "\n")
		} else if a.anchors > 0 && a.chance(6) {
			a.WriteString(indent + "<<: [" + a.anchor() + ", " + a.anchor() + "]\n")
		}
	}
	merge()
	for _, key := range rapid.SliceOfNDistinct(keys, 1, 4, rapid.ID).Draw(a.T, "keys") {
		if a.chance(8) {
			a.WriteString(indent + "# note\n")
		}
		a.WriteString(indent + key + ":")
		a.value(indent, depth)
		merge()
	}
}

func (a *author) value(indent string, depth int) {
	switch {
	case depth > 0 && a.chance(3):
		a.WriteString("\n")
		a.fields(indent+"  ", depth-1)
	case depth > 0 && a.chance(4):
		a.WriteString("\n")
		for range rapid.IntRange(1, 2).Draw(a.T, "elements") {
			a.WriteString(indent + "  -")
			a.value(indent+"  ", depth-1)
		}
	case a.chance(3):
		a.WriteString(" " + rapid.SampledFrom([]string{"|", "|-", "|+", ">", ">-", ">+"}).Draw(a.T, "header") + "\n")
		a.WriteString(indent + "  first\n")
		for _, line := range rapid.SliceOfN(blockLines, 0, 3).Draw(a.T, "lines") {
			a.WriteString(indent + "  " + line + "\n")
		}
	case a.anchors > 0 && a.chance(6):
		a.WriteString(" " + a.anchor() + "\n")
	default:
		a.WriteString(" " + spellings.Draw(a.T, "scalar") + "\n")
	}
}

func (a *author) document() {
	a.anchors = 0
	for range rapid.IntRange(0, 2).Draw(a.T, "anchors") {
		fmt.Fprintf(a, "shared%d: &m%[1]d\n", a.anchors+1)
		a.fields("  ", 1)
		a.anchors++
	}
	a.WriteString("data:\n")
	a.fields("  ", 2)
}

func drawManifests(t *rapid.T) string {
	a := &author{T: t}
	for i := range rapid.IntRange(1, 3).Draw(t, "documents") {
		if i > 0 {
			a.WriteString(rapid.SampledFrom([]string{"---\n", "--- # next\n", "---\n\ufeff", "---\n---\n"}).Draw(t, "separator"))
		}
		a.document()
	}
	text := a.String()
	if a.chance(2) {
		text = strings.TrimSuffix(text, "\n")
	}
	if a.chance(4) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func TestKubectlReadsTheOutputAsItReadsTheInput(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		for range 10 {
			text := drawManifests(t)
			want, err := kubectlReads(text)
			if err != nil {
				t.Fatalf("kubectl refuses the input: %v\n%s", err, text)
			}
			written, disputed := rewrite(t, text)
			got, err := kubectlReads(written)
			if diff := cmp.Diff(want, got); err != nil || diff != "" && disputed == 0 {
				t.Fatalf("%q was written as %q (%v):\n%s", text, written, err, diff)
			}
		}
	})
}

func TestValuesThatReadersDisagreeOn(t *testing.T) {
	for text, want := range map[string]string{
		"a: |\n  x":                       "a: |\n  x\n",
		"a: >\n  x":                       "a: >\n  x\n\n",
		"a: |-\n  x":                      "a: |-\n  x\n",
		"a: |\n  x\u2028\n---\nb: 1\n":    "a: \"x\\L\"\n---\nb: 1\n",
		"a: 1\n--- # b\n\ufeffb: 1\n":     "a: 1\n---\n# b\nb: 1\n",
		"<<: {a: 1, b: 1}\n<<: {b: 2}\n":  "a: 1\nb: 2\n",
		"<<: [{a: 1}, {a: 2}]\n'<<': x\n": "a: 1\n'<<': x\n",
	} {
		written, disputed := rewrite(t, text)
		if testkit.Same(t, written, want); disputed > 0 {
			t.Errorf("%q got a warning", text)
		}
	}
}

func TestOnlyManifestsGainALineEnd(t *testing.T) {
	testkit.Same(t, tree.Text(testkit.Node(t, "a: |\n  x"), "a"), "x")
}

func TestAKeyBeforeAMergeKeyKeepsItsValueWithAWarning(t *testing.T) {
	node := testkit.Node(t, "same: 1\ntier: db\n<<: {tier: web, same: 1, after: 1}\nafter: 2\n")
	testkit.Same(t, tree.JSON(node), `{"after":2,"same":1,"tier":"db"}`)
	disputed := yamlio.DisputedKeys(tree.Clone(node))
	if len(disputed) != 1 {
		t.Fatalf("got %v, want one warning", disputed)
	}
	testkit.Refused(t, disputed[0], "line 2", `"tier"`, "put the << first")
}

func TestTheLastOfARepeatedKeyCanWin(t *testing.T) {
	const text = "a: &x {k: &y 1, l: *y}\nsame: 1\nsame: 1\na: 2\nb:\n  <<: *x\n  <<: {m: 3}\n"
	documents, lost, err := new(yamlio.Budget).ParseLastWins([]byte(text))
	if err != nil || len(lost) != 1 {
		t.Fatal(lost, err)
	}
	testkit.Refused(t, lost[0], "line 1", `"a"`)
	testkit.Same(t, tree.JSON(documents[0]), `{"a":2,"b":{"k":1,"l":1,"m":3},"same":1}`)
}

func TestANoBreakSpaceThatMakesAKeyTextIsFound(t *testing.T) {
	const text = "image:\n  tag:\u00a01\nenv:\n- name:\u00a0A\n- 'quoted:\u00a0b'\n- a:b\nnote: Attention:\u00a0c\n"
	var lines []int
	for _, warning := range yamlio.GluedKeys(testkit.Node(t, text)) {
		lines = append(lines, warning.Source.Line)
	}
	testkit.Same(t, fmt.Sprint(lines), "[2 4]")
}
