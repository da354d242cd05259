package tree_test

import (
	"testing"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestScalarsAsText(t *testing.T) {
	for spelling, want := range map[string]string{
		"yes": "true", "True": "true", "n": "false", "1.30": "1.3", "1.0": "1", "010": "8", "0x1F": "31", "1_000": "1000",
		"1e3": "1000", "12": "12", `"yes"`: "yes", "'1.30'": "1.30", "!!str 010": "010", "2031-05-01": "2031-05-01",
		"1:30": "1:30", "v1.30": "v1.30", "~": "",
	} {
		testkit.Same(t, tree.AsText(tree.Get(testkit.Node(t, "a: "+spelling), "a")), want)
	}
}

func TestKeysAreRespelledAsHelmDoes(t *testing.T) {
	const text = "images: {1.30: a, '1.40': b, 80: c}\nlist:\n- {y: 1, on: 2, 010: 3, false: 4}\n"
	want, err := kubeyaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	node := testkit.Node(t, text)
	warnings := tree.RespellKeys(node, "values")
	testkit.Same(t, tree.JSON(node), string(want))
	if len(warnings) != 4 {
		t.Fatalf("got %v, want one warning for each of 1.30, y, on and 010", warnings)
	}
	testkit.Same(t, warnings[1].Error(),
		`line 3: values.list[0].y: the unquoted y is read as "true"; quote it to keep its spelling`)
}
