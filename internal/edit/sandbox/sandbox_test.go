package sandbox

import (
	"errors"
	"testing"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/strata-krm/strata/internal/testkit"
)

// execute runs a text with sprig's functions, of whose steps only the given number is left.
func execute(t *testing.T, steps float64, text string) (string, error) {
	t.Helper()
	functions := sprig.TxtFuncMap()
	functions["include"] = func(string, any) string { return "" }
	language := NewLanguage(functions, "", "", "zero")
	parsed, err := language.Parse("text", text)
	if err != nil {
		t.Fatal(err)
	}
	var run *Run
	run = language.NewRun(template.FuncMap{"include": func(name string, data any) (string, error) { return run.Include(name, data) }})
	run.meter.steps = maxSteps - steps
	return run.Execute(parsed, nil)
}

func refuses(t *testing.T, steps float64, want error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if _, err := execute(t, steps, text); !errors.Is(err, want) || len(err.Error()) > 300 {
			t.Errorf("%s: got %.400v, want %v", text, err, want)
		}
	}
}

func gives(t *testing.T, text, want string) {
	t.Helper()
	got, err := execute(t, maxSteps, text)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, got, want)
}

func TestSmallTemplatesCannotMakeHugeValues(t *testing.T) {
	const doubled = `{{ $l := list 1 }}{{ range 64 }}{{ $l = list $l $l }}{{ end }}`
	refuses(t, maxSteps, errTooLarge,
		`{{ repeat 9000000000000 "x" }}`, `{{ until 9000000000000 }}`, `{{ untilStep 0 9000000000000 2 }}`,
		`{{ seq 9000000000000 }}`, `{{ indent 9000000000000 "x" }}`, `{{ randAlpha 9000000000000 }}`,
		`{{ $x := repeat 100000 "x" }}{{ replace "x" $x $x }}`, `{{ until 100000 | join (repeat 100000 "x") }}`,
		`{{ $x := "x" }}{{ range 64 }}{{ $x = printf "%s%s" $x $x }}{{ end }}`,
		`{{ $x := "\\" }}{{ range 64 }}{{ $x = js $x }}{{ end }}`,
		`{{ range 100 }}{{ repeat 1000000 "x" }}{{ end }}`, `{{ range 9000000000000 }}some text{{ end }}`,
		`{{ printf "%1000000d" (until 10000) }}`, `{{ $x := repeat 100000 "x" }}{{ regexReplaceAll "x" $x $x }}`,
		doubled+`{{ $l }}`, doubled+`{{ toJson $l }}`)
	gives(t, `{{ repeat 2 "a" | indent 1 | quote }} {{ seq 3 }} {{ concat (until 2) (untilStep 4 0 -2) | join "," }} {{ printf "%d" 1 }}`,
		`" aa" 1 2 3 0,1,4,2 1`)
}

func TestValuesCountTogether(t *testing.T) {
	refuses(t, maxSteps, errMade, `{{ $l := list }}{{ range 1000 }}{{ $l = append $l (repeat 1000000 "x") }}{{ end }}`)
	gives(t, `{{ $x := repeat 1000000 "x" }}{{ range 1000 }}{{ $_ := dict "x" (default $x "") }}{{ end }}ok`, "ok")
}

func TestADictCannotHoldItself(t *testing.T) {
	const dict, context = `{{ $d := dict "in" (dict "k" 1) }}`, `{{ $top := dict "Capabilities" 1 }}{{ $_ := set $top "root" $top }}`
	refuses(t, maxSteps, errEndless,
		dict+`{{ set $d "a" $d }}`, dict+`{{ set $d.in "a" (list $d) }}`, dict+`{{ merge $d (dict "a" $d) }}`,
		dict+`{{ mustMergeOverwrite $d (dict "in" (dict "a" $d.in)) }}`,
		context+`{{ $top }}`, context+`{{ deepCopy $top }}`, context+`{{ quote $top }}`,
		context+`{{ mergeOverwrite $top $top }}`, context+`{{ merge (dict) $top $top }}`)
	gives(t, context+`{{ (merge (dict "a" 2) $top).root.Capabilities }}`, "1")
	gives(t, context+`{{ $top.root.Capabilities }} {{ merge (set (dict) "a" nil) (dict "b" (list 2)) }}`,
		"1 map[a:<nil> b:[2]]")
}

func TestAnEndlessTemplateStops(t *testing.T) {
	refuses(t, 10_000, errSteps,
		`{{ range 9000000000000 }}{{ end }}`, `{{ range 9000000000000 }}{{ continue }}{{ end }}`,
		`{{ range 9000000000000 }}{{ $_ := 1 }}{{ end }}`, `{{ range 9000000000000 }}{{ if false }}x{{ end }}{{ end }}`,
		`{{ define "a" }}{{ if . }}{{ template "a" (sub . 1) }}{{ template "a" (sub . 1) }}{{ end }}{{ end }}{{ template "a" 64 }}`,
		`{{ uniq (until 100000) }}`, `{{ $x := repeat 1000000 "x" }}{{ range 100 }}{{ $_ := sha256sum $x }}{{ end }}`,
		`{{ genPrivateKey "rsa" }}`, `{{ regexMatch "(a*){1000}b" (repeat 10000 "a") }}`)
}

func TestEachRowBringsAFewSteps(t *testing.T) {
	language := NewLanguage(nil, "", "", "zero")
	text, err := language.Parse("row", `{{ range . }}{{ end }}`)
	if err != nil {
		t.Fatal(err)
	}
	for turns, want := range map[int]error{stepsPerRow / 2: nil, stepsPerRow * 2: errSteps} {
		run := language.NewRun(nil)
		run.meter.steps, err = maxSteps-3*stepsPerRow, nil
		for row := 0; row < 10 && err == nil; row++ {
			run.NextRow()
			_, err = run.Execute(text, turns)
		}
		if !errors.Is(err, want) {
			t.Errorf("rows of %d turns: got %v, want %v", turns, err, want)
		}
	}
}

func TestATemplateThatCallsItselfStops(t *testing.T) {
	refuses(t, maxSteps, LimitError("templates call each other past the limit of 2,000 levels"),
		`{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`,
		`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`,
		`{{ define "a" }}{{ range 1 }}{{ template "b" }}{{ end }}{{ end }}{{ define "b" }}{{ include "a" . }}{{ end }}{{ template "a" }}`)
	gives(t, `{{ define "a" }}{{ if . }}{{ include "a" (sub . 1) }}{{ else }}ok{{ end }}{{ end }}{{ include "a" 1000 }}`, "ok")
}
