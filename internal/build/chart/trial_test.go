package chart

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnAddOnMattersOnlyIfTheOutputCouldChange(t *testing.T) {
	questions := strings.NewReplacer(
		"A", `(.Capabilities.APIVersions.Has "a.io/v1")`, "B", `(.Capabilities.APIVersions.Has "b.io/v1")`)
	for text, want := range map[string]string{
		`{{ $has := A }}{{ if and .Values.off $has }}x{{ end }}`:       "[]",
		`{{ $has := or A B }}{{ if and .Values.off $has }}x{{ end }}`:  "[]",
		`{{ $has := A }}{{ if and .Values.on $has }}x{{ end }}`:        "[a.io/v1]",
		`{{ if A }}{{ fail "no" }}{{ end }}`:                           "[a.io/v1]",
		`{{ if A }}{{ if B }}x{{ end }}{{ end }}`:                      "[a.io/v1]",
		`{{ $a := A }}{{ $b := B }}{{ if and $a $b }}x{{ end }}`:       "[a.io/v1 b.io/v1]",
		`{{ $a := A }}{{ $b := B }}{{ if and $a (not $b) }}x{{ end }}`: "[a.io/v1]",
		`{{ if and A .Values.off }}x{{ end }}{{ if B }}y{{ end }}`:     "[b.io/v1]",
		`{{ $has := A }}{{ if .Values.on }}{{ uuidv4 }}{{ end }}`:      "[a.io/v1]",
	} {
		c := load(t, map[string]string{"templates/a.yaml": questions.Replace(text)})
		release := Release{Name: "web", Values: map[string]any{"on": true, "off": false}}
		if got := fmt.Sprint(c.AddOnsThatMatter(release, render(t, c, release))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
