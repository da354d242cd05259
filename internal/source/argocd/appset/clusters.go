package appset

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The cluster that Argo CD runs in, which needs no Secret.
const (
	InClusterName   = "in-cluster"
	InClusterServer = "https://kubernetes.default.svc"
)

// Cluster is what a cluster's Secret tells, less its credentials.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string
}

func (e *expansion) clusterRows(g generator) ([]row, error) {
	var clusters struct {
		Selector metav1.LabelSelector `json:"selector"`
		FlatList bool                 `json:"flatList"`
		Values   *yaml.Node           `json:"values"`
		Template *yaml.Node           `json:"template"`
	}
	if err := e.decode(g.body, g.path, &clusters); err != nil {
		return nil, err
	}
	selector, err := metav1.LabelSelectorAsSelector(&clusters.Selector)
	if err != nil {
		return nil, tree.Errorf(tree.Get(g.body, "selector"), g.path.Key("selector"), "%v", err)
	}
	e.lacksClusters = len(e.world.Clusters) == 0
	var rows []row
	for _, c := range e.world.Clusters {
		if selector.Matches(labels.Set(c.Labels)) {
			rows = append(rows, e.clusterRow(c))
		}
	}
	isLocal := func(c Cluster) bool { return c.Server == InClusterServer }
	if selector.Empty() && !slices.ContainsFunc(e.world.Clusters, isLocal) {
		rows = append(rows, e.clusterRow(Cluster{Name: InClusterName, Server: InClusterServer}))
	}
	for _, r := range rows {
		if err := e.addValues(r, clusters.Values, g.path); err != nil {
			return nil, err
		}
	}
	if clusters.FlatList {
		return []row{{"clusters": rows}}, nil
	}
	return rows, nil
}

func (e *expansion) clusterRow(c Cluster) row {
	r := row{"name": c.Name, "nameNormalized": normalize(c.Name), "server": c.Server, "project": c.Project}
	for key, texts := range map[string]map[string]string{"labels": c.Labels, "annotations": c.Annotations} {
		if len(texts) == 0 {
			continue
		}
		if !e.GoTemplate {
			e.put(r, "metadata."+key, texts)
		} else if metadata, ok := r["metadata"].(row); ok {
			metadata[key] = texts
		} else {
			r["metadata"] = row{key: texts}
		}
	}
	return r
}
