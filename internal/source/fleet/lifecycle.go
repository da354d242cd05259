// Package fleet finds the bundles of a Fleet repository.
package fleet

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// LifecycleOf says what Fleet does under a bundle's options. It installs every bundle as a Helm release.
func LifecycleOf(options *yaml.Node, namespace, release string) model.Lifecycle {
	isSet := func(keys ...string) bool { return tree.IsTrue(options, keys...) }
	lifecycle := model.Lifecycle{
		Deployer: "Fleet", Release: namespace + "/" + release, ServerSide: true, Paused: isSet("paused"),
		Adoption: model.AdoptsOnUpdate, AdoptOption: "helm.takeOwnership",
		InertOptions: []string{
			"labels", "paused", "dependsOn", "rolloutStrategy", "imageScans", "diff", "correctDrift", "gitRepo",
		},
		OriginOptions: []string{"gitRepo.repo", "gitRepo.branch", "gitRepo.revision"},
	}
	add := func(policies ...model.Policy) { lifecycle.Policies = append(lifecycle.Policies, policies...) }
	if isSet("keepResources") {
		add(model.Policy{Effects: model.KeptIfRemoved, Why: "its bundle has keepResources"})
	}
	add(model.HelmPolicies()...)
	add(model.Policy{Effects: model.NotCreated | model.NotUpdated, Role: model.InCRDsDir,
		Why: "Helm applies a chart's crds/ only when it first installs the release"})
	if !isSet("deleteCRDResources") {
		add(model.Policy{Effects: model.Kept, Kind: model.CRDKind, Why: "Fleet keeps a CRD without deleteCRDResources"})
	}
	if isSet("helm", "takeOwnership") {
		lifecycle.Adoption, lifecycle.ServerSide = model.AdoptsAlways, false
	}
	for _, section := range []string{"helm", "correctDrift"} {
		if isSet(section, "force") {
			add(model.Policy{Effects: model.Replaced, Why: "its bundle has " + section + ".force"})
			lifecycle.ServerSide = false
		}
	}
	return lifecycle
}
