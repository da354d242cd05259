// Package kustomize takes each kustomization that --kustomize names for a bundle, whose deployer is not known.
package kustomize

import (
	"cmp"
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/build"
	kustomizer "github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

const flag = "kustomize"

// Kind describes the source.
func Kind() source.Kind {
	return source.Kind{
		Tool: "kustomize", Flag: flag, Open: open, Detect: detect,
		Usage: "build the directories that match `GLOB`, each for the cluster that its " + source.Capture +
			" segments or else its last one name; !GLOB leaves out",
	}
}

type repository struct {
	clusters []model.Cluster
	bundles  map[string][]*source.Bundle // by cluster
	warnings []finding.Finding
}

func open(repo source.Repository) (source.Source, error) {
	if err := repo.RefuseFleetInput(flag); err != nil {
		return nil, err
	}
	roots, warnings, err := repo.Match(flag)
	r, faults := &repository{bundles: map[string][]*source.Bundle{}, warnings: warnings}, []error{err}
	for _, root := range roots {
		file := repo.Folder.FirstFile(root.Dir, kustomizer.FileNames()...)
		if file == nil {
			r.warnings = append(r.warnings, repo.Folder.Messagef(root.Dir.Path,
				"--kustomize matches this directory, and it has no kustomization.yaml").WithCode(finding.NothingDeployed))
			continue
		}
		cluster, err := repo.ClusterOf(root)
		if faults = append(faults, err); r.bundles[cluster.String()] == nil {
			r.clusters = append(r.clusters, cluster)
		}
		r.bundles[cluster.String()] = append(r.bundles[cluster.String()], bundleOf(repo, root.Dir, file))
	}
	if err := finding.Join(faults...); err != nil {
		return nil, err
	}
	if len(r.clusters) == 0 {
		return nil, finding.Join(finding.Errors(r.warnings),
			repo.Folder.Messagef(".", "there is nothing to render: --kustomize matches no kustomization"))
	}
	slices.SortFunc(r.clusters, func(a, b model.Cluster) int { return cmp.Compare(a.String(), b.String()) })
	return r, nil
}

func bundleOf(repo source.Repository, dir, file *folder.Entry) *source.Bundle {
	at := repo.Folder.Source(dir.Path)
	b := &source.Bundle{
		Bundle: model.Bundle{
			ID: dir.Path, Name: dir.Path, Source: at, Home: at, Deployed: true, Style: model.Kustomize,
			Namespace: cmp.Or(repo.Build.Namespace, "default"),
		},
		Dir: dir.Path,
		Inputs: &build.Inputs{
			Dir: dir.Path, Policy: repo.Policy(),
			Steps: []build.Step{build.Kustomize{View: build.WholeTree{}, Top: ".", File: path.Join(dir.Real, file.Name())}},
		},
	}
	if dir.Real != dir.Path {
		b.RealID = dir.Real
	}
	return b
}

func (r *repository) Clusters() []model.Cluster { return r.clusters }

func (r *repository) Discover(cluster model.Cluster) source.Plan {
	return source.Plan{Bundles: r.bundles[cluster.String()], Warnings: r.warnings}
}
