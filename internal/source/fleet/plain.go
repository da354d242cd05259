package fleet

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// readPlainFiles returns the resources of a bundle of manifests, those of its
// templates/ too, and the files for the overlay stage.
func (b *builder) readPlainFiles() ([]*yaml.RNode, map[string]overlay.File, error) {
	files, replaced := map[string]overlay.File{}, map[string]bool{}
	var faults []error
	b.repo.parseAll(b.baseFiles())
	for _, chosen := range b.recipe.Overlays {
		for _, f := range b.filesOf(chosen) {
			if isManifest(f.name) && !b.valuesFiles[f.name] && !b.isTemplate(f.target) {
				text, source, err := b.read(f.name)
				files[f.name], faults = overlay.File{Text: text, Source: source}, append(faults, err)
				replaced[f.target] = replaced[f.target] || !f.isPatch
			}
		}
	}
	items, err := b.templates(files)
	faults = append(faults, err)
	for _, f := range b.ordered {
		if !f.isLoose() || f.chartDir != "" || f.inOverlays || b.valuesFiles[f.name] || b.isTemplate(f.name) {
			continue
		}
		switch {
		case f.err != nil && !replaced[f.name]:
			faults = append(faults, f.err)
		case slices.Contains(kustomize.FileNames(), f.Name()) && !f.holdsResources:
			text := "kustomize.dir does not select this kustomization, so it is passed over"
			if f.holdsToolInput {
				text += "; Fleet would try to deploy it as a resource"
			}
			b.warnOfFleet(b.record, b.repo.Folder.Messagef(f.Path, "%s", text).WithCode(finding.FleetFiles))
		case f.holdsResources && b.fleetDrops(f.name):
			b.warnOfFleet(b.record, b.repo.Folder.Messagef(f.Path, "this file is rendered; Fleet would leave it "+
				"out, since helm.valuesFiles names a file of the same name").WithCode(finding.FleetFiles))
		case !f.holdsResources && f.err == nil && !f.holdsToolInput && len(b.recipe.Overlays) > 0:
			text, source, _ := b.read(f.name)
			files[f.name] = overlay.File{Text: text, Source: source}
		}
		items = append(items, b.repo.take(f, b.record)...)
	}
	b.warnOfIdleParts()
	return items, files, errors.Join(faults...)
}

// warnOfIdleParts speaks up for resources that are not deployed only because a config lies beside their overlays/.
func (b *builder) warnOfIdleParts() {
	for _, part := range b.recipe.choice.Parts {
		for _, name := range b.namesBelow(path.Join(b.nameOf(part.Bundle), overlaysDir) + "/") {
			if f := b.files[name]; f != nil && f.holdsResources && len(part.Overlays) == 0 {
				if resources := b.repo.take(f, b.record); len(resources) > 0 {
					part.WarnIfIdle(b.record, resources[0])
					break
				}
			}
		}
	}
}

// isTemplate reports whether Helm renders a file of a plain bundle. The braces of a ManagedResource are not Helm's.
func (b *bundle) isTemplate(name string) bool {
	if !folder.IsBelow(templatesDir, name) || !isManifest(name) && !strings.HasPrefix(path.Base(name), "_") {
		return false
	}
	f := b.files[name]
	return f == nil || f.own && f.chartDir == "" && !b.valuesFiles[name] && len(f.baseConfigs()) == 0
}

// templatesWith returns, for each template, the file that it comes from and then the patches that come after that.
func (b *bundle) templatesWith(overlays []selected) map[string][]overlayFile {
	templates := map[string][]overlayFile{}
	for _, name := range b.namesBelow(templatesDir + "/") {
		if b.isTemplate(name) {
			templates[name] = []overlayFile{{name: name, target: name}}
		}
	}
	for _, chosen := range overlays {
		for _, f := range b.filesOf(chosen) {
			switch {
			case !b.isTemplate(f.target):
			case f.isPatch:
				templates[f.target] = append(templates[f.target], f)
			default:
				templates[f.target] = []overlayFile{f}
			}
		}
	}
	return templates
}

// templates renders templates/ with Helm. Patches of templates are rendered too, and added to files.
func (b *builder) templates(files map[string]overlay.File) ([]*yaml.RNode, error) {
	if b.release == nil {
		return nil, nil
	}
	texts, sources, parts := map[string][]byte{}, map[string]finding.Position{}, map[string]overlayFile{}
	for _, layers := range b.templatesWith(b.recipe.Overlays) {
		for _, f := range layers {
			name := f.target
			if f.isPatch {
				name = path.Join(templatesDir, f.name)
			}
			parts[name] = f
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		text, source, err := b.read(parts[name].name)
		if err != nil {
			return nil, err
		}
		if texts[name], sources[name] = text, source; !isManifest(name) {
			b.warnOfFleet(b.record, source.Messagef(finding.ID{}, "", "this file is used; Fleet would leave it out, "+
				"since the bundle has no %s", chartFile).WithCode(finding.FleetFiles))
		}
	}
	loaded, err := chart.OfTemplates(b.release.Name, texts)
	if err != nil {
		return nil, b.selected.Source.Locate(finding.ID{}, err)
	}
	sourceOf := func(name string) finding.Position { return sources[name] }
	output, err := b.release.Render(b.job, loaded, sourceOf)
	if err != nil {
		return nil, err
	}
	var items []*yaml.RNode
	var faults []error
	for _, rendered := range output.Templates {
		part, source := parts[rendered.Path], sources[rendered.Path]
		if source.Stream = build.RenderedStream; part.isPatch {
			files[part.name] = overlay.File{Text: rendered.Text, Source: source}
			continue
		}
		resources, err := b.job.ResourcesIn(rendered, filters.Origin{Source: source, Path: path.Join(b.dir, part.target)},
			b.repo.Build.Budget.Fresh())
		if len(resources) == 0 && err == nil {
			files[part.target] = overlay.File{Source: source}
		}
		items, faults = append(items, resources...), append(faults, err)
	}
	return items, errors.Join(faults...)
}
