package fleet

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// recipe is how a bundle is built under one set of options, whatever else is true of the cluster.
type recipe struct {
	selection.Key
	Chart chartChoice
	// Kustomization is its path in the bundle, or "".
	Kustomization string
	Overlays      []selected
	// NamespaceSource is the place that gives the namespace.
	NamespaceSource finding.Position

	// The fields above, with the bundle's contents, decide all that a build takes from these.
	bundle *bundle          `key:"-"`
	choice selection.Choice `key:"-"`

	// These are handed to the build apart. Values is nil if nothing reads values.
	values   *values.Template  `key:"-"`
	warnings []finding.Finding `key:"-"`
	err      error             `key:"-"`
}

func (r *recipe) style() model.Style {
	switch {
	case r.Chart.found() && r.Kustomization != "":
		return model.HelmThenKustomize
	case r.Chart.found():
		return model.Helm
	case r.Kustomization != "":
		return model.Kustomize
	default:
		return model.Plain
	}
}

func (b *bundle) newRecipe(choice selection.Choice) *recipe {
	resolution, record := choice.Resolution, b.repo.newRecord()
	r := &recipe{
		Key: choice.Key, Overlays: b.overlaysOf(choice), bundle: b, choice: choice,
		NamespaceSource: b.selected.SourceOf(cmp.Or(resolution.Namespace, resolution.DefaultNamespace).Place),
	}
	var chartErr, kustomizeErr, valuesErr error
	r.Chart, chartErr = b.chooseChart(resolution, record)
	r.Kustomization, kustomizeErr = b.chooseKustomization(resolution.KustomizeDir, record)
	if r.Chart.found() || r.Kustomization == "" && len(b.templatesWith(r.Overlays)) > 0 {
		r.values, valuesErr = b.valuesTemplate(r, record)
	}
	r.warnings, r.err = record.Warnings, errors.Join(b.listErr, b.unusable(), chartErr, kustomizeErr, valuesErr)
	return r
}

func (b *bundle) releaseName(resolution fleetapi.Resolution) string {
	return cmp.Or(resolution.Helm.ReleaseName.Value, b.settings().ReleaseName(b.repoName(), b.dir))
}

func (b *bundle) chooseKustomization(dir fleetapi.Setting, record *filters.Record) (string, error) {
	inside := folder.FromRoot(dir.Value)
	for i, name := range kustomize.FileNames() {
		if f := b.files[path.Join(inside, name)]; f != nil {
			if i > 0 {
				b.warnOfFleet(record, b.repo.Folder.Messagef(f.Path, "this kustomization is built; Fleet knows only "+
					"the name kustomization.yaml, and would deploy the files as they are").WithCode(finding.FleetFiles))
			}
			return f.name, nil
		}
	}
	if dir.Value == "" {
		return "", nil
	}
	var known []string
	for _, f := range b.ordered {
		if slices.Contains(kustomize.FileNames(), f.Name()) {
			known = append(known, path.Dir(f.name))
		}
	}
	return "", record.Mistake(b.messagef(dir.Place, "kustomize.dir",
		"there is no kustomization.yaml in %q inside the bundle, so Fleet would deploy it without kustomize; %s",
		dir.Value, structs.Suggest(inside, known)).WithCode(finding.MissingKustomization))
}
