package inventory

import (
	"testing"

	"k8s.io/kubernetes/third_party/forked/golang/expansion"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func fill(t testkit.Fataler, each string, row Row) (*Filled, error) {
	t.Helper()
	entry, err := ParseEntry(testkit.Node(t, each), "each")
	if err != nil {
		return nil, err
	}
	return entry.Fill(row)
}

func TestEntries(t *testing.T) {
	type entryCase struct {
		CSV   string     `json:"csv"`
		List  string     `json:"list"`
		Each  string     `json:"each"`
		Want  *yaml.Node `json:"want"`
		Error string     `json:"error"`
	}
	testkit.Cases(t, "testdata/entries.yaml", func(t *testing.T, c entryCase) {
		rows, err := Read("key", []byte(c.CSV+c.List), nil)
		if err != nil {
			t.Fatal(err)
		}
		filled, err := fill(t, c.Each, rows[0])
		if c.Error != "" {
			testkit.Refused(t, err, c.Error)
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, tree.JSON(filled.Entry), tree.JSON(c.Want))
	})
}

func TestTheKubeletReadsACellInAFlagAsText(t *testing.T) {
	expand := expansion.MappingFuncFor(map[string]string{"A": "expanded"})
	cell := rapid.StringOfN(rapid.RuneFrom([]rune("$(A)")), 1, 8, -1)
	testkit.Property(t, func(t *rapid.T) {
		a, b := cell.Draw(t, "a"), cell.Draw(t, "b")
		row := Row{cells: map[string]*yaml.Node{"a": tree.String(a), "b": tree.String(b)}}
		filled, err := fill(t, `args: {--x: "$(A){{ .Host.a }}{{ .Host.b }}(A)"}`, row)
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, expansion.Expand(tree.Text(filled.Entry, "args", "--x"), expand), "expanded"+a+b+"(A)")
	})
}
