package conffile

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestEditsAgreeWithSearchingTheWholeText(t *testing.T) {
	word := func(least, most int) *rapid.Generator[string] {
		return rapid.StringOfN(rapid.SampledFrom([]rune("abé")), least, most, -1)
	}
	testkit.Property(t, func(t *rapid.T) {
		text, sought := word(0, 20).Draw(t, "text"), rapid.SliceOfN(word(1, 4), 1, 30).Draw(t, "sought")
		edited := newEditedText(text, sought)
		for _, part := range sought {
			with, want := word(0, 5).Draw(t, "with"), 0
			for at := range len(text) {
				if strings.HasPrefix(text[at:], part) {
					want++
				}
			}
			if got := edited.replace(part, with); got != want {
				t.Fatalf("%q stands %d times in %q, not %d", part, want, text, got)
			}
			if want == 1 {
				text = strings.Replace(text, part, with, 1)
			}
			testkit.Same(t, edited.String(), text)
		}
	})
}
