package argocd

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source/argocd/appset"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const hookAnnotation = "argocd.argoproj.io/hook"

// lifecycle says what Argo CD does with the Application's resources.
func (a *application) lifecycle() model.Lifecycle {
	return model.Lifecycle{
		Deployer: "Argo CD", NamesHooks: true, ServerSide: a.SyncPolicy.has("ServerSideApply=true"),
		Paused:        tree.Text(a.document, "metadata", "annotations", "argocd.argoproj.io/skip-reconcile") == "true",
		Policies:      slices.Concat(a.keeping(), a.replacing(), model.ArgoRecreation(), hookPolicies()),
		InertOptions:  []string{"project", "finalizers", "syncPolicy"},
		OriginOptions: []string{"revisions"},
	}
}

// options has the settings that diff reports. Those that only shape the resources show in the resources.
func (a *application) options() *yaml.Node {
	options := tree.Map()
	tree.Set(options, "project", tree.String(a.Project))
	if finalizers := tree.Get(a.document, "metadata", "finalizers"); finalizers != nil {
		tree.Set(options, "finalizers", finalizers)
	}
	if policy := tree.Get(a.document, "spec", "syncPolicy"); policy != nil {
		tree.Set(options, "syncPolicy", policy)
	}
	sources, _ := a.sources()
	revisions := tree.List()
	for _, s := range sources {
		if s.Chart == "" {
			revisions.Content = append(revisions.Content, tree.String(cmp.Or(s.TargetRevision, "HEAD")))
		}
	}
	tree.Set(options, "revisions", revisions)
	return options
}

// keeping says which resources stay when they are dropped, and when the Application goes.
func (a *application) keeping() (policies []model.Policy) {
	add := func(effects model.Effect, why string, with ...model.Mark) {
		policies = append(policies, model.Policy{Effects: effects, Why: why, With: with})
	}
	automated := a.SyncPolicy.Automated
	if automated == nil || !automated.Prune || automated.Enabled != nil && !*automated.Enabled {
		add(model.KeptIfDropped, "its Application does not prune by itself")
	}
	switch cascades := a.hasFinalizer(); {
	case a.set != nil && !cascades:
		add(model.KeptIfRemoved, "its ApplicationSet has preserveResourcesOnDeletion, or finalizers of its own")
	case !cascades:
		add(model.KeptIfRemoved, "its Application lacks the finalizer "+appset.Finalizer)
	}
	for _, option := range []struct {
		name   string
		effect model.Effect
	}{{"Prune", model.KeptIfDropped}, {"Delete", model.KeptIfRemoved}} {
		add(option.effect, "it has the sync option "+option.name+"=false", model.ArgoSyncOption(option.name+"=false"))
		if a.SyncPolicy.has(option.name + "=false") { // a resource's own option beats the Application's
			policies = append(policies, model.Policy{
				Effects: option.effect, Why: "its Application has the sync option " + option.name + "=false",
				Without: []model.Mark{
					model.ArgoSyncOption(option.name + "=true"), model.ArgoSyncOption(option.name + "=confirm"),
				},
			})
		}
	}
	add(model.KeptIfRemoved, "it has helm.sh/resource-policy: keep",
		model.Mark{Key: "helm.sh/resource-policy", Values: []string{"keep"}, InList: true})
	return append(policies,
		model.Policy{Effects: model.KeptIfRemoved, Kind: model.CRDKind,
			Why: "Argo CD spares a CRD when its Application goes"})
}

// hasFinalizer reports whether Argo CD gets to act before an Application or a set is deleted.
func (o object) hasFinalizer() bool {
	return slices.ContainsFunc(tree.Items(o.document, "metadata", "finalizers"), func(n *yaml.Node) bool {
		order, found := strings.CutPrefix(n.Value, appset.Finalizer)
		return found && slices.Contains([]string{"", "/foreground", "/background"}, order)
	})
}

// replacing has the Application's sync options that change how resources are sent.
func (a *application) replacing() []model.Policy {
	policies := []model.Policy{
		{Effects: model.AppliedServerSide, With: []model.Mark{model.ArgoSyncOption("ServerSideApply=true")}},
	}
	if a.SyncPolicy.has("Replace=true") {
		const why = "its Application has the sync option Replace"
		force := []model.Mark{model.ArgoSyncOption("Force=true")}
		policies = append(policies,
			model.Policy{Effects: model.Recreated, Why: why + ", and it has Force", With: force},
			model.Policy{Effects: model.Replaced, Why: why})
	}
	return policies
}

// hookPolicies has what model.ArgoRecreation lacks: that no hook is pruned, and how Helm's hooks are run.
func hookPolicies() []model.Policy {
	const why = "it is a Helm hook, which Argo CD runs at each sync"
	listed := func(key string, values ...string) model.Mark {
		return model.Mark{Key: key, Values: values, InList: true}
	}
	own, runsAsOwn := listed(hookAnnotation), listed(hookAnnotation, "PreSync", "Sync", "PostSync")
	runs := listed("helm.sh/hook", "pre-install", "pre-upgrade", "post-install", "post-upgrade")
	deleted := func(when ...string) model.Mark { return listed("helm.sh/hook-delete-policy", when...) }
	helm, crdInstall := listed("helm.sh/hook"), listed("helm.sh/hook", "crd-install")
	const neverSynced = model.NotCreated | model.NotUpdated | model.Transient
	return []model.Policy{
		{Effects: model.KeptIfDropped, Why: "it is a hook", With: []model.Mark{own}},
		{Effects: model.KeptIfDropped, Why: "it is a hook", With: []model.Mark{helm},
			Without: []model.Mark{crdInstall}},
		{Effects: neverSynced, Why: "it is a hook that no sync runs", With: []model.Mark{own},
			Without: []model.Mark{runsAsOwn}},
		{Effects: neverSynced, Why: "it is a hook that no sync runs", With: []model.Mark{helm},
			Without: []model.Mark{own, runs, crdInstall}},
		{Effects: model.Runs, With: []model.Mark{runs}, Without: []model.Mark{own}},
		{Effects: model.Transient, With: []model.Mark{runs, deleted("hook-succeeded")}},
		{Effects: model.Recreated, Why: why, With: []model.Mark{runs}, Without: []model.Mark{own, deleted()}},
		{Effects: model.Recreated, Why: why, With: []model.Mark{runs,
			deleted("before-hook-creation", "hook-succeeded")}},
	}
}

// implied returns the Namespace that CreateNamespace=true makes.
func (a *application) implied() []*yaml.RNode {
	if !a.SyncPolicy.has("CreateNamespace=true") || a.Destination.Namespace == "" {
		return nil
	}
	metadata := map[string]any{"name": a.Destination.Namespace}
	for key, value := range tree.Pairs(a.SyncPolicy.ManagedNamespaceMetadata) {
		metadata[key.Value] = tree.Value(value)
	}
	namespace := map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
	return []*yaml.RNode{yaml.NewRNode(tree.FromValue(namespace))}
}
