package fleet

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// impliedBy returns what Fleet puts on a cluster beside a bundle that has these options: the downstreamResources,
// which it copies into the bundle's namespace, and that namespace if it labels it.
func impliedBy(options *yaml.Node, namespace string) (implied []*yaml.RNode) {
	add := func(kind string, metadata map[string]any) {
		object := map[string]any{"apiVersion": "v1", "kind": kind, "metadata": metadata}
		implied = append(implied, yaml.NewRNode(tree.FromValue(object)))
	}
	for _, copied := range tree.Items(options, "downstreamResources") {
		for _, kind := range []string{"ConfigMap", "Secret"} {
			if strings.EqualFold(tree.Text(copied, "kind"), kind) {
				add(kind, map[string]any{"name": tree.Text(copied, "name"), "namespace": namespace})
			}
		}
	}
	if labels := tree.Get(options, "namespaceLabels"); tree.IsMap(labels) {
		add("Namespace", map[string]any{"name": namespace, "labels": tree.Value(labels)})
	}
	return implied
}
