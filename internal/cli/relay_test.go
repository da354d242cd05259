package cli

import (
	"os"
	"testing"

	"github.com/strata-krm/strata/internal/build/kustomize"
)

// kustomize starts the running program for each Strata config, and here that is the test.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == kustomize.RelayCommand {
		os.Exit(Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}
