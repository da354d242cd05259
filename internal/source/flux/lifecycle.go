package flux

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
)

const deployer = "Flux"

// pruning returns a Kustomization that only sets prune.
func pruning() object {
	return object{Object: source.Object{Item: yaml.MustParse("spec: {prune: true}")}}
}

func kustomizationLifecycle(k object) model.Lifecycle {
	lifecycle := model.Lifecycle{Deployer: deployer, ServerSide: true, Paused: k.isSet("suspend")}
	add := func(when bool, effects model.Effect, why string) {
		if when {
			lifecycle.Policies = append(lifecycle.Policies, model.Policy{Effects: effects, Why: why})
		}
	}
	deletion := cmp.Or(k.text("deletionPolicy"), "MirrorPrune")
	add(!k.isSet("prune"), model.KeptIfDropped, "its Kustomization does not prune")
	add(!k.isSet("prune") && deletion == "MirrorPrune", model.KeptIfRemoved, "its Kustomization does not prune")
	add(deletion == "Orphan", model.KeptIfRemoved, "its Kustomization has deletionPolicy: Orphan")
	add(k.isSet("suspend"), model.KeptIfRemoved, "its Kustomization is suspended")
	add(k.isSet("force"), model.RecreatedIfRefused, "its Kustomization has force")
	lifecycle.Policies = slices.Concat(lifecycle.Policies, model.FluxRecreation(), []model.Policy{
		marked("prune", "disabled", model.Kept),
		marked("reconcile", "disabled", model.Kept|model.NotCreated|model.NotUpdated),
		marked("ssa", "Ignore", model.Kept|model.NotCreated|model.NotUpdated),
		marked("ssa", "IfNotPresent", model.NotUpdated),
	})
	return lifecycle
}

func marked(name, value string, effects model.Effect) model.Policy {
	key := kustomizeGroup + "/" + name
	return model.Policy{
		Effects: effects, Why: "it has " + key + ": " + value,
		With: []model.Mark{{Key: key, Values: []string{value}, AnyCase: true, OrLabel: true}},
	}
}

func (c *cluster) releaseLifecycle(r object, release string) model.Lifecycle {
	lifecycle := model.Lifecycle{
		Deployer: deployer, Release: release, Paused: r.isSet("suspend"), ServerSide: !c.controllers.helm3,
		Identity: "its history in " + cmp.Or(r.text("storageNamespace"), r.ID.Namespace),
		PerChart: r.text("upgrade", "chartNameChangeStrategy") != "InPlaceUpdate",
	}
	if r.get("install", "serverSideApply") != nil {
		lifecycle.ServerSide = r.isSet("install", "serverSideApply")
	}
	if r.isSet("install", "disableTakeOwnership") {
		lifecycle.Adoption, lifecycle.AdoptOption = model.AdoptsOnUpdate, "install.disableTakeOwnership: false"
		if r.isSet("upgrade", "disableTakeOwnership") {
			lifecycle.Adoption = model.AdoptsNever
		}
	}
	add := func(when bool, policy model.Policy) {
		if when {
			lifecycle.Policies = append(lifecycle.Policies, policy)
		}
	}
	crds := r.text("upgrade", "crds")
	const unchanged = "an upgrade leaves a chart's crds/ as it is, without upgrade.crds: CreateReplace"
	add(r.isSet("suspend"), model.Policy{Effects: model.KeptIfRemoved, Why: "its HelmRelease is suspended"})
	add(crds != "CreateReplace", model.Policy{Effects: model.NotUpdated, Role: model.InCRDsDir, Why: unchanged})
	add(crds == "Skip", model.Policy{Effects: model.NotCreated, Role: model.InCRDsDir, Why: unchanged})
	add(r.isSet("upgrade", "force") && !lifecycle.ServerSide,
		model.Policy{Effects: model.Replaced, Why: "its HelmRelease has upgrade.force"})
	lifecycle.Policies = append(lifecycle.Policies, model.HelmPolicies()...)
	return lifecycle
}

// keepWithParent covers an object that stays on the cluster when the repository drops it. It then keeps all it made.
func (n *node) keepWithParent() {
	parent := n.parent.Lifecycle
	_, outlivesUpdate := parent.Does(model.KeptIfDropped, n.object.Item, model.Ordinary)
	why, outlivesRemoval := parent.Does(model.KeptIfRemoved, n.object.Item, model.Ordinary)
	if outlivesUpdate && outlivesRemoval {
		n.Lifecycle.Policies = slices.Insert(slices.Clone(n.Lifecycle.Policies), 0, model.Policy{
			Effects: model.KeptIfRemoved, Why: n.Name + " itself stays, as " + why,
		})
	}
}
