// Package examples has no code. Each folder is an example: run.sh shows it, and output.* holds what that prints.
package examples

import (
	"os"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.WithStrata(m)) }

// The examples that need other programs are run by package e2e.
func TestExamples(t *testing.T) {
	for _, example := range testkit.Examples(t, ".") {
		if len(example.Needs) == 0 {
			t.Run(example.Name, example.Check)
		}
	}
}
