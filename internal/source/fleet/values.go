package fleet

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/sys/folder"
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
	if local := r.Chart.local; local != "" {
		defaults, _ := folder.Inside(b.dir, path.Join(local, "values.yaml"))
		if b.files[defaults] != nil && b.fleetDrops(defaults) && !slices.Contains(applied, defaults) {
			b.warnOfFleet(record, b.repo.Folder.Messagef(b.files[defaults].Path,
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
	entry := b.repo.Folder.Find(at)
	if entry == nil {
		return values.Layer{}, b.messagef(name.Place, "helm.valuesFiles", "there is no %q in the bundle", name.Value)
	}
	node, err := b.parsedValues.Get(at, func() (*yaml.Node, error) {
		text, err := b.repo.Folder.Read(entry)
		if err != nil {
			return nil, err
		}
		return values.Parse(b.repo.Build.Budget, text)
	})
	source := b.repo.Folder.Source(at)
	return values.Layer{Node: node, Source: source, Kind: values.File}, source.Locate(finding.ID{}, err)
}

// valuesOf parses the values that a cluster has been filled into. Err is the fault of filling it in.
func (r *recipe) valuesOf(filled values.Filled, err error) build.Values {
	if r.values == nil || r.err != nil || err != nil {
		return build.Values{Faults: finding.Split(err)}
	}
	given, warnings, err := filled.Values()
	return build.Values{
		Given: given, Written: given, Layers: withCustomizations(filled.Layers(), r.choice.Resolution),
		Warnings: slices.Concat(filled.Warnings, warnings), Faults: finding.Split(err),
	}
}

// withCustomizations names the customization of each layer. The inline values start each one's layers.
func withCustomizations(layers []values.Layer, resolution fleetapi.Resolution) []values.Layer {
	owner, next := "", resolution.Helm.Values
	for i, layer := range layers {
		if layer.Kind == values.Inline {
			if i > 0 {
				owner = customizationOf(next[0], resolution)
			}
			next = next[1:]
		}
		if layer.Kind == values.Inline || layer.Kind == values.File {
			layers[i].Owner = owner
		}
	}
	return layers
}

// customizationOf returns the name of the last customization that starts above the values.
func customizationOf(given fleetapi.Values, resolution fleetapi.Resolution) string {
	place := given.Place
	if len(given.Files) > 0 {
		place = given.Files[0].Place
	}
	var nearest fleetapi.Verdict
	for _, verdict := range resolution.Verdicts() {
		if verdict.Applied && verdict.Config == place.Config && nearest.Line <= verdict.Line &&
			verdict.Line <= place.Line {
			nearest = verdict
		}
	}
	return nearest.Name
}

// valuesWithoutChart speaks up for helm.values in a bundle that has no templates to read them.
func (r *recipe) valuesWithoutChart() []finding.Finding {
	layers := r.choice.Resolution.Helm.Values
	at := slices.IndexFunc(layers, func(layer fleetapi.Values) bool {
		return len(layer.Files) > 0 || layer.Inline != nil && len(layer.Inline.Content) > 0
	})
	if r.values != nil || r.err != nil || at < 0 {
		return nil
	}
	return []finding.Finding{r.bundle.messagef(layers[at].Place, "helm",
		"nothing reads these values, since the bundle has no chart and no templates/").WithCode(finding.UnreadValue)}
}
