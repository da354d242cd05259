package yamlio

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var longTexts = []string{
	"kind: List\nitems:\n" + strings.Repeat("- a: 1 # one\n  b: |\n    x\n- # head\n  c: [2]\n- d: 3\n", 4) + "functionConfig:\n  e: 4\n# foot\n",
	strings.Repeat("a: 1\nb:\n  c: 2\n---\nd: 1\n# foot\n\n---\n# head\ne: >\n  x\n---\n", 4),
}

func TestLongTextsAreParsedInPieces(t *testing.T) {
	for _, text := range longTexts {
		if _, ok := parseInPieces([]byte(text), 8); !ok {
			t.Errorf("this was not parsed in pieces:\n%s", text)
		}
	}
}

// Pieces give the very nodes that the whole text gives: lines, styles and comments too.
func FuzzPieces(f *testing.F) {
	for _, seed := range append(longTexts,
		"items:\n- a: &x 1\n- b: 2\n- c: 3\n- d: *x\n", "items:\n- a: \"one\n- b: 2\n- c: 3\n- d\"\n", "other:\n- a: 1\n- b: 2\n- c: 3\n- d: 4\n",
		"items:\n- a: 1\n- b: 2\n---\n- c: 3\n- d: 4\n", "items:\n- a: 1\n- b: 2\n...\n- c: 3\n- d: 4\n", "items:\n- a: 1\n- b: 2\n---\nnull\n- c: 3\n- d: 4\n",
	) {
		f.Add(seed, uint8(8))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		got, ok := parseInPieces([]byte(text), int(size)+1)
		if !ok {
			return
		}
		want, err := parseYAML([]byte(text))
		if err != nil {
			t.Fatalf("pieces hid a fault: %v", err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}
