package template

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const identity = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n"

func inputWith(v any) Input {
	return Input{
		Namespace: corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "dev", Labels: map[string]string{"team": "red"}}},
		Data:      map[string]any{"v": v},
	}
}

func render(text string, v any) ([]*yaml.RNode, error) {
	parsed, err := Parse("{{ $v := .Data.v }}" + text)
	if err != nil {
		return nil, err
	}
	return parsed.NewRenderer().Render(inputWith(v))
}

type behaviour struct {
	Why      string     `json:"why"`
	Template string     `json:"template"`
	V        *yaml.Node `json:"v"`
	Want     *yaml.Node `json:"want"`
	Error    []string   `json:"error"`
}

func behaviours(t testing.TB) []behaviour {
	text, err := os.ReadFile("testdata/behaviours.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var all []behaviour
	if err := structs.Decode(testkit.Node(t, string(text)), "", &all); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestBehaviours(t *testing.T) {
	for _, b := range behaviours(t) {
		t.Run(b.Why, func(t *testing.T) {
			var v any
			if b.V != nil {
				if err := b.V.Decode(&v); err != nil {
					t.Fatal(err)
				}
			}
			text, whole := b.Template, strings.Contains(b.Template, "apiVersion")
			if !whole {
				text += "\n" + identity
			}
			results, err := render(text, v)
			if b.Error != nil {
				if testkit.Refused(t, err, b.Error...); strings.Contains(err.Error(), "hunter2") {
					t.Fatalf("the error holds a value: %v", err)
				}
				return
			}
			if err != nil || len(results) != 1 {
				t.Fatalf("got %d results and %v", len(results), err)
			}
			got := testkit.Node(t, testkit.Text(t, results))
			if !whole {
				got.Content = got.Content[:len(got.Content)-6]
			}
			testkit.Same(t, tree.JSON(got), tree.JSON(b.Want))
		})
	}
}

func TestEndlessTemplatesStop(t *testing.T) {
	for _, text := range []string{
		`{{ range 9000000000000000000 }}{{ end }}`,
		`{{ $s := repeat 16000000 "a" }}{{ range 9000000000000000000 }}{{ $_ := lt $s "" }}{{ end }}`,
	} {
		_, err := render(text, nil)
		testkit.Refused(t, err, "the limit of")
	}
}

func TestPiecesTellValuesFromTheTemplatesText(t *testing.T) {
	parsed, err := ParseForRows(`{{ .Host.ip | quote }}: #{{ .Host.port }}`)
	if err != nil {
		t.Fatal(err)
	}
	renderer := parsed.NewRenderer()
	printed, _ := renderer.PrintRow(map[string]any{"ip": "a", "port": 1}, false)
	testkit.Same(t, fmt.Sprint(printed.Pieces), `[{"a" true true false} {: # false false false} {1 true false true}]`)
	_, err = renderer.PrintRow(map[string]any{"ip": "a"}, false)
	testkit.Refused(t, err, "missing key")
}

func TestDeepTemplatesAreRefused(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat("{{if 1}}", depth) + strings.Repeat("{{end}}", depth)
	}
	_, err := Parse(nested(maxNesting + 1))
	testkit.Refused(t, err, "512 levels")
	_, err = Parse(nested(maxActions))
	testkit.Refused(t, err, "100000 actions")
}

func TestResultsShareOneLimit(t *testing.T) {
	parsed, err := Parse(identity + `k: {{ repeat 400000 "a" }}`)
	if err != nil {
		t.Fatal(err)
	}
	renderer := parsed.NewRenderer()
	renderer.memoryLeft = 1 << 20
	for range 2 {
		if _, err := renderer.Render(inputWith(nil)); err != nil {
			t.Fatal(err)
		}
	}
	_, err = renderer.Render(inputWith(nil))
	testkit.Refused(t, err, "all namespaces", "1024 MiB")
}

func TestInputIsNotChanged(t *testing.T) {
	v := map[string]any{"a": map[string]any{"b": "c"}}
	if _, err := render(`{{ $_ := unset "b" $v.a }}{{ $_ := mergeOverwrite $v (dict "d" 1) }}`, v); err != nil {
		t.Fatal(err)
	}
	if want := (map[string]any{"a": map[string]any{"b": "c"}}); !reflect.DeepEqual(v, want) {
		t.Errorf("the data became %v", v)
	}
}

func TestEveryAllowedFunctionExistsAndIsDocumented(t *testing.T) {
	functions, err := allowedFunctions()
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../../docs/guides/templates.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range functions {
		if !f.body.IsValid() || !strings.Contains(string(page), "`"+f.name+"`") {
			t.Errorf("%s is missing from sprout or from the docs", f.name)
		}
	}
}
