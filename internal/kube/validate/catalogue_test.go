package validate_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// watchedFS records the files that are opened.
type watchedFS struct {
	fs.StatFS
	opened []string
}

func (w *watchedFS) Open(name string) (fs.File, error) {
	w.opened = append(w.opened, name)
	return w.StatFS.Open(name)
}

func TestCatalogue(t *testing.T) {
	files := &watchedFS{StatFS: os.DirFS("testdata/catalogue").(fs.StatFS)}
	server := validate.New(validate.Catalogue{Files: files, Name: "schemas"}).With(read(t, "testdata/crds.yaml"))
	var got strings.Builder
	for behaviour, c := range tree.Pairs(read(t, "testdata/catalogued.yaml")[0].YNode()) {
		item := yaml.NewRNode(c)
		got.WriteString(behaviour.Value + "\n" + describe(item, server.Create(item)))
	}
	testkit.Golden(t, "testdata/catalogued.txt", got.String())
	if want := []string{"example.com/gizmo_v1.json", "example.com/torn_v1.json"}; !slices.Equal(files.opened, want) {
		t.Errorf("opened %q, want %q", files.opened, want)
	}
}
