package check

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/kube/kinds"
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
	kinds        map[string]bool
	// keys holds nil for an object that may have any key.
	keys map[*yaml.RNode]map[string]bool
	// Neither has a kind. Their names start those of StatefulSets' claims, and of what operators make.
	claimPrefixes, operatorPrefixes map[filters.ID]bool

	scripted func() scripted
}

func targetsOf(objects []*yaml.RNode, needsOf map[*yaml.RNode][]backref.Need, namespace string) *targets {
	t := &targets{
		index: backref.NewIndex(objects), scopes: kinds.ScopesOf(objects), namespace: namespace,
		byID: map[filters.ID][]*yaml.RNode{}, byName: map[filters.ID][]*yaml.RNode{},
		names: map[filters.ID][]string{}, kinds: map[string]bool{},
		keys:          map[*yaml.RNode]map[string]bool{},
		claimPrefixes: map[filters.ID]bool{}, operatorPrefixes: map[filters.ID]bool{},
		scripted: sync.OnceValue(func() scripted { return scriptedAmong(objects) }),
	}
	for _, object := range objects {
		id := filters.IDOf(object)
		id.Namespace = cmp.Or(id.Namespace, namespace)
		if t.scopes.ClusterScoped(id.Group, id.Kind) {
			id.Namespace = ""
		}
		t.add(id, object)
		for _, p := range productsOf(object, needsOf[object]) {
			standIn := yaml.NewRNode(tree.FromValue(map[string]any{
				"kind": p.id.Kind, "metadata": map[string]any{"name": p.id.Name, "namespace": p.id.Namespace},
			}))
			t.keys[standIn] = p.keys
			t.add(p.id, standIn)
		}
		for _, claim := range tree.Items(object.YNode(), "spec", "volumeClaimTemplates") {
			prefix := tree.Text(claim, "metadata", "name") + "-" + id.Name + "-"
			t.claimPrefixes[filters.ID{Namespace: id.Namespace, Name: prefix}] = true
		}
		if prefix := operatorPrefix(id); prefix != "" {
			t.operatorPrefixes[filters.ID{Namespace: id.Namespace, Name: prefix}] = true
		}
	}
	return t
}

func (t *targets) add(id filters.ID, object *yaml.RNode) {
	name, place := filters.ID{Kind: id.Kind, Name: id.Name}, filters.ID{Kind: id.Kind, Namespace: id.Namespace}
	t.byName[name], t.names[place] = append(t.byName[name], object), append(t.names[place], id.Name)
	id.Group = ""
	t.byID[id] = append(t.byID[id], object)
	t.kinds[id.Kind] = true
}

// resolve returns what a need may mean. Whatever states no namespace may be put in any, as by helm or kubectl -n.
func (t *targets) resolve(referrer *yaml.RNode, need backref.Need, wanted filters.ID) []*yaml.RNode {
	found := slices.Concat(t.index.Resolve(referrer, need.Reference), t.byID[wanted])
	switch {
	case len(found) > 0:
		return found
	case wanted.Namespace == "":
		return t.byName[filters.ID{Kind: wanted.Kind, Name: wanted.Name}]
	default:
		return t.byID[filters.ID{Kind: wanted.Kind, Name: wanted.Name}]
	}
}

// keysOf returns the keys of a ConfigMap or a Secret, or nil if they are not known.
func (t *targets) keysOf(object *yaml.RNode) map[string]bool {
	keys, known := t.keys[object]
	if !known {
		if !isFilledLater(object) {
			keys = keysIn(object.YNode(), "data", "binaryData", "stringData")
		}
		t.keys[object] = keys
	}
	return keys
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
	case "StorageClass", "IngressClass", "GatewayClass", "RuntimeClass", "VolumeSnapshotClass", "CSIDriver":
		// A cloud or a distribution brings these, so only manifests that have some are taken to have all.
		return !t.kinds[id.Kind]
	case "PersistentVolumeClaim":
		return t.claimPrefixes[filters.ID{Namespace: id.Namespace, Name: strings.TrimRight(id.Name, "0123456789")}]
	case "Secret", "ConfigMap", "Service", "ServiceAccount":
		return madeByKubernetes(id) || t.scripted().has(id) ||
			startsWithAny(filters.ID{Namespace: id.Namespace, Name: id.Name}, t.operatorPrefixes)
	default:
		return madeByKubernetes(id)
	}
}

// startsWithAny reports whether prefixes has id, with its name whole or cut at a hyphen.
func startsWithAny(id filters.ID, prefixes map[filters.ID]bool) bool {
	for id.Name != "" && !prefixes[id] {
		id.Name = id.Name[:max(strings.LastIndex(id.Name, "-"), 0)]
	}
	return id.Name != ""
}
