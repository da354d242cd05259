package structs_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

type rule struct {
	Name  string `json:"name"`
	Hash  bool   `json:"hash"`
	Count int    `json:"count"`
	Line  int    `json:"-"`
}

type settings struct {
	Rules  []rule          `json:"rules"`
	ByName map[string]rule `json:"byName"`
}

func TestDecodeKeepsSpellingsAndLines(t *testing.T) {
	var got settings
	if err := structs.Decode(testkit.Node(t, "rules:\n- {name: 1.10, hash: yes, count: 0x10}\nbyName:\n  a:\n    name: no\n"), "", &got); err != nil {
		t.Fatal(err)
	}
	want := settings{Rules: []rule{{"1.10", true, 16, 2}}, ByName: map[string]rule{"a": {Name: "no", Line: 4}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDecodeReportsEveryFault(t *testing.T) {
	err := structs.Decode(testkit.Node(t, "rules:\n- {namme: a, hash: 'yes', count: 1.5}\n- text\n-\nbyName: []\nother: 1\n"), "spec", &settings{})
	testkit.Same(t, err.Error(), `line 2: spec.rules[0].hash: must be true or false
line 2: spec.rules[0].count: must be a whole number
line 3: spec.rules[1]: must be a map, not a single value
line 4: spec.rules[2]: must be a map, not null
line 5: spec.byName: must be a map, not a list
line 2: spec.rules[0].namme: unknown field; did you mean "name"?
line 6: spec.other: unknown field; there are: byName, rules`)
}
