// Package fleet finds the bundles of a Fleet repository.
package fleet

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// LifecycleOf says what Fleet does under a bundle's options. It installs every bundle as a Helm release.
func LifecycleOf(options *yaml.Node, namespace, release string) model.Lifecycle {
	isSet := func(keys ...string) bool { return tree.Value(tree.Get(options, keys...)) == true }
	return model.Lifecycle{
		Deployer: "Fleet", Release: namespace + "/" + release,
		ServerSide:     !isSet("helm", "takeOwnership") && !isSet("helm", "force"),
		KeepsResources: isSet("keepResources"), DeletesCRDs: isSet("deleteCRDResources"),
		Adopts: isSet("helm", "takeOwnership"), Paused: isSet("paused"),
	}
}
