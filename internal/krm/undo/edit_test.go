package undo

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestRevert(t *testing.T) {
	for name, c := range map[string]struct{ before, after, edited, want, refusal string }{
		"a swap":                  {before: `l: [{n1: a}, {n1: b}]`, after: `l: [{n1: b}, {n1: a}]`},
		"a null that was filled":  {before: `a: null`, after: `a: {b: [{c: 1}]}`},
		"a removed field":         {before: `{a: 1, b: [2]}`, after: `a: 1`},
		"a list that has shifted": {before: `l: [{r: a}]`, after: `l: [{r: b}]`, edited: `l: [{r: x}, {r: b}]`, want: `l: [{r: x}, {r: a}]`},
		"a name the user changed": {before: `r: a`, after: `r: b`, edited: `r: c`, want: `r: c`},
		"the user's addition":     {before: `k: 1`, after: `{k: 1, a: {ours: [{x: 1}]}}`, edited: `{k: 1, a: {ours: [{x: 1}], theirs: 2}}`, want: `{k: 1, a: {theirs: 2}}`},
		"an edit inside ours":     {before: `l: []`, after: `l: [{x: 1}]`, edited: `l: [{x: 2}]`, refusal: "l[0]: was edited"},
		"two that could be ours":  {before: `l: [a]`, after: `l: [b]`, edited: `l: [x, b, b]`, refusal: "was edited"},
	} {
		t.Run(name, func(t *testing.T) {
			var edits []Edit
			for _, d := range tree.Diff(testkit.Node(t, c.before), testkit.Node(t, c.after)) {
				edits = append(edits, editsOf(d.Path, d.Old, d.New)...)
			}
			if c.edited == "" {
				c.edited, c.want = c.after, c.before
			}
			item := yaml.NewRNode(testkit.Node(t, c.edited))
			if err := putEntries(item, []Entry{{Edits: edits}}); err != nil {
				t.Fatal(err)
			}
			entries, err := takeEntries(item)
			if err != nil {
				t.Fatal(err)
			}
			err = revert(item.YNode(), entries[0].Edits)
			if c.refusal != "" {
				testkit.Refused(t, err, c.refusal)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			testkit.Same(t, tree.JSON(item.YNode()), tree.JSON(testkit.Node(t, c.want)))
		})
	}
}
