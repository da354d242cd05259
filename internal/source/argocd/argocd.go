// Package argocd follows Argo CD's Applications and ApplicationSets from the roots that --argocd names.
// Each Application is a bundle, for the cluster of its destination.
package argocd

import (
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
)

const flag = "argocd"

// Kind describes the source.
func Kind() source.Kind {
	return source.Kind{
		Tool: "Argo CD", Flag: flag, Open: open, Detect: detect,
		Usage: "follow Argo CD's Applications and ApplicationSets from the file, directory or kustomization at `PATH`",
	}
}

// estate is what each cluster gets. One cluster's output may name another's bundles, so all is found at the start.
type estate struct {
	clusters []model.Cluster
	plans    map[string]*source.Plan
}

func open(repo source.Repository) (source.Source, error) {
	if err := repo.RefuseFleetInput(flag); err != nil {
		return nil, err
	}
	return newReader(repo).discover()
}

func (e *estate) Clusters() []model.Cluster { return e.clusters }

func (e *estate) Discover(cluster model.Cluster) source.Plan {
	if plan := e.plans[cluster.Name]; plan != nil {
		return *plan
	}
	return source.Plan{}
}
