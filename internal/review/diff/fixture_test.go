package diff

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"path"
	"testing/fstest"

	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// files is a repository. Its clusters.yaml, if it has one, is the inventory.
type files map[string]string

// with returns a copy with more files. An empty text removes one.
func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	return all
}

func (f files) side(t testkit.Fataler, twin *render.Repository) Side {
	t.Helper()
	return f.open(t, render.Options{BuildOptions: render.BuildOptions{Charts: anyChart{}}, Twin: twin})
}

func (f files) open(t testkit.Fataler, options render.Options) Side {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	options.Name, options.Label, options.Skip = "repo", "repo", []string{"clusters.yaml"}
	if text := f["clusters.yaml"]; text != "" {
		documents, err := yamlio.Parse([]byte(text))
		if err == nil {
			var reader fleetapi.InventoryReader
			err = reader.Add("clusters.yaml", documents)
			options.Inventory = reader.Inventory()
		}
		if err != nil {
			t.Fatalf("%v", err)
		}
	}
	repo, err := render.Open(fsys, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return Side{Repository: repo, Clusters: repo.Clusters()}
}

func reportOf(t testkit.Fataler, old, current files) Report {
	t.Helper()
	after := current.side(t, nil)
	return compared(t, old.side(t, after.Repository), after)
}

func compared(t testkit.Fataler, old, current Side) Report {
	t.Helper()
	report, err := Compare(old, current, Options{Checker: check.New(check.Options{})})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return report
}

func textOf(report Report) string {
	page := &view.Page{WithFaults: true}
	report.Print(page)
	return page.Text(false)
}

// anyChart has every chart in every version. Each renders the value "size".
type anyChart struct{ remotecache.Sources }

func (anyChart) Archive(wanted remotecache.Reference) ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	err := archive.AddFS(fstest.MapFS{
		"chart/Chart.yaml": {Data: fmt.Appendf(nil, "{apiVersion: v2, name: %s, version: %s}",
			path.Base(wanted.Chart), cmp.Or(wanted.Version, "1.0.0"))},
		"chart/templates/size.yaml": {Data: []byte(configMap("size", "{{ .Values.size }}"))},
	})
	err = errors.Join(err, archive.Close(), zipped.Close())
	return packed.Bytes(), err
}

func configMap(name, value string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  key: \"%s\"\n", name, value)
}

func cluster(name, labels string) string {
	return fmt.Sprintf("---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: %s, labels: {%s}}}\n", name, labels)
}
