package fleet

import (
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/model"
)

// unreachedFiles finds the manifests below overlays/ that no choice of the bundle's would apply.
func (r *recipe) unreachedFiles() (found []finding.Finding) {
	if r.err != nil || r.style() != model.Plain {
		return nil
	}
	b, named := r.bundle, r.bundle.namedOverlays()
	said := map[string]bool{}
	for _, name := range b.namesBelow(overlaysDir + "/") {
		f := b.files[name]
		if f == nil || !f.own || !isYAML(f) || b.valuesFiles[name] || b.nearest(name, chartFile) != "" {
			continue
		}
		at, text := name, "this file lies in no overlay, so it reaches no cluster; move it into one"
		if overlay, _, inOverlay := strings.Cut(strings.TrimPrefix(name, overlaysDir+"/"), "/"); inOverlay {
			if len(named) == 0 || named[overlay] {
				continue
			}
			at, text = path.Join(overlaysDir, overlay), "no customization names this overlay, so it reaches no cluster"
		}
		if said[at] {
			continue
		}
		_, isPatch := fleetapi.TargetOf(name)
		if b.repo.parse(f); isPatch || f.holdsResources {
			said[at] = true
			found = append(found, b.repo.Folder.Messagef(path.Join(b.dir, at), "%s", text).WithCode(finding.UnreachedFile))
		}
	}
	return found
}

// namedOverlays returns the directories of overlays/ that the bundle's fleet.yaml names for some cluster.
// There are none if something else may name one.
func (b *bundle) namedOverlays() map[string]bool {
	selects := func(configs []*selection.Config) bool {
		return slices.ContainsFunc(configs, (*selection.Config).Selects)
	}
	for dir := b.dir; ; dir = path.Dir(dir) {
		if above := b.repo.byDir[dir]; above != nil && above.hasFile(func(f *file) bool { return selects(f.strata) }) {
			return nil
		}
		if dir == "." {
			break
		}
	}
	if selects(b.repo.Given) || len(b.repo.Overlays) > 0 || b.fleetFile == nil || b.optionsFile != "" {
		return nil
	}
	settings, named := b.selected.Settings, map[string]bool{}
	for _, customization := range slices.Concat(settings.Targets, settings.TargetCustomizations,
		[]fleetapi.Customization{{Options: settings.Options}}) {
		for _, name := range customization.YAML.Overlays {
			first, _, _ := strings.Cut(path.Clean(name), "/")
			named[first] = true
		}
	}
	return named
}
