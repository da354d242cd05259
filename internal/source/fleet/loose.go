package fleet

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// readConfigFiles reads the loose files and the overlays of a bundle that a chart
// or a kustomization makes. They count only for the configs in them.
func (b *builder) readConfigFiles(used map[string]bool) ([]*yaml.RNode, map[string]overlay.File, error) {
	configs, configsErr := b.configsBeside(used)
	files, filesErr := b.configOverlays(used)
	return configs, files, errors.Join(configsErr, filesErr)
}

// configsBeside returns the configs in loose files, and the local-config items that they may read.
func (b *builder) configsBeside(used map[string]bool) ([]*yaml.RNode, error) {
	var configs []*yaml.RNode
	var faults []error
	isLeftOut := func(f *file) bool {
		return !used[f.name] && !b.isReadByChart(f) && (b.isForFleet() || b.recipe.Kustomization == "")
	}
	files := slices.DeleteFunc(slices.Clone(b.ordered), func(f *file) bool {
		return !f.isLoose() || b.valuesFiles[f.name] || !b.isInPlay(f, used) || !isLeftOut(f) && !b.repo.needsEarlyParse(f)
	})
	b.repo.parseAll(files)
	for _, f := range files {
		if f.mayBeConfig && !used[f.name] {
			faults = append(faults, f.err)
		}
		warn := isLeftOut(f)
		for _, item := range b.repo.take(f, b.record) {
			// A config that kustomize has read is in its output, unless it is marked as local.
			if host.IsLocalConfig(item) || host.IsConfig(item) && !used[f.name] {
				configs = append(configs, item)
			} else if warn {
				warn = false
				b.record.Warn(b.record.Messagef(item, "",
					"is left out, as in Fleet, because the bundle is made by %s",
					b.recipe.style()).WithCode(finding.LeftOut))
			}
		}
	}
	return configs, errors.Join(faults...)
}

// isInPlay reports whether a loose file is for this cluster, and not part of a chart, a kustomization
// or an overlay for others.
func (b *builder) isInPlay(f *file, used map[string]bool) bool {
	if f.chartDir != "" && f.chartDir != "." &&
		path.Join(b.dir, f.chartDir) != b.recipe.Chart.local {
		return false
	}
	if slices.ContainsFunc(b.recipe.Overlays, func(chosen selected) bool { return folder.IsBelow(chosen.dir, f.name) }) {
		return false
	}
	dir := b.nearest(f.name, kustomize.FileNames()...)
	isBuilt := slices.ContainsFunc(kustomize.FileNames(), func(name string) bool { return used[path.Join(dir, name)] })
	switch {
	case dir != "" && dir != ".":
		return isBuilt
	case f.inOverlays:
		return used[f.name]
	default:
		return dir == "" || isBuilt || len(f.baseConfigs()) > 0 || f.mayBeConfig
	}
}

// configOverlays returns the files of the selected overlays that add, replace or patch configs. It
// speaks up for the rest.
func (b *builder) configOverlays(used map[string]bool) (map[string]overlay.File, error) {
	files, holdsConfig := map[string]overlay.File{}, map[string]bool{}
	var faults []error
	for _, chosen := range b.recipe.Overlays {
		ignored := ""
		for _, f := range b.filesOf(chosen) {
			if !isManifest(f.name) || used[f.name] || b.valuesFiles[f.name] {
				continue
			}
			text, source, err := b.read(f.name)
			if holdsConfig[f.target] || !f.isPatch && mentionsConfig(text) || len(b.files[f.target].baseConfigs()) > 0 {
				files[f.name], holdsConfig[f.target] = overlay.File{Text: text, Source: source}, true
			} else {
				ignored = cmp.Or(ignored, source.String())
			}
			faults = append(faults, err)
		}
		if ignored == "" {
			continue
		}
		message := chosen.Source.Messagef(finding.ID{}, "",
			"overlay %q cannot change resources that are made by %s, so %s has no effect, as in Fleet",
			chosen.Name.Name, b.recipe.style(), ignored).WithCode(finding.OverlayNoEffect)
		if chosen.ByFleet {
			b.record.Warn(message)
		} else {
			faults = append(faults, b.record.Mistake(message))
		}
	}
	return files, errors.Join(faults...)
}
