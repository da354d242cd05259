package finding_test

import (
	"fmt"
	"testing"

	"github.com/strata-krm/strata/internal/finding"
)

func TestASlipIsFoundAmongManyNames(t *testing.T) {
	var all []string
	for i := range 5000 {
		all = append(all, fmt.Sprintf("setting-%d-of-the-chart", i))
	}
	names := finding.NamesOf(all)
	for wrong, want := range map[string]string{
		"seting-1234-of-the-chart":  "setting-1234-of-the-chart",
		"setting-1234-of-the-chrat": "setting-1234-of-the-chart",
		"setting-1234-of-the-chart": "",
		"something-else":            "",
	} {
		if got := names.Typo(wrong); got != want {
			t.Errorf("%s: got %q, want %q", wrong, got, want)
		}
	}
}

func TestAHintNamesTheNearestOrListsAll(t *testing.T) {
	known := finding.NamesOf([]string{"replicas", "image"})
	for wrong, want := range map[string]finding.Finding{
		"Replica": {Text: `unknown; did you mean "replicas"?`, Suggestion: "replicas"},
		"volume":  {Text: "unknown; there are: image, replicas"},
	} {
		if got := (finding.Finding{Text: "unknown"}).Hinting(wrong, known); got != want {
			t.Errorf("%s: got %#v", wrong, got)
		}
	}
}
