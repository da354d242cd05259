package bundle

import (
	"errors"
	"path"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Chart is what a Chart.yaml says of itself.
type Chart struct {
	Name, Version, AppVersion string
}

func (b *Bundle) describeChart(run *helmRun) {
	if run == nil {
		return
	}
	b.helm, b.Values = run, run.given
	if about := run.chart.Metadata; b.Style != Plain {
		b.Chart = Chart{about.Name, about.Version, about.AppVersion}
	}
}

// helmRun is what a build gave to Helm, and what the templates read. A render that fails has one too.
type helmRun struct {
	chart chart.Chart
	// source is the place that names the chart, and sourceOf that of one of its files.
	source   filters.Source
	sourceOf func(name string) filters.Source

	// filled has the values of fleet.yaml and its files. Given has those of valuesFrom too, and
	// layers has their places.
	filled, given values.Map
	layers        []values.Layer

	reads chart.Reads
	// missingAddOns returns the APIs that the templates did not get, unless those would change nothing.
	missingAddOns func() []string
	// crds has the resources of the chart's crds/, and apis the APIs that they add.
	crds []*yaml.RNode
	apis []string
}

// runChart renders the recipe's chart. Its CRDs stay apart, since neither kustomize nor `namespace` applies to them.
func (b *builder) runChart() (crds, items []*yaml.RNode, err error) {
	loaded, err := b.loadChart(b.recipe.chart)
	if err != nil {
		return nil, nil, err
	}
	b.downloaded = loaded.Downloaded
	dir := path.Join(b.dir, path.Base(loaded.Name()))
	if b.recipe.chart.local != nil {
		dir = b.recipe.chart.local.Path
	}
	sourceOf := func(name string) filters.Source { return b.repo.folder.Source(path.Join(dir, name)) }
	output, err := b.renderChart(loaded, b.recipe.chart.source, sourceOf)
	if err != nil {
		return nil, nil, b.explainHelmIgnore(loaded, err)
	}
	crds, crdsErr := b.resourcesOf(dir, output.CRDs, "")
	for i, crd := range crds {
		if !manifest.IsCRD(crd) { // it may be given a namespace, and other builds share it
			crds[i] = clone(crd)
			b.record.SetOrigin(crds[i], b.record.Origin(crd))
		}
	}
	b.helm.crds = crds
	items, err = b.resourcesOf(dir, output.Templates, RenderedStream)
	chart.SortForInstall(items)
	return crds, items, b.explainHelmIgnore(loaded, errors.Join(crdsErr, err))
}

func (b *builder) renderChart(
	loaded chart.Chart, source filters.Source, sourceOf func(name string) filters.Source,
) (chart.Output, error) {
	run := &helmRun{chart: loaded, source: source, sourceOf: sourceOf}
	if err := b.mergeValues(run); err != nil {
		return chart.Output{}, err
	}
	release := chart.Release{
		Name: b.recipe.release, Namespace: releaseNamespace(b.recipe.Key), Cluster: b.cluster,
		Values: run.given, SkipSchema: b.recipe.skipSchema,
	}
	output, err := loaded.Render(release)
	b.helm, run.reads, run.apis = run, output.Reads, output.APIs
	run.missingAddOns = output.Reads.MissingAddOns
	if err == nil && len(output.Reads.MissingAddOns()) > 0 {
		run.missingAddOns = sync.OnceValue(func() []string { return loaded.AddOnsThatMatter(release, output) })
	}
	for _, warning := range output.Warnings {
		b.record.Warn(source.Messagef(filters.ID{}, "", "%s", warning).WithCode(finding.ChartNotice))
	}
	if b.repo.options.Thorough {
		run.warnOfUnread(b.record)
	}
	if fault, ok := errors.AsType[*chart.Error](err); ok {
		err = sourceOf(fault.Path).At(fault.Line).Messagef(filters.ID{}, "", "%s", fault.Cause)
	}
	return output, source.Locate(filters.ID{}, err)
}

// mergeValues gives a run all the values that are merged over the chart's own.
func (b *builder) mergeValues(run *helmRun) error {
	filled, warnings, err := b.recipe.filled.Values()
	run.filled, run.given, run.layers = filled, filled, b.recipe.filled.Layers()
	faults := []error{err}
	for _, from := range b.valuesFrom {
		layer, respelled, err := from.parse()
		run.given, run.layers = values.Merge(run.given, values.Decode(layer.Node)), append(run.layers, layer)
		warnings, faults = append(warnings, respelled...), append(faults, err)
	}
	for _, warning := range slices.Concat(b.recipe.filled.Warnings, warnings) {
		b.record.Warn(warning)
	}
	return errors.Join(faults...)
}

// isReadByChart reports whether the templates read one of the bundle's files through .Files.
func (b *builder) isReadByChart(f *file) bool {
	if b.helm == nil || b.recipe.chart.local == nil {
		return false
	}
	name, inside := folder.Inside(b.recipe.chart.local.Path, f.Path)
	return inside && b.helm.reads.File(name)
}

// resourcesOf parses a chart's files. Stream names what their lines count in, if not the file itself.
func (b *builder) resourcesOf(dir string, files []chart.File, stream string) ([]*yaml.RNode, error) {
	var items []*yaml.RNode
	var faults []error
	budget := b.repo.options.Budget.Fresh()
	for _, f := range files {
		name := path.Join(dir, f.Path)
		origin := filters.Origin{Source: b.repo.folder.Source(name), Path: b.claim(name)}
		origin.Source.Stream = stream
		resources, err := b.resourcesIn(f, origin, budget)
		items, faults = append(items, resources...), append(faults, err)
	}
	return items, errors.Join(faults...)
}

func (b *builder) resourcesIn(f chart.File, origin filters.Origin, budget *yamlio.Budget) ([]*yaml.RNode, error) {
	documents, repeated, err := f.Documents(budget)
	for _, key := range repeated {
		warning := origin.Source.At(key.Source.Line).Messagef(filters.ID{}, "", "%s, as in Helm", key.Text)
		b.record.Warn(warning.WithCode(finding.RepeatedKey))
	}
	var resources []*yaml.RNode
	if err == nil {
		resources, err = manifest.Unpack(documents)
	}
	for _, item := range resources {
		b.record.SetOrigin(item, origin)
	}
	return resources, origin.Source.Locate(filters.ID{}, err)
}
