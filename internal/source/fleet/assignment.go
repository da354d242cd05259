package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/scope"
)

// assignment is what a bundle comes to on some clusters.
type assignment struct {
	*bundle
	choice selection.Choice
	// recipe is nil if the bundle is not built.
	recipe *recipe
	// values are those of fleet.yaml and its files.
	values    build.Values
	described *source.Bundle
	doubts    []finding.Finding
}

// optionsKey is the same for the clusters on which a bundle has the same options.
type optionsKey struct {
	selection.Key
	customizations string
}

// assignmentKey adds what depends on the cluster itself.
type assignmentKey struct {
	optionsKey
	values, messages string
	sharesDir        bool
}

// assign returns one value for all the clusters that get the same, so that they are rendered once.
// SharesDir says that the cluster gets the directory from another GitRepo too.
func (b *bundle) assign(cluster model.Cluster, sharesDir bool) *assignment {
	a, key := &assignment{bundle: b}, assignmentKey{sharesDir: sharesDir}
	var filled values.Filled
	var fillErr error
	if b.settingsErr == nil {
		a.choice = b.choose(cluster)
		key.optionsKey = optionsKey{a.choice.Key, fmt.Sprint(a.choice.Resolution.Applied)}
	}
	if a.choice.Key.Deploy {
		a.recipe = b.recipes.Get(key.optionsKey, func() *recipe { return b.newRecipe(a.choice) })
		if a.recipe.values != nil && a.recipe.err == nil {
			filled, fillErr = a.recipe.values.Fill(a.choice.Cluster)
		}
	}
	key.values, key.messages = filled.Key, fmt.Sprint(a.choice.Warnings, filled.Warnings, fillErr)
	return b.assignments.Get(key, func() *assignment {
		if a.recipe != nil {
			a.values = a.recipe.valuesOf(filled, fillErr)
			a.doubts = append(a.recipe.valuesWithoutChart(), a.recipe.unreachedFiles()...)
		}
		a.describe(sharesDir)
		return a
	})
}

func (a *assignment) describe(sharesDir bool) {
	id := a.baseID()
	if sharesDir {
		id = withSuffix(id, a.set.gitRepo.String())
	}
	described := &source.Bundle{
		Bundle: model.Bundle{ID: id, Name: a.name, Source: a.selected.Source, Home: a.repo.Folder.Source(a.dir)},
		Dir:    a.dir, Warnings: slices.Concat(a.warnings, a.selected.Warnings, a.choice.Warnings),
		Configs: a.configs(), ConfigFaults: a.configFaults,
	}
	a.described = described
	if a.root.Real != a.dir {
		described.RealID = a.root.Real + strings.TrimPrefix(id, a.dir)
	}
	if a.settingsErr != nil {
		described.Inputs = a.newInputs()
		described.Inputs.Faults = finding.Split(a.settingsErr)
		return
	}
	resolution := a.choice.Resolution
	described.Deployed, described.Namespace = resolution.Deploy, releaseNamespace(a.choice.Key)
	described.Options, described.Explain = resolution.Effective(), a.explain
	if a.isForFleet() {
		described.Implied = impliedBy(described.Options, described.Namespace)
		described.Lifecycle = LifecycleOf(described.Options, described.Namespace, a.releaseName(resolution))
	}
	if a.recipe != nil {
		described.Style, described.Stored = a.recipe.style(), a.storedFiles()
		described.Inputs = a.inputs(nil)
	}
}

func (b *bundle) configs() (configs []source.Config) {
	for _, f := range b.ordered {
		for _, item := range f.baseConfigs() {
			reach := scope.Of(f.Path)
			if host.HasGlobalScope(item) {
				reach = reach.Global()
			}
			configs = append(configs, source.Config{Source: b.repo.Folder.Source(f.Path), Scope: reach})
		}
	}
	return configs
}

func (a *assignment) releaseSource() finding.Position {
	return cmp.Or(a.recipe.Chart.source, a.repo.Folder.Source(a.dir+"/"+templatesDir))
}
