package nodeoverride

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/variant"
)

// input is the items, indexed once for all the filters that run on them, with what those have added.
type input struct {
	origins    *filters.Record
	index      *backref.Index
	respelled  bool // kustomize has rewritten the numbers in configs
	daemonSets resources
	configMaps resources // local-config ones too
	variants   nameIndex // by the namespace/name of their base
	bases      []*yaml.RNode
	taken      map[filters.ID][]*yaml.RNode
	users      map[string]users // by the extra rules with which they were found
	stores     map[*yaml.RNode]*store
	added      map[*yaml.RNode][]*yaml.RNode // by the item that they follow
	rbac       []*yaml.RNode                 // roles and bindings
	access     *access                       // nil until it is needed
}

// users holds the DaemonSets that use each Secret and ConfigMap. Two are enough to tell that it is shared.
type users map[*yaml.RNode][]filters.ID

func newInput(items []*yaml.RNode, installation backref.Installation, record *filters.Record) *input {
	in := &input{
		origins:    record,
		index:      backref.NewIndexIn(installation, items),
		respelled:  slices.ContainsFunc(items, host.FromKustomizeBuild),
		daemonSets: newResources(installation),
		configMaps: newResources(installation),
		variants:   nameIndex{},
		taken:      make(map[filters.ID][]*yaml.RNode, len(items)),
		users:      map[string]users{},
		stores:     map[*yaml.RNode]*store{},
		added:      map[*yaml.RNode][]*yaml.RNode{},
	}
	for _, item := range items {
		if host.IsConfigMap(item) {
			in.configMaps.add(item, record.Origin(item).Path, "ConfigMap/")
		}
		if host.IsResource(item) {
			id := manifest.IDOf(item)
			in.taken[id] = append(in.taken[id], item)
			in.indexDaemonSet(item)
			if id.Group == rbacGroup {
				in.rbac = append(in.rbac, item)
			}
		}
	}
	return in
}

func isDaemonSet(item *yaml.RNode) bool {
	group, _ := manifest.GroupVersion(item)
	return manifest.Kind(item) == "DaemonSet" && (group == "apps" || group == "extensions") && manifest.Name(item) != ""
}

func (in *input) indexDaemonSet(item *yaml.RNode) {
	if !isDaemonSet(item) {
		return
	}
	file, id := in.origins.Origin(item).Path, variant.IDOf(item)
	in.daemonSets.add(item, file, "")
	if id == "" {
		in.bases = append(in.bases, item)
		return
	}
	for _, name := range host.Names(item) {
		in.variants.add(item, file, qualified(manifest.Namespace(item), strings.TrimSuffix(name, "-"+id)))
	}
}

// follow puts copies right after their original, where later filters find them.
func (in *input) follow(original *yaml.RNode, copies []*yaml.RNode) {
	in.added[original] = append(copies, in.added[original]...)
	for _, copied := range copies {
		in.indexDaemonSet(copied)
	}
}

func (in *input) withAdded(result, items []*yaml.RNode) []*yaml.RNode {
	for _, item := range items {
		result = in.withAdded(append(result, item), in.added[item])
	}
	return result
}

// targets returns what a reference of a DaemonSet means: resources of the input, or else a copy that was added to it.
func (in *input) targets(daemonSet *yaml.RNode, reference backref.Reference) []*yaml.RNode {
	if found := in.index.Resolve(daemonSet, reference); len(found) > 0 {
		return found
	}
	return in.taken[filters.ID{Kind: reference.Kind, Namespace: reference.Namespace, Name: reference.Name}]
}

// usersOf returns one or two of the DaemonSets that use a Secret or a ConfigMap, or none if none does.
func (r *run) usersOf(store *yaml.RNode) []filters.ID {
	rules := fmt.Sprintf("%#v", r.NameReference)
	if r.users[rules] == nil {
		found := users{}
		for _, base := range r.bases {
			id := manifest.IDOf(base)
			for _, reference := range r.storeReferences(base) {
				for _, target := range r.index.Resolve(base, reference) {
					if known := found[target]; len(known) < 2 && !slices.Contains(known, id) {
						found[target] = append(known, id)
					}
				}
			}
		}
		r.users[rules] = found
	}
	return r.users[rules][store]
}
