package rules

import (
	"cmp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/sys/memo"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Inspection is what all rules know of one cluster. They read it side by side, and change nothing in it.
type Inspection struct {
	*Checker
	Cluster model.Cluster
	// Result has the cluster's bundles. What a host gives the function is one bundle with no known deployer.
	Result *render.Result
	// Deployed are the resources of all bundles, and Objects those and the ones that exist already.
	Deployed, Objects []*Resource
	// Unrendered has the namespace of each bundle that has failed. What such a bundle may hold is not missing.
	Unrendered []string
	// Before is the cluster before a change, if the same bundles fail there. What it had is in none of those.
	Before  *Inspection
	Server  validate.Server
	History history.History

	shownBundles []*render.Bundle
	scopes       kinds.Scopes
	served       servedAPIs
	byKind       func() map[finding.ID][]*Resource
	byItem       func() map[*yaml.RNode]*Resource
	targets      func() *targets
	pods         func() *labelled
	namespaces   func() namespaces
	operated     func() map[finding.ID]bool
	unfollowed   func() []string
	hideSecrets  func() func(finding.Finding) finding.Finding
	outcomes     memo.Table[string, Outcome] // by a rule's code

	admission    func() validate.Admission
	holdsUnknown func() map[finding.ID]*Resource
}

// Resource is an object of the cluster.
type Resource struct {
	Item *yaml.RNode
	// ID is as the resource spells it. Namespace is where it goes: "" if it is cluster-scoped, or may go anywhere.
	ID        finding.ID
	Namespace string
	// Bundle is nil for an object that exists already.
	Bundle *render.Bundle
	// isImplied is set for one that is only taken to exist, since a deployer makes or reads it.
	isImplied bool
}

// Is reports whether r is of a group and one of kinds.
func (r *Resource) Is(group string, kinds ...string) bool {
	return r.ID.Group == group && slices.Contains(kinds, r.ID.Kind)
}

// Get returns the value at keys, or nil.
func (r *Resource) Get(keys ...string) *yaml.Node { return tree.Get(r.Item.YNode(), keys...) }

// Inspect prepares the rules' view of what a cluster gets.
func (c *Checker) Inspect(result *render.Result, cluster model.Cluster) *Inspection {
	in := &Inspection{
		Checker: c, Cluster: cluster, Result: result, History: history.Of(result.Record), served: c.servedBy(cluster),
	}
	var localCRDs []*yaml.RNode // given for their schemas, and not deployed
	for i := range result.Bundles {
		b := &result.Bundles[i]
		if b.Err != nil && b.UsesHelm() {
			in.Unrendered = append(in.Unrendered, b.Namespace)
		} else if b.Err != nil {
			in.Unrendered = append(in.Unrendered, "")
		}
		if !b.Hidden {
			in.shownBundles = append(in.shownBundles, b)
		}
		for _, item := range b.Items {
			if host.IsResource(item) && !host.IsConfig(item) && !host.IsCarrier(item) {
				in.Deployed = append(in.Deployed, &Resource{Item: item, ID: manifest.IDOf(item), Bundle: b})
			} else if manifest.IsCRD(item) {
				localCRDs = append(localCRDs, item)
			}
		}
	}
	in.Objects = slices.Clip(in.Deployed)
	for _, item := range c.Options.Existing {
		in.Objects = append(in.Objects, &Resource{Item: item, ID: manifest.IDOf(item)})
	}
	in.addImplied()
	items := slices.Concat(localCRDs, c.Options.Existing, itemsOf(in.Deployed)) // a bundle's CRD beats one that exists
	in.Server, in.scopes = c.validator.With(items).At(in.served.release), kinds.ScopesOf(items)
	for _, r := range in.Objects {
		if !in.scopes.ClusterScoped(r.ID.Group, r.ID.Kind) {
			r.Namespace = cmp.Or(r.ID.Namespace, c.Options.Namespace)
		}
	}
	in.unfollowed = sync.OnceValue(in.unfollowedReleases)
	in.byKind, in.byItem = sync.OnceValue(in.indexKinds), sync.OnceValue(in.indexItems)
	in.targets, in.pods = sync.OnceValue(in.indexTargets), sync.OnceValue(in.indexPods)
	in.namespaces, in.operated = sync.OnceValue(in.indexNamespaces), sync.OnceValue(in.indexOperated)
	in.hideSecrets = sync.OnceValue(func() func(finding.Finding) finding.Finding {
		return secret.Of(result.Record.Secrets(itemsOf(in.Deployed))...).HideInFinding
	})
	in.admission, in.holdsUnknown = sync.OnceValue(in.newAdmission), sync.OnceValue(in.indexUnknown)
	return in
}

// addImplied adds what the deployers put on the cluster beside their bundles, unless a manifest defines that.
func (in *Inspection) addImplied() {
	var defined map[finding.ID]bool
	for _, b := range in.Result.Bundles {
		for _, item := range b.Implied {
			if defined == nil {
				defined = map[finding.ID]bool{}
				for _, r := range in.Objects {
					defined[r.ID] = true
				}
			}
			if id := manifest.IDOf(item); b.Deployed && !defined[id] {
				in.Objects, defined[id] = append(in.Objects, &Resource{Item: item, ID: id, isImplied: true}), true
			}
		}
	}
}

func (in *Inspection) indexKinds() map[finding.ID][]*Resource {
	byKind := map[finding.ID][]*Resource{}
	for _, r := range in.Objects {
		kind := finding.ID{Group: r.ID.Group, Kind: r.ID.Kind}
		byKind[kind] = append(byKind[kind], r)
	}
	return byKind
}

func (in *Inspection) indexItems() map[*yaml.RNode]*Resource {
	byItem := make(map[*yaml.RNode]*Resource, len(in.Objects))
	for _, r := range in.Objects {
		byItem[r.Item] = r
	}
	return byItem
}

// OfKind returns the Objects of a kind.
func (in *Inspection) OfKind(group, kind string) []*Resource {
	return in.byKind()[finding.ID{Group: group, Kind: kind}]
}

// Shown returns the resources of the bundles that the user has asked for.
func (in *Inspection) Shown() []*Resource {
	return slices.DeleteFunc(slices.Clone(in.Deployed), func(r *Resource) bool { return r.Bundle.Hidden })
}

// MayBeUnrendered reports whether a bundle that has failed, or a release that is no bundle, may hold something in
// a namespace. A Helm release is taken to keep to its namespace. Any other bundle may write to any.
func (in *Inspection) MayBeUnrendered(namespace string) bool {
	mayReach := func(own string) bool { return own == "" || own == "default" || namespace == "" || own == namespace }
	return slices.ContainsFunc(in.Unrendered, mayReach) || slices.ContainsFunc(in.unfollowed(), mayReach)
}

// JudgesAlike reports whether a Local rule finds the same in r as in a resource of another Inspection.
func (in *Inspection) JudgesAlike(r *Resource, other *Inspection, was *Resource) bool {
	return r.Bundle.Lifecycle.ServerSide == was.Bundle.Lifecycle.ServerSide &&
		r.Bundle.Lifecycle.Deployer == was.Bundle.Lifecycle.Deployer &&
		in.served.release == other.served.release && slices.Equal(in.served.extra, other.served.extra) &&
		(r.Item == was.Item || tree.Equal(r.Item.YNode(), was.Item.YNode())) &&
		in.Server.Schema(r.Item) == other.Server.Schema(was.Item)
}

func itemsOf(resources []*Resource) []*yaml.RNode {
	items := make([]*yaml.RNode, len(resources))
	for i, r := range resources {
		items[i] = r.Item
	}
	return items
}
