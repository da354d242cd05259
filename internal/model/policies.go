package model

import (
	"slices"
	"sync"
)

// CRDKind is the kind that deployers treat with most care, since deleting one deletes all its resources.
const CRDKind = "CustomResourceDefinition"

// HelmPolicies are those of Helm, for any deployer that installs a release.
// What an update does with a chart's crds/ is the deployer's to add.
func HelmPolicies() []Policy {
	const policy, kept = "helm.sh/resource-policy", "it has helm.sh/resource-policy"
	return append([]Policy{
		// An upgrade wants this very spelling, while an uninstall spares a resource for any value.
		{Effects: Kept, Why: kept + ": keep", With: []Mark{{Key: policy, Values: []string{"keep"}}}},
		{Effects: KeptIfRemoved, Why: kept, With: []Mark{{Key: policy}}},
		{Effects: Kept | Untracked, Why: "it is in a chart's crds/", Role: InCRDsDir},
		{Effects: Kept, Why: "it is a Helm hook", Role: Hook},
		{Effects: NotCreated | NotUpdated, Why: "it is a Helm hook that does not run at an upgrade", Role: Hook,
			Without: []Mark{helmHook("pre-upgrade", "post-upgrade")}},
		{Effects: Transient, Role: Hook,
			Without: []Mark{helmHook("pre-install", "post-install", "pre-upgrade", "post-upgrade")}},
	}, helmHookPolicies()...)
}

func helmHook(events ...string) Mark {
	return Mark{Key: "helm.sh/hook", Values: events, InList: true, AnyCase: true}
}

// helmHookPolicies say when a hook is deleted. Helm never deletes one that is a CRD.
func helmHookPolicies() []Policy {
	deleted := func(when ...string) Mark {
		return Mark{Key: "helm.sh/hook-delete-policy", Values: when, InList: true, AnyCase: true}
	}
	onInstall, onUpgrade := helmHook("pre-install", "post-install"), helmHook("pre-upgrade", "post-upgrade")
	policies := []Policy{
		{Effects: Untracked, Why: "it is a Helm hook", Role: Hook},
		{Effects: Runs, Role: Hook, With: []Mark{onUpgrade}},
		{Effects: Transient, Role: Hook, ExceptKind: CRDKind, With: []Mark{deleted("hook-succeeded")}},
	}
	for _, hook := range []Policy{
		{Effects: RecreatedOnInstall, Why: "it is a Helm hook that runs at an install", With: []Mark{onInstall}},
		{Effects: RecreatedOnUpdate, Why: "it is a Helm hook that runs at each upgrade", With: []Mark{onUpgrade}},
	} {
		hook.Role, hook.ExceptKind = Hook, CRDKind
		byDefault, onRequest := hook, hook
		byDefault.Without = []Mark{deleted()}
		onRequest.With = append(slices.Clip(hook.With), deleted("before-hook-creation", "hook-succeeded"))
		policies = append(policies, byDefault, onRequest)
	}
	return policies
}

// FluxRecreation has the mark by which a resource asks Flux to make it anew.
func FluxRecreation() []Policy {
	const force = "kustomize.toolkit.fluxcd.io/force"
	return []Policy{{Effects: RecreatedIfRefused, Why: "it has " + force + ": enabled",
		With: []Mark{{Key: force, Values: []string{"enabled"}, AnyCase: true, OrLabel: true}}}}
}

// ArgoSyncOption is one of the sync options that a resource gives Argo CD, such as Prune=false.
func ArgoSyncOption(option string) Mark {
	return Mark{Key: "argocd.argoproj.io/sync-options", Values: []string{option}, InList: true}
}

// ArgoRecreation has the marks by which a resource asks Argo CD to replace it or make it anew.
func ArgoRecreation() []Policy {
	const isHook = "it is an Argo CD hook"
	force, replace := ArgoSyncOption("Force=true"), ArgoSyncOption("Replace=true")
	hook := Mark{Key: "argocd.argoproj.io/hook", Values: []string{"PreSync", "Sync", "PostSync"}, InList: true}
	deleted := func(when ...string) Mark {
		return Mark{Key: "argocd.argoproj.io/hook-delete-policy", Values: when, InList: true}
	}
	return []Policy{
		{Effects: Recreated, Why: "it has the sync options Force and Replace", With: []Mark{force, replace}},
		{Effects: RecreatedIfRefused, Why: "it has the sync option Force", With: []Mark{force}},
		{Effects: Replaced, Why: "it has the sync option Replace", With: []Mark{replace}},
		{Effects: Runs, With: []Mark{hook}},
		{Effects: Transient, With: []Mark{hook, deleted("HookSucceeded")}},
		{Effects: Recreated, Why: isHook, With: []Mark{hook}, Without: []Mark{deleted()}},
		{Effects: Recreated, Why: isHook, With: []Mark{hook, deleted("BeforeHookCreation", "HookSucceeded")}},
	}
}

// policiesOfAnyDeployer hold where the deployer is not known. Nothing is promised to stay, and a resource that
// asks some deployer to make it anew is taken at its word.
var policiesOfAnyDeployer = sync.OnceValue(func() []Policy {
	return slices.Concat(helmHookPolicies(), FluxRecreation(), ArgoRecreation(), []Policy{
		{Effects: Untracked, Why: "it is in a chart's crds/", Role: InCRDsDir},
		{Effects: RecreatedIfRefused, Why: "it is a Helm hook", Role: Hook},
	})
})
