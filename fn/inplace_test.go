package fn_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/inplace"
)

// renderInPlace does what `kpt fn render` does, with the parts of kyaml that kpt is built on.
func renderInPlace(t *testing.T, dir string) error {
	subpackages, _ := filepath.Glob(filepath.Join(dir, "*", "Kptfile"))
	for _, kptfile := range subpackages {
		if err := renderInPlace(t, filepath.Dir(kptfile)); err != nil {
			return err
		}
	}
	files := &kio.LocalPackageReadWriter{PackagePath: dir, MatchFilesGlob: []string{"*.yaml", "Kptfile"}, PreserveSeqIndent: true}
	items, err := files.Read()
	if err != nil {
		t.Fatal(err)
	}
	written := slices.Clone(items)
	itemAt := func(path string) *yaml.RNode {
		return written[slices.IndexFunc(written, func(item *yaml.RNode) bool { return host.Path(item) == path })]
	}
	for _, config := range host.MutatorConfigs(itemAt("Kptfile")) {
		function := runtimeutil.FunctionFilter{
			FunctionConfig: itemAt(config).Copy(), GlobalScope: true,
			Run: func(in io.Reader, out io.Writer) error { return fn.Function{}.Run(in, out, io.Discard) },
		}
		if items, err = function.Filter(items); err != nil {
			return err
		}
	}
	return files.Write(items)
}

func TestInPlace(t *testing.T) { inplace.Run(t, "testdata/in-place.yaml", renderInPlace) }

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
		if err := renderInPlace(t, dir); err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, inplace.Snapshot(t, dir), inplace.Snapshot(t, stored))
	}
}
