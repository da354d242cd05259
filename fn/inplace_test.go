package fn_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/inplace"
)

func renderInPlace(dir string) error {
	return inplace.Render(dir, func(in io.Reader, out io.Writer) error { return fn.Function{}.Run(in, out, io.Discard) })
}

func TestInPlace(t *testing.T) { inplace.Run(t, "testdata/in-place.yaml", renderInPlace) }

func TestAStoredPackageGetsItsConfAgainAfterAnUpdate(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/stored/v1alpha1-conf")); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "etc.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	testkit.WriteFiles(t, dir, map[string]string{
		"etc.yaml": strings.ReplaceAll(string(text), "    start\n    wait\n", "    begin\n"),
	})
	if err := renderInPlace(dir); err != nil {
		t.Fatal(err)
	}
	if got := inplace.Resources(t, dir); strings.Count(got, `"begin\nwait\n"`) != 2 {
		t.Errorf("the ConfigMap and the Secret should both end in one wait:\n%s", got)
	}
}

// testdata/stored holds packages as releases left them. Never edit one: add another when the format grows.
func TestStoredPackagesStillOpen(t *testing.T) {
	packages, _ := filepath.Glob("testdata/stored/*")
	if len(packages) == 0 {
		t.Fatal("there are no stored packages")
	}
	for _, stored := range packages {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(stored)); err != nil {
			t.Fatal(err)
		}
		if err := renderInPlace(dir); err != nil {
			t.Fatal(err)
		}
		// The annotation may gain keys, and a copy loses the comment above it.
		testkit.Same(t, inplace.Resources(t, dir), inplace.Resources(t, stored))
		upgraded := inplace.Snapshot(t, dir)
		if err := renderInPlace(dir); err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, inplace.Snapshot(t, dir), upgraded)
	}
}
