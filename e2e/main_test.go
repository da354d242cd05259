//go:build e2e

// Package e2e runs the strata binary with real parts: kustomize, helm, kpt, a
// container engine and a Kubernetes control plane. `make e2e` runs it.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.WithStrata(m))
}

// try runs a program in dir.
func try(t *testing.T, dir, stdin, name string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	var out, log strings.Builder
	command := exec.CommandContext(t.Context(), testkit.Tool(t, name), args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = dir, strings.NewReader(stdin), &out, &log
	if err = command.Run(); err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, &log)
	}
	return out.String(), log.String(), err
}

// run runs a program that must succeed, and returns what it printed.
func run(t *testing.T, dir, stdin, name string, args ...string) string {
	t.Helper()
	stdout, _, err := try(t, dir, stdin, name, args...)
	if err != nil {
		t.Fatal(err)
	}
	return stdout
}

// copyOfExample returns a copy of a folder below examples/ that the test may change.
func copyOfExample(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), filepath.Base(name))
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("..", "examples", name))); err != nil {
		t.Fatal(err)
	}
	return dir
}
