package fleet

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// ownFiles is the step that adds a bundle's loose files to what a chart or kustomize has made, and then applies its
// overlays and its namespace.
type ownFiles struct {
	Recipe *recipe
	Bundle contents
	// Templates is set for a bundle of manifests that has a templates/.
	Templates *build.Release
}

// contents is what a bundle's files, which are in its Inputs, do not tell by themselves.
type contents struct {
	ForFleet bool
	// Plugins are the files that only kustomize may use, and OverlayFiles those that belong to overlays.
	Plugins, OverlayFiles []string
	Inline                map[string]overlay.File
	// Configs select for the bundle, and may lie outside it.
	Configs []*yaml.RNode
}

func (b *bundle) contents() contents {
	c := contents{ForFleet: b.isForFleet(), Inline: b.inline}
	for _, f := range b.ordered {
		if f.isPlugin {
			c.Plugins = append(c.Plugins, f.name)
		}
		if f.inOverlays {
			c.OverlayFiles = append(c.OverlayFiles, f.name)
		}
	}
	for _, config := range b.selected.Configs() {
		c.Configs = append(c.Configs, config.Item)
	}
	return c
}

// builder is the state of one run of ownFiles.
type builder struct {
	*bundle
	recipe *recipe
	job    *build.Job
	record *filters.Record
	// release is that of a templates/, or nil.
	release *build.Release
}

// RunsTemplates is for build.Inputs.HasChart.
func (s ownFiles) RunsTemplates() bool { return s.Templates != nil }

func (s ownFiles) Run(job *build.Job) (err error) {
	b := &builder{bundle: s.Recipe.bundle, recipe: s.Recipe, job: job, record: job.Record, release: s.Templates}
	b.measureAhead()
	defer b.warnOfSize()
	for _, config := range job.Functions {
		b.warnOfFleet(b.record, config.Messagef(finding.ID{}, "",
			"this config is run; Fleet would fail, since it runs no functions; deploy what `strata render` prints",
		).WithCode(finding.FleetFunction))
	}

	var loose []*yaml.RNode
	var overlayFiles map[string]overlay.File
	if b.recipe.style() == model.Plain {
		loose, overlayFiles, err = b.readPlainFiles()
	} else {
		loose, overlayFiles, err = b.readConfigFiles(job.Kustomized)
	}
	if err != nil {
		return err
	}

	history, items, err := b.takeBackRuns(append(job.Items, loose...))
	if err != nil {
		return err
	}
	if job.Items, err = b.applyOverlays(items, overlayFiles, history); err == nil {
		job.Items, err = history.PassOn(job.Items)
	}
	_, crdsErr := overlay.Filter{
		DefaultNamespace: cmp.Or(b.recipe.Namespace, b.recipe.DefaultNamespace), Source: b.selected.Source,
		Record: b.record,
	}.Filter(slices.DeleteFunc(slices.Clone(job.CRDsDir), manifest.IsCRD)) // crds/ may hold other kinds too
	b.warnOfLocalConfig(job.Items)
	return errors.Join(err, crdsErr)
}

// warnOfLocalConfig speaks up for resources that only kustomize and kpt know to leave out.
func (b *builder) warnOfLocalConfig(items []*yaml.RNode) {
	// Beside a config they are its input, and Fleet could deploy only Strata's output anyway.
	if b.recipe.Kustomization != "" || !b.recipe.Chart.found() && !b.isForFleet() ||
		slices.ContainsFunc(items, host.IsConfig) {
		return
	}
	for _, item := range items {
		// Fleet ignores the loose files beside a chart.
		isDeployed := !b.recipe.Chart.found() || b.record.Origin(item).Source.Stream == build.RenderedStream
		if host.IsLocalConfig(item) && isDeployed {
			b.record.Warn(b.record.Messagef(item, "",
				"is left out, since it is marked %s; Helm and Fleet would deploy it",
				host.LocalConfig).WithCode(finding.LocalConfig))
		}
	}
}

// isReadByChart reports whether the templates read one of the bundle's files through .Files.
func (b *builder) isReadByChart(f *file) bool {
	if b.job.Helm == nil || b.recipe.Chart.local == "" {
		return false
	}
	name, inside := folder.Inside(b.recipe.Chart.local, f.Path)
	return inside && b.job.Helm.ReadFile(name)
}
