package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	podsecurity "k8s.io/pod-security-admission/api"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// settings are the objects that configure one cluster's admission.
type settings struct {
	server           Server
	defaultNamespace string
	incomplete       bool
	byKind           map[schema.GroupKind][]*yaml.RNode
	namespaces       map[string]*namespaceSettings
	policies         []*boundPolicy
	mutators         func() []mutator
	// digest stands for all of them but those of a namespace.
	digest func() tree.Digest
}

func (s Server) settingsOf(around Surroundings) *settings {
	c := &settings{
		server: s, defaultNamespace: around.Namespace, incomplete: around.Incomplete,
		byKind: map[schema.GroupKind][]*yaml.RNode{}, namespaces: map[string]*namespaceSettings{},
	}
	for _, item := range around.Objects {
		kind := kindOf(item).GroupKind()
		c.byKind[kind] = append(c.byKind[kind], item)
	}
	named := func(name string) *namespaceSettings {
		if c.namespaces[name] == nil {
			c.namespaces[name] = c.newNamespace(name)
		}
		return c.namespaces[name]
	}
	for _, item := range c.byKind[schema.GroupKind{Kind: "Namespace"}] {
		n := named(manifest.Name(item))
		n.item = withLabelsOf(n.item, item)
	}
	for _, item := range c.all("", "LimitRange") {
		n := named(c.namespaceOf(item))
		n.limitRanges = append(n.limitRanges, item)
	}
	for _, item := range c.all("", "ResourceQuota") {
		n := named(c.namespaceOf(item))
		n.quotas = append(n.quotas, item)
	}
	c.policies, c.mutators = c.bindPolicies(), sync.OnceValue(c.findMutators)
	c.digest = sync.OnceValue(func() tree.Digest {
		parts := tree.List(tree.String(fmt.Sprint(c.incomplete, c.isOpenShift())))
		for _, policy := range c.policies {
			parts.Content = append(parts.Content, listOf(policy.items))
		}
		for _, m := range c.mutators() {
			parts.Content = append(parts.Content, m.item.YNode())
		}
		return tree.DigestOf(parts)
	})
	return c
}

// withLabelsOf returns item with the labels of an earlier copy, which may be nil, that it does not set.
// Several deployers may each add their own to one Namespace.
func withLabelsOf(earlier, item *yaml.RNode) *yaml.RNode {
	if earlier == nil {
		return item
	}
	joined, labels := tree.Clone(item.YNode()), tree.Map()
	for _, from := range []*yaml.RNode{earlier, item} {
		for key, value := range tree.Pairs(tree.Get(from.YNode(), "metadata", "labels")) {
			tree.Set(labels, key.Value, value)
		}
	}
	if metadata := tree.Get(joined, "metadata"); tree.IsMap(metadata) {
		tree.Set(metadata, "labels", labels)
	}
	return yaml.NewRNode(joined)
}

func listOf(items []*yaml.RNode) *yaml.Node {
	list := tree.List()
	for _, item := range items {
		list.Content = append(list.Content, item.YNode())
	}
	return list
}

func (c *settings) namespaceOf(item *yaml.RNode) string {
	return cmp.Or(manifest.Namespace(item), c.defaultNamespace)
}

// all returns the objects of a kind, sorted, and each identity once.
func (c *settings) all(group, kind string) (items []*yaml.RNode) {
	byName := map[string]*yaml.RNode{}
	for _, item := range c.byKind[schema.GroupKind{Group: group, Kind: kind}] {
		byName[c.namespaceOf(item)+"/"+manifest.Name(item)] = item
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		items = append(items, byName[name])
	}
	return items
}

// namespaceSettings are the objects that configure admission in one namespace.
type namespaceSettings struct {
	name string
	// item is the Namespace, or nil.
	item                *yaml.RNode
	limitRanges, quotas []*yaml.RNode
	digest              func() tree.Digest
	read                func() namespaceRules
}

// namespaceRules are a namespace's settings as the server holds them.
type namespaceRules struct {
	// object is never nil, but its labels are all there only if isKnown is set.
	object      *corev1.Namespace
	isKnown     bool
	limitRanges []*corev1.LimitRange
	quotas      []*corev1.ResourceQuota
	// lacksDefaults is set if a LimitRange cannot be read.
	lacksDefaults bool
}

func (c *settings) namespace(name string) *namespaceSettings {
	if n := c.namespaces[name]; n != nil {
		return n
	}
	return c.newNamespace(name)
}

func (c *settings) newNamespace(name string) *namespaceSettings {
	n := &namespaceSettings{name: name}
	n.digest = sync.OnceValue(func() tree.Digest {
		return tree.DigestOf(tree.List(tree.String(name), n.item.YNode(), listOf(n.limitRanges), listOf(n.quotas)))
	})
	n.read = sync.OnceValue(func() (rules namespaceRules) {
		if rules.object, rules.isKnown = inForce[*corev1.Namespace](c.server, n.item); !rules.isKnown {
			rules.object = &corev1.Namespace{}
			rules.object.Name, rules.object.Labels = name, map[string]string{corev1.LabelMetadataName: name}
		}
		rules.isKnown = rules.isKnown && unknown.Count(n.item.YNode()) == 0
		for _, item := range n.limitRanges {
			if limits, ok := inForce[*corev1.LimitRange](c.server, item); ok {
				rules.limitRanges = append(rules.limitRanges, limits)
			} else {
				rules.lacksDefaults = true
			}
		}
		for _, item := range n.quotas {
			if quota, ok := inForce[*corev1.ResourceQuota](c.server, item); ok {
				rules.quotas = append(rules.quotas, quota)
			}
		}
		return rules
	})
	return n
}

func (n *namespaceSettings) restrictsPods() bool {
	level := tree.Text(n.item.YNode(), "metadata", "labels", podsecurity.EnforceLevelLabel)
	return len(n.limitRanges) > 0 || level != "" && level != string(podsecurity.LevelPrivileged)
}

// inForce returns item, which may be nil, as the server stores it. Callers share the result.
// It returns false if the server would refuse item, or if a value that is no text is unknown.
func inForce[T runtime.Object](s Server, item *yaml.RNode) (T, bool) {
	var found runtime.Object
	if item != nil {
		key := inRelease[tree.Digest]{tree.DigestOf(item.YNode()), s.release}
		found = s.validator.inForce.Get(key, func() (served runtime.Object) {
			doc := newDocument(item.YNode(), s.release)
			s.judge(item, doc, func(k kind) Verdict {
				if obj, unread := k.decode(doc); isReadable(unread) && len(createErrors(k, doc.kind, obj)) == 0 {
					served = versioned(obj, doc.kind)
				}
				return Verdict{}
			})
			return served
		})
	}
	typed, ok := found.(T)
	return typed, ok
}
