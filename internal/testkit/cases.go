package testkit

import (
	"os"
	"testing"

	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Cases runs test on each entry of a YAML file that maps the name of a behaviour to a case.
func Cases[Case any](t *testing.T, file string, test func(*testing.T, Case)) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for name, node := range tree.Pairs(Node(t, string(text))) {
		t.Run(name.Value, func(t *testing.T) {
			var c Case
			if err := structs.Decode(node, "", &c); err != nil {
				t.Fatal(err)
			}
			test(t, c)
		})
	}
}
