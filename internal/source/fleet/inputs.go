package fleet

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// inputs lists the steps that take a bundle from its files to its resources, as Fleet does: the chart, then
// kustomize, then the loose files and the overlays. Objects are those that helm.valuesFrom may read.
func (a *assignment) inputs(objects objects) *build.Inputs {
	r, inputs := a.recipe, a.newInputs()
	if a.isForFleet() {
		inputs.Warnings = a.listWarnings
	}
	inputs.Warnings = slices.Concat(inputs.Warnings, r.warnings)
	inputs.Faults = finding.Split(errors.Join(r.err, a.choice.Err))

	own := ownFiles{Recipe: r, Bundle: a.contents()}
	release := build.Release{
		Source: a.releaseSource(), Name: a.releaseName(a.choice.Resolution), Namespace: releaseNamespace(a.choice.Key),
		Values: a.withObjects(objects), SkipSchema: a.choice.Resolution.Helm.SkipSchemaValidation,
	}
	if r.Chart.found() {
		inputs.Steps = append(inputs.Steps, a.chartStep(release))
	} else if r.values != nil {
		own.Templates = &release
	}
	if r.Kustomization != "" {
		view := bundleView{bundle: a.bundle, ForFleet: a.isForFleet()}
		step := build.Kustomize{View: view, Top: a.dir, File: r.Kustomization, AsFleet: view.ForFleet}
		inputs.Steps = append(inputs.Steps, step)
	}
	inputs.Steps = append(inputs.Steps, own)
	if r.Chart.found() || a.isForFleet() { // Fleet installs every bundle through Helm, with or without a chart
		inputs.Steps = append(inputs.Steps, build.HelmHooks{})
	}
	return inputs
}

// newInputs returns what every build of the bundle starts from.
func (b *bundle) newInputs() *build.Inputs {
	inputs := &build.Inputs{Dir: b.dir, Policy: b.repo.selector.Policy(), Files: slices.Sorted(maps.Keys(b.dirs))}
	for _, f := range b.ordered {
		inputs.Files = append(inputs.Files, f.Path)
	}
	if b.fleetFile != nil {
		inputs.Files = append(inputs.Files, b.fleetFile.Path)
	}
	for _, dir := range slices.Sorted(maps.Keys(b.dirs)) {
		if dir != b.dir && b.set.dirs[dir] {
			inputs.Nested = append(inputs.Nested, dir)
		}
	}
	return inputs
}

func (a *assignment) chartStep(release build.Release) chartStep {
	helm, chosen := a.choice.Resolution.Helm, a.recipe.Chart
	step := build.Chart{Release: release}
	step.Location = build.ChartLocation{Path: chosen.local, Remote: chosen.remote, VendoredOnly: helm.DisableDependencyUpdate}
	if chosen.local != "" {
		step.Location.Files = chartFiles{bundle: a.bundle, Listed: a.listedForCharts()}
	} else {
		address := cmp.Or(helm.Repo.Value, helm.Chart.Value)
		step.Access = remotecache.AccessOf(a.set.gitRepo, a.repo.Inventory.Objects, a.dir, address)
	}
	return chartStep{Chart: step, bundle: a.bundle}
}

// listedForCharts leaves out Fleet's own inputs, which it keeps from the chart, where .Files.Glob could find them.
func (b *bundle) listedForCharts() (names []string) {
	for _, f := range b.ordered {
		if f.Entry != b.fleetFile && (!b.valuesFiles[f.name] || f.Name() == "values.yaml") {
			names = append(names, f.Path)
		}
	}
	return names
}

// chartFiles gives Helm a directory as far as the bundle loads it.
type chartFiles struct {
	bundle *bundle `key:"-"`
	Listed []string
}

func (c chartFiles) List(files *build.Files, dir *folder.Entry) (entries []*folder.Entry, err error) {
	if !c.bundle.dirs[dir.Path] {
		files.UseAll(dir)
		listing, err := c.bundle.repo.Folder.List(dir, c.bundle.repo.Folder.IsOutput)
		return listing.Files, err
	}
	for _, name := range c.Listed {
		if folder.IsBelow(dir.Path, name) {
			entries = append(entries, files.Find(name))
		}
	}
	return entries, nil
}
