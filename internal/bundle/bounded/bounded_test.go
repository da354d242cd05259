package bounded

import (
	"errors"
	"testing"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"github.com/strata-krm/strata/internal/testkit"
)

func execute(guard *Guard, text string) (string, error) {
	output := Buffer{Guard: guard}
	err := template.Must(template.New("").Funcs(sprig.TxtFuncMap()).Funcs(guard.Functions()).Parse(text)).Execute(&output, nil)
	return output.String(), err
}

func TestSmallTemplatesCannotMakeHugeValues(t *testing.T) {
	for _, text := range []string{
		`{{ repeat 9000000000000 "x" }}`, `{{ until 9000000000000 }}`, `{{ untilStep 0 9000000000000 2 }}`, `{{ seq 9000000000000 }}`,
		`{{ indent 9000000000000 "x" }}`, `{{ randAlpha 9000000000000 }}`, `{{ $x := repeat 100000 "x" }}{{ replace "x" $x $x }}`,
		`{{ $x := "x" }}{{ range 64 }}{{ $x = printf "%s%s" $x $x }}{{ end }}`, `{{ range 100 }}{{ repeat 1000000 "x" }}{{ end }}`,
	} {
		if _, err := execute(&Guard{}, text); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	got, err := execute(&Guard{}, `{{ repeat 2 "a" | indent 1 | quote }} {{ seq 3 }} {{ concat (until 2) (untilStep 4 0 -2) | join "," }} {{ printf "%d" 1 }}`)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, got, `" aa" 1 2 3 0,1,4,2 1`)
}

func TestADictCannotHoldItself(t *testing.T) {
	for _, change := range []string{`set $d "a" $d`, `set $d.in "a" (list $d)`, `merge $d (dict "a" $d)`, `mustMergeOverwrite $d (dict "in" (dict "a" $d.in))`} {
		if _, err := execute(&Guard{}, `{{ $d := dict "in" (dict "k" 1) }}{{ `+change+` }}`); !errors.Is(err, ErrEndless) {
			t.Errorf("%s: got %v", change, err)
		}
	}
	got, err := execute(&Guard{}, `{{ $top := dict "Capabilities" 1 }}{{ $_ := set $top "root" $top }}{{ $top.root.Capabilities }} {{ merge (set (dict) "a" nil) (dict "b" (list 2)) }}`)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, got, "1 map[a:<nil> b:[2]]")
}

func TestAnEndlessTemplateIsRefusedAndStops(t *testing.T) {
	stopped := make(chan error)
	_, err := runFor(time.Millisecond, func(guard *Guard) (string, error) {
		_, err := execute(guard, `{{ range 9000000000000 }}{{ $_ := print 1 }}{{ end }}`)
		stopped <- err
		return "", err
	})
	if inner := <-stopped; !errors.Is(err, ErrRunaway) || !errors.Is(inner, ErrRunaway) {
		t.Fatalf("got %v, and in the template %v", err, inner)
	}
}
