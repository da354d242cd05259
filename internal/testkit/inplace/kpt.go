package inplace

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Render does what `kpt fn render` does with a function, using the parts of kyaml that kpt is built on.
func Render(dir string, function func(io.Reader, io.Writer) error) error {
	subpackages, _ := filepath.Glob(filepath.Join(dir, "*", "Kptfile"))
	for _, kptfile := range subpackages {
		if err := Render(filepath.Dir(kptfile), function); err != nil {
			return err
		}
	}
	files := &kio.LocalPackageReadWriter{
		PackagePath: dir, MatchFilesGlob: []string{"*.yaml", "Kptfile"}, PreserveSeqIndent: true,
	}
	items, err := files.Read()
	if err != nil {
		return err
	}
	written := slices.Clone(items)
	itemAt := func(path string) *yaml.RNode {
		return written[slices.IndexFunc(written, func(item *yaml.RNode) bool { return host.Path(item) == path })]
	}
	for _, config := range host.MutatorConfigs(itemAt("Kptfile")) {
		filter := runtimeutil.FunctionFilter{FunctionConfig: itemAt(config).Copy(), GlobalScope: true, Run: function}
		if items, err = filter.Filter(items); err != nil {
			return err
		}
	}
	return files.Write(items)
}

// Resources returns what kpt would apply of the package in dir, in the form of Canonical.
func Resources(t testkit.Fataler, dir string) string {
	t.Helper()
	items, err := kio.LocalPackageReader{PackagePath: dir}.Read()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return Canonical(slices.DeleteFunc(items, host.IsLocalConfig))
}

// Canonical returns the data of items, one to a line. Named elements are sorted, since kpt's merge picks their order.
func Canonical(items []*yaml.RNode) string {
	var lines []string
	for _, item := range items {
		content := host.Content(item)
		tree.Walk(content, func(n *yaml.Node) {
			slices.SortStableFunc(tree.Items(n), func(a, b *yaml.Node) int {
				return strings.Compare(tree.Text(a, "name"), tree.Text(b, "name"))
			})
		})
		lines = append(lines, manifest.Kind(item)+"/"+manifest.Name(item)+" "+tree.JSON(content))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
