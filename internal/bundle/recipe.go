package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// recipe is how a bundle is built for a cluster. Clusters whose recipes have the same inputs share one.
type recipe struct {
	inputs

	bundle   *bundle
	choice   selection.Choice
	overlays []selected
	// values is nil if nothing reads values.
	values *values.Template
	filled values.Filled

	warnings []filters.Message
	err      error
	// builds holds each build of the recipe. See builtWith.
	builds *sync.Map
}

// inputs has all that a build reads, and that can differ from cluster to cluster.
type inputs struct {
	selection.Key
	chart         chartChoice
	kustomization string // its path in the bundle, or ""
	release       string
	skipSchema    bool
	// These stand for what cannot be compared: the filled values, helm.valuesFrom, and the warnings and faults.
	filledKey, valuesFromKey, messagesKey string
}

func (r *recipe) style() Style {
	switch {
	case r.chart.found() && r.kustomization != "":
		return HelmThenKustomize
	case r.chart.found():
		return Helm
	case r.kustomization != "":
		return Kustomize
	default:
		return Plain
	}
}

// assignment is what a bundle comes to on some clusters. Those with the same customizations and recipe share one.
type assignment struct {
	bundle *bundle
	// recipe is nil if the bundle is not built.
	recipe         *recipe
	customizations string
}

// assign returns the assignment of each cluster whose index is in offered.
func (b *bundle) assign(clusters []model.Cluster, offered []int) []*assignment {
	type options struct {
		selection.Key
		customizations string
	}
	unfilled, recipes, shared := map[options]recipe{}, map[inputs]*recipe{}, map[assignment]*assignment{}
	recipeFor := func(choice selection.Choice, customizations string) *recipe {
		key := options{choice.Key, customizations}
		r, known := unfilled[key]
		if !known {
			r = b.newRecipe(choice)
			unfilled[key] = r
		}
		r.fill(choice)
		if recipes[r.inputs] == nil {
			r.builds = &sync.Map{}
			recipes[r.inputs] = new(r)
		}
		return recipes[r.inputs]
	}
	assignments := make([]*assignment, len(offered))
	for at, i := range offered {
		a := assignment{bundle: b}
		if b.settingsErr == nil {
			choice := b.choose(clusters[i])
			a.customizations = fmt.Sprint(choice.Resolution.Applied)
			if choice.Key.Deploy {
				a.recipe = recipeFor(choice, a.customizations)
			}
		}
		if shared[a] == nil {
			shared[a] = new(a)
		}
		assignments[at] = shared[a]
	}
	return assignments
}

// choose asks the selector what the bundle gets on a cluster. With no inventory, the configs may describe the cluster.
func (b *bundle) choose(cluster model.Cluster) selection.Choice {
	isUnknown := cluster.Name == "" && cluster.Labels == nil
	if len(b.repo.options.Inventory.Clusters) == 0 && (b.repo.configsHaveCluster || isUnknown) {
		return b.selected.Choose(nil, b.set.gitRepo)
	}
	return b.selected.Choose(&cluster, b.set.gitRepo)
}

// newRecipe works out what follows from the options alone.
func (b *bundle) newRecipe(choice selection.Choice) recipe {
	helm, record := choice.Resolution.Helm, b.repo.newRecord()
	r := recipe{bundle: b, choice: choice, overlays: b.overlaysOf(choice)}
	r.Key, r.skipSchema, r.valuesFromKey = choice.Key, helm.SkipSchemaValidation, fmt.Sprint(helm.ValuesFrom)
	var chartErr, kustomizeErr, valuesErr error
	r.chart, chartErr = b.chooseChart(choice.Resolution, record)
	r.kustomization, kustomizeErr = b.chooseKustomization(choice.Resolution.KustomizeDir, record)
	if r.chart.found() || r.kustomization == "" && len(b.templatesWith(r.overlays)) > 0 {
		r.release = b.releaseName(choice.Resolution)
		r.values, valuesErr = b.valuesTemplate(&r, record)
	}
	r.warnings, r.err = record.Warnings, errors.Join(b.listErr, b.unusable(), chartErr, kustomizeErr, valuesErr)
	return r
}

// fill adds what depends on the cluster itself.
func (r *recipe) fill(choice selection.Choice) {
	r.choice, r.err = choice, errors.Join(r.err, choice.Err)
	if r.values != nil && r.err == nil {
		r.filled, r.err = r.values.Fill(choice.Cluster)
	}
	r.filledKey, r.messagesKey = r.filled.Key, fmt.Sprint(choice.Warnings, r.warnings, r.filled.Warnings, r.err)
}

func (b *bundle) releaseName(resolution fleetapi.Resolution) string {
	return cmp.Or(resolution.Helm.ReleaseName.Value, b.settings().ReleaseName(b.repoName(), b.dir))
}

func releaseNamespace(key selection.Key) string {
	return cmp.Or(key.Namespace, key.DefaultNamespace, "default")
}

func (b *bundle) chooseKustomization(dir fleetapi.Setting, record *filters.Record) (string, error) {
	if b.kustomization != "" {
		return b.kustomization, nil
	}
	inside := fromRoot(dir.Value)
	for i, name := range kustomize.FileNames() {
		if f := b.files[path.Join(inside, name)]; f != nil {
			if i > 0 {
				b.warnOfFleet(record, b.repo.folder.Messagef(f.Path, "this kustomization is built; Fleet knows only "+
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
