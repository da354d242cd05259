package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// WithStrata builds the strata binary, puts it first on PATH, and runs the tests. It is the body of a TestMain.
func WithStrata(m *testing.M) int {
	dir, err := os.MkdirTemp("", "strata-bin")
	if err == nil {
		defer os.RemoveAll(dir)
		err = buildStrata(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

func buildStrata(dir string) error {
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", dir, "github.com/strata-krm/strata/cmd/strata")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if log, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building strata: %w\n%s", err, log)
	}
	return os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
