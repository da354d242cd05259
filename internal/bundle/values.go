package bundle

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func (b *bundle) valuesTemplate(r *recipe, record *filters.Record) (*values.Template, error) {
	helm := r.choice.Resolution.Helm
	var groups [][]values.Layer
	var applied []string
	var faults []error
	for _, layer := range helm.Values {
		group := []values.Layer{{Node: layer.Inline, Source: b.selected.SourceOf(layer.Place), Kind: values.Inline}}
		for _, name := range layer.Files {
			read, err := b.valuesFile(name)
			group, applied, faults = append(group, read), append(applied, path.Clean(name.Value)), append(faults, err)
		}
		groups = append(groups, group)
	}
	if own := b.selected.Settings.Helm; own != nil && len(own.ValuesFiles) > 0 && own.Chart == "" && own.Repo == "" {
		b.warnOfFleet(record, b.messagef(helm.Values[0].Files[0].Place, "helm.valuesFiles",
			"these files are used; Fleet would ignore them, since helm.chart is not set beside them").WithCode(
			finding.FleetFiles))
	}
	if local := r.chart.local; local != nil {
		defaults, _ := folder.Inside(b.dir, path.Join(local.Path, "values.yaml"))
		if b.files[defaults] != nil && b.fleetDrops(defaults) && !slices.Contains(applied, defaults) {
			b.warnOfFleet(record, b.repo.folder.Messagef(b.files[defaults].Path,
				"these defaults are used; Fleet would leave them out, since helm.valuesFiles names a values.yaml",
			).WithCode(finding.FleetFiles))
		}
	}
	expressions := map[string]values.Expression{}
	for key, text := range helm.TemplateValues {
		expressions[key] = values.Expression{Text: text.Value, Source: b.selected.SourceOf(text.Place)}
	}
	return values.NewTemplate(groups, expressions, !helm.DisablePreProcess, b.selected.Source), errors.Join(faults...)
}

// fleetDrops reports whether Fleet leaves a file out of the bundle: a values file, or one at the top
// with the same base name.
func (b *bundle) fleetDrops(name string) bool {
	return b.valuesFiles[name] || b.valuesBaseNames[name]
}

func (b *bundle) valuesFile(name fleetapi.Setting) (values.Layer, error) {
	at := path.Join(b.dir, name.Value)
	if !fs.ValidPath(at) {
		return values.Layer{}, b.messagef(name.Place, "helm.valuesFiles", "%q is outside the directory", name.Value)
	}
	entry := b.find(at)
	if entry == nil {
		return values.Layer{}, b.messagef(name.Place, "helm.valuesFiles", "there is no %q in the bundle", name.Value)
	}
	parse, _ := b.parsedValues.LoadOrStore(at, sync.OnceValues(func() (*yaml.Node, error) {
		text, err := b.repo.folder.Read(entry)
		if err != nil {
			return nil, err
		}
		return parseValues(b.repo.options.Budget, text)
	}))
	node, err := parse.(func() (*yaml.Node, error))()
	source := b.repo.folder.Source(at)
	return values.Layer{Node: node, Source: source, Kind: values.File}, source.Locate(filters.ID{}, err)
}

func parseValues(budget *yamlio.Budget, text []byte) (*yaml.Node, error) {
	document, err := fleetapi.Document(budget, text)
	if document != nil && !tree.IsMap(document) {
		return nil, tree.Errorf(document, "", "values must be a map, not %s", tree.Shape(document))
	}
	return document, err
}
