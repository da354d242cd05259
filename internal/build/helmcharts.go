package build

import (
	"errors"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
)

// runHelm is `helm template` for an entry of a kustomization's helmCharts.
func (k Kustomize) runHelm(job *Job, entry kustomize.HelmChart) ([]*yaml.RNode, error) {
	loaded, files, dir, err := k.loadChart(job, entry)
	if err != nil {
		return nil, err
	}
	sourceOf := func(name string) finding.Position { return files.Source(path.Join(dir, name)) }
	defaults := loaded.Defaults()
	own, _, err := defaults[len(defaults)-1].Documents(job.Budget.Fresh())
	if err != nil {
		return nil, sourceOf("values.yaml").Locate(finding.ID{}, err)
	}
	given, layers, err := entry.Values(append(own, nil)[0])
	if err != nil {
		return nil, err
	}
	release := Release{
		Source: entry.Source, Name: entry.ReleaseName, Namespace: entry.Namespace,
		Values:   Values{Given: given, Written: given, Layers: layers},
		Template: &Template{KubeVersion: entry.KubeVersion, APIs: entry.ApiVersions},
	}
	if len(entry.ApiVersions) == 0 {
		release.Template.APIs, release.Template.ClusterAPIs = job.APIVersions, k.ClusterAPIs
	}
	output, err := release.Render(job, loaded, sourceOf)
	if err != nil {
		return nil, err
	}
	if !entry.IncludeCRDs {
		output.CRDs = nil
	}
	crds, crdsErr := job.resourcesOf(files, dir, output.CRDs, "")
	items, err := job.resourcesOf(files, dir, output.Templates, RenderedStream)
	chart.SortForInstall(items)
	var ordinary, hooks []*yaml.RNode
	for _, item := range job.withoutUnknownHooks(items) {
		events := chart.HookEvents(item)
		isTest := slices.Contains(events, "test") || slices.Contains(events, "test-success")
		switch {
		case events == nil:
			ordinary = append(ordinary, item)
		case !entry.SkipHooks && (!entry.SkipTests || !isTest):
			hooks = append(hooks, item)
		}
	}
	return slices.Concat(crds, ordinary, hooks), errors.Join(crdsErr, err)
}

// loadChart returns an entry's chart, and the directory among files in which messages place its templates.
func (k Kustomize) loadChart(job *Job, entry kustomize.HelmChart) (_ chart.Chart, files *Files, dir string, _ error) {
	if entry.Folder != nil { // in a remote base
		files = newFiles(entry.Folder)
		loaded, err := ChartLocation{Path: entry.Dir}.read(files, job.Options)
		return loaded, files, entry.Dir, locateLoadFault(entry.Source, err)
	}
	step := Chart{Location: ChartLocation{Remote: entry.Remote}, Release: Release{Source: entry.Source}}
	dir = path.Join(job.inputs.Dir, path.Base(entry.Name))
	if entry.Dir != "" {
		dir = path.Join(k.Top, entry.Dir)
		step.Location.Path = dir
	}
	loaded, err := step.load(job)
	return loaded, job.Files, dir, err
}
