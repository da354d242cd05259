// Package flux follows a Flux repository: from each cluster's bootstrap path, through the Kustomizations and
// HelmReleases that the builds give, to all that the cluster gets.
package flux

import (
	"cmp"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

const flag = "flux"

// Kind describes the source.
func Kind() source.Kind {
	return source.Kind{
		Tool: "Flux", Flag: flag, Open: open, Detect: detect,
		Usage: "follow Flux from the directories that match `GLOB`, each the path of a cluster's bootstrap",
	}
}

type repository struct {
	source.Repository
	policy   filters.Policy
	clusters []model.Cluster
	roots    map[string][]*folder.Entry // by cluster
	warnings []finding.Finding
}

func open(given source.Repository) (source.Source, error) {
	if err := given.RefuseFleetInput(flag); err != nil {
		return nil, err
	}
	matches, warnings, err := given.Match(flag)
	r := &repository{Repository: given, policy: given.Policy(), roots: map[string][]*folder.Entry{}, warnings: warnings}
	faults := []error{err}
	for _, match := range matches {
		cluster, err := given.ClusterOf(match)
		if faults = append(faults, err); r.roots[cluster.String()] == nil {
			r.clusters = append(r.clusters, cluster)
		}
		r.roots[cluster.String()] = append(r.roots[cluster.String()], match.Dir)
	}
	if len(matches) == 0 {
		faults = append(faults, finding.Errors(warnings),
			given.Folder.Messagef(".", "there is nothing to render: --flux matches no directory"))
	}
	slices.SortFunc(r.clusters, func(a, b model.Cluster) int { return cmp.Compare(a.String(), b.String()) })
	return r, finding.Join(faults...)
}

func (r *repository) Clusters() []model.Cluster { return r.clusters }

// Discover starts with the roots alone. Their output names the rest.
func (r *repository) Discover(cluster model.Cluster) source.Plan {
	var roots []root
	for _, dir := range r.roots[cluster.String()] {
		roots = append(roots, r.rootAt(dir))
	}
	revise := func(built []source.Built) source.Plan { return r.newCluster(roots, built).plan() }
	plan := revise(nil)
	plan.Revise = revise
	return plan
}

// root is the directory that a cluster starts from.
type root struct {
	dir *folder.Entry
	// plain is what the directory builds to by itself.
	plain source.Built
	// bootstrap is the Kustomization in there that builds the directory, or nil.
	bootstrap *yaml.RNode
	// artifactDir is the directory of the repository that is pushed as the cluster's OCI artifact.
	artifactDir string
}

// rootAt builds a directory as it is, since the Kustomization that says how Flux builds it lies inside.
func (r *repository) rootAt(dir *folder.Entry) root {
	found := root{dir: dir, plain: source.Built{Bundle: r.unnamedRoot(dir)}}
	output := r.Builder.Build(found.plain.Inputs, build.Surroundings{})
	found.plain.Items, found.plain.Record = output.Items, output.Record
	var kustomizations []object
	for _, item := range output.Items {
		k := object{Object: source.Object{Item: item, ID: manifest.IDOf(item)}}
		if k.is(kustomizeGroup, "Kustomization") && k.get("kubeConfig") == nil {
			kustomizations = append(kustomizations, k)
			found.artifactDir = cmp.Or(found.artifactDir, artifactDirOf(r.Folder, item, dir.Path))
		}
	}
	found.artifactDir = cmp.Or(found.artifactDir, ".")
	for _, k := range slices.Backward(kustomizations) {
		if path.Join(found.artifactDir, pathInSource(k.ownPath())) == dir.Path {
			found.bootstrap = k.Item
		}
	}
	return found
}

// unnamedRoot is the bundle of a root whose Kustomization is made outside the repository. Flux's installers all
// make one that prunes.
func (r *repository) unnamedRoot(dir *folder.Entry) *source.Bundle {
	at := r.Folder.Source(dir.Path)
	return &source.Bundle{
		Bundle: model.Bundle{
			ID: path.Join("bootstrap", dir.Path), Name: "the bootstrap of " + dir.Path, Source: at,
			Home: r.Folder.Source("."), Deployed: true, Style: model.Kustomize,
			Lifecycle: kustomizationLifecycle(pruning()),
		},
		Inputs: &build.Inputs{
			Dir: dir.Path, Policy: r.policy,
			Steps: []build.Step{kustomizeStep{Mounts: []mount{{From: ".", To: "."}}, Path: dir.Path}},
		},
	}
}
