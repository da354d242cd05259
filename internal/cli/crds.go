package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// readDefinitions reads the CRDs of --crds. A file may hold other resources too, as an add-on's install.yaml does.
func (f *repoFlags) readDefinitions(budget *yamlio.Budget) (definitions []*yaml.RNode, err error) {
	for _, name := range slices.DeleteFunc(slices.Clone(f.crds), isEmpty) {
		before, files, catalogue := len(definitions), []string{name}, isCatalogue(name)
		if catalogue { // it has thousands of JSON files, of which a run needs a few
			all, fault := filesAt(name)
			files = slices.DeleteFunc(all, func(file string) bool { return filepath.Ext(file) == ".json" })
			err = errors.Join(err, f.locate(name, withoutPath(fault)))
		}
		fault := f.eachFile(files, budget, func(_ string, documents []*yaml.Node) error {
			items, err := manifest.Resources(documents)
			definitions = append(definitions, manifest.CRDsAmong(items)...)
			return err
		})
		if fault == nil && len(definitions) == before && !catalogue {
			fault = filters.Source{File: f.shown(name)}.Messagef(filters.ID{}, "",
				"holds no CustomResourceDefinition, and no JSON Schema as GROUP/kind_version.json")
		}
		err = errors.Join(err, fault)
	}
	return definitions, err
}

// catalogues returns the directories of --crds that hold JSON Schemas.
func (f *repoFlags) catalogues() (found []validate.Catalogue) {
	for _, dir := range f.crds {
		if isCatalogue(dir) {
			found = append(found, validate.Catalogue{Files: os.DirFS(dir), Name: filepath.ToSlash(f.shown(dir))})
		}
	}
	return found
}

func isCatalogue(dir string) bool {
	files := os.DirFS(dir)
	groups, _ := fs.ReadDir(files, ".") // a file is none, and reading it reports any other fault
	return slices.ContainsFunc(groups, func(group fs.DirEntry) bool {
		schemas, _ := fs.ReadDir(files, group.Name())
		return slices.ContainsFunc(schemas, func(schema fs.DirEntry) bool {
			return validate.IsCatalogueFile(group.Name() + "/" + schema.Name())
		})
	})
}
