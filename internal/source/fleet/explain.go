package fleet

import (
	"cmp"
	"path"
	"strings"

	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
)

// explain says how each customization fares on a cluster, and what those that apply have chosen.
func (b *bundle) explain(cluster model.Cluster) model.Why {
	choice := b.choose(cluster)
	why := model.Why{Skipped: choice.Resolution.Reason}
	for _, verdict := range choice.Resolution.Verdicts() {
		why.Decisions = append(why.Decisions, model.Decision{
			Name: verdict.Name, Source: b.selected.SourceOf(verdict.Place),
			Matched: verdict.Matched, Applied: verdict.Applied, Reason: verdict.Reason,
		})
	}
	if !choice.Resolution.Deploy {
		return why
	}
	why.Settings = b.settingsOf(choice.Resolution)
	for _, chosen := range b.overlaysOf(choice) {
		applied := model.Overlay{Name: chosen.Name.Name, Source: chosen.Source}
		for _, f := range b.filesOf(chosen) {
			applied.Files = append(applied.Files,
				cmp.Or(b.inline[f.name].Source, b.repo.Folder.Source(path.Join(b.dir, f.name))))
		}
		why.Overlays = append(why.Overlays, applied)
	}
	isOverlay := func(f *file) bool { return strings.HasPrefix(f.name, overlaysDir+"/") }
	why.AwaitsOverlay = !b.isForFleet() && len(why.Decisions)+len(why.Overlays) == 0 && b.hasFile(isOverlay)
	return why
}

func (b *bundle) settingsOf(resolved fleetapi.Resolution) (settings []model.Setting) {
	add := func(name string, setting fleetapi.Setting) {
		if setting.Value != "" {
			settings = append(settings,
				model.Setting{Name: name, Value: setting.Value, Source: b.selected.SourceOf(setting.Place)})
		}
	}
	add("namespace", resolved.Namespace)
	add("defaultNamespace", resolved.DefaultNamespace)
	add("kustomize.dir", resolved.KustomizeDir)
	add("helm.chart", resolved.Helm.Chart)
	add("helm.version", resolved.Helm.Version)
	for _, layer := range resolved.Helm.Values {
		if layer.Inline != nil {
			add("helm.values", fleetapi.Setting{Value: "inline", Place: layer.Place})
		}
		for _, file := range layer.Files {
			add("helm.valuesFiles", file)
		}
	}
	return settings
}
