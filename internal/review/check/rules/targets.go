package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// targets is all that a reference may name in one cluster: its objects, and what their controllers make.
type targets struct {
	index  *backref.Index
	scopes kinds.Scopes
	// namespace is that of the objects which state none, if it is known.
	namespace string
	// No key has a group. Those of byName have no namespace either, and those of names no name.
	byID, byName map[filters.ID][]*yaml.RNode
	names        map[filters.ID][]string
	needsOf      map[*yaml.RNode][]backref.Need
	kinds        map[string]bool
	// hasEncryptedName is set if SOPS has encrypted some object whole.
	hasEncryptedName bool
	// makerOf has the resource for which a controller makes an object.
	makerOf map[*yaml.RNode]*Resource
	// keys has those of the objects that are not as they are written. It holds nil for one that may have any key.
	keys map[*yaml.RNode]map[string]bool
	// indexed has the finding.Names of each store's keys, and of each entry of names, that has been asked for.
	indexed sync.Map

	scripted  func() scripted
	outsiders func() outsiders
	// isNamed has the kind and the name that each reference asks for.
	isNamed func() map[filters.ID]bool
}

func (in *Inspection) indexTargets() *targets {
	var finder backref.Finder
	objects := itemsOf(in.Objects)
	needs := make([][]backref.Need, len(objects))
	parallel.Each(len(objects), func(i int) { needs[i] = finder.Needs(objects[i]) })
	t := &targets{
		index: backref.NewIndex(objects), scopes: in.scopes, namespace: in.Options.Namespace,
		needsOf: map[*yaml.RNode][]backref.Need{},
		byID:    map[filters.ID][]*yaml.RNode{}, byName: map[filters.ID][]*yaml.RNode{},
		names: map[filters.ID][]string{}, kinds: map[string]bool{},
		keys:      map[*yaml.RNode]map[string]bool{},
		makerOf:   map[*yaml.RNode]*Resource{},
		outsiders: sync.OnceValue(in.findOutsiders),
		scripted:  sync.OnceValue(func() scripted { return scriptedAmong(objects) }),
	}
	t.isNamed = sync.OnceValue(t.indexNamed)
	for i, r := range in.Objects {
		object, id := r.Item, r.ID
		id.Namespace = r.Namespace
		t.add(id, object)
		t.hasEncryptedName = t.hasEncryptedName || unknown.IsCiphertext(id.Name)
		if len(needs[i]) > 0 {
			t.needsOf[object] = needs[i]
		}
		// Nobody commits a Secret's values to say that it exists.
		if manifest.IsStore(id) && (isFilledLater(object) || r.Bundle == nil && len(writtenKeys(object)) == 0) {
			t.keys[object] = nil
		}
		for _, p := range productsOf(r, needs[i]) {
			standIn := yaml.NewRNode(tree.FromValue(map[string]any{
				"kind": p.id.Kind, "metadata": map[string]any{"name": p.id.Name, "namespace": p.id.Namespace},
			}))
			t.keys[standIn], t.makerOf[standIn] = p.keys, r
			t.add(p.id, standIn)
		}
	}
	return t
}

func (t *targets) add(id filters.ID, object *yaml.RNode) {
	name, place := filters.ID{Kind: id.Kind, Name: id.Name}, filters.ID{Kind: id.Kind, Namespace: id.Namespace}
	t.byName[name] = append(t.byName[name], object)
	if !strings.HasSuffix(id.Name, "#") {
		for _, at := range slices.Compact([]filters.ID{place, {Kind: id.Kind}}) {
			t.names[at] = append(t.names[at], id.Name)
		}
	}
	id.Group = ""
	t.byID[id] = append(t.byID[id], object)
	t.kinds[id.Kind] = true
}

func (t *targets) indexNamed() map[filters.ID]bool {
	named := map[filters.ID]bool{}
	for _, needs := range t.needsOf {
		for _, need := range needs {
			named[filters.ID{Kind: need.Kind, Name: need.Name}] = true
		}
	}
	return named
}

// wantedBy returns the target of a need, and whether the referrer cannot do without that.
func (t *targets) wantedBy(need backref.Need) (wanted filters.ID, required bool) {
	wanted = filters.ID{Kind: need.Kind, Namespace: cmp.Or(need.Namespace, t.namespace), Name: need.Name}
	if need.AnyNamespace || t.scopes.ClusterScoped(need.Group, need.Kind) {
		wanted.Namespace = ""
	}
	// A name that is filled in later could be any.
	return wanted, !need.Optional && need.Kind != "" && !strings.ContainsAny(need.Name, "${*")
}

// namesAt returns the names of the objects that have the kind and the namespace of id.
func (t *targets) namesAt(id filters.ID) finding.Names {
	place := filters.ID{Kind: id.Kind, Namespace: id.Namespace}
	names, known := t.indexed.Load(place)
	if !known {
		names, _ = t.indexed.LoadOrStore(place, finding.NamesOf(t.names[place]))
	}
	return names.(finding.Names)
}

// resolve returns what a need may mean.
func (t *targets) resolve(referrer *yaml.RNode, need backref.Need, wanted filters.ID) []*yaml.RNode {
	if found := t.index.Resolve(referrer, need.Reference); len(found) > 0 {
		return append(found, t.byID[wanted]...)
	}
	if t.scopes.IsGuessed(need.Group, need.Kind) { // it may be cluster-scoped
		wanted.Namespace = ""
	}
	return t.find(wanted)
}

// find returns the objects that may have an identity with no group.
// Whatever states no namespace may be put in any, as by helm or kubectl -n.
func (t *targets) find(id filters.ID) []*yaml.RNode {
	anywhere, numbered := filters.ID{Kind: id.Kind, Name: id.Name}, id
	numbered.Name = strings.TrimRight(id.Name, "0123456789") + "#"
	switch {
	case len(t.byID[id]) > 0:
		return t.byID[id]
	case id.Namespace == "" && len(t.byName[anywhere]) > 0:
		return t.byName[anywhere]
	case len(t.byID[anywhere]) > 0 || len(numbered.Name) > len(id.Name):
		return t.byID[anywhere]
	default:
		return t.find(numbered)
	}
}

// keysOf returns the keys that some of stores, which are ConfigMaps or Secrets, has, and whether they are all known.
func (t *targets) keysOf(stores []*yaml.RNode) (_ finding.Names, known bool) {
	if len(stores) == 0 {
		return finding.Names{}, false
	}
	isOne := !slices.ContainsFunc(stores, func(store *yaml.RNode) bool { return store != stores[0] })
	if names, isIndexed := t.indexed.Load(stores[0]); isOne && isIndexed {
		return names.(finding.Names), true
	}
	var all []string
	for _, store := range stores {
		keys, isSpecial := t.keys[store]
		if !isSpecial {
			keys = writtenKeys(store)
		} else if keys == nil {
			return finding.Names{}, false
		}
		all = slices.AppendSeq(all, maps.Keys(keys))
	}
	names := finding.NamesOf(all)
	if isOne {
		t.indexed.Store(stores[0], names)
	}
	return names, true
}

func writtenKeys(store *yaml.RNode) map[string]bool {
	return keysIn(store.YNode(), "data", "binaryData", "stringData")
}

func keysIn(n *yaml.Node, fields ...string) map[string]bool {
	keys := map[string]bool{}
	for _, field := range fields {
		for key := range tree.Pairs(tree.Get(n, field)) {
			keys[key.Value] = true
		}
	}
	return keys
}

// comesUnasked reports whether a cluster has an object that no manifest defines.
func (t *targets) comesUnasked(id filters.ID) bool {
	switch id.Kind {
	case "StorageClass", "IngressClass", "GatewayClass", "Gateway", "RuntimeClass", "VolumeSnapshotClass", "CSIDriver":
		// A cloud or a distribution brings these, so only manifests that have some are taken to have all.
		return !t.kinds[id.Kind]
	case "Secret", "ConfigMap":
		return madeByKubernetes(id) || madeByPlatform(id) || t.scripted().has(id)
	default:
		return madeByKubernetes(id) || madeByPlatform(id)
	}
}

// startsWithAny reports whether prefixes has id, with its name whole or cut at a hyphen.
func startsWithAny(id filters.ID, prefixes map[filters.ID]bool) bool {
	for id.Name != "" && !prefixes[id] {
		id.Name = id.Name[:max(strings.LastIndex(id.Name, "-"), 0)]
	}
	return id.Name != ""
}
