package backref

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Resolve returns the resources that a reference of referrer can mean: none if
// its target is not in the index, and several if it does not tell them apart.
// No namespace and "default" stand for each other where there is no exact match.
func (x *Index) Resolve(referrer *yaml.RNode, ref Reference) []*yaml.RNode {
	if ref.target == nil {
		ref.target = extraName
	}
	ref.Namespace = cmp.Or(ref.Namespace, x.namespace)
	var items []*yaml.RNode
	for _, e := range x.resolve(nil, x.viewOf(referrer), &ref) {
		items = append(items, e.item)
	}
	return items
}

// view is where a reference is read from.
type view struct {
	referrer      *yaml.RNode
	namespace     string
	clusterScoped bool
}

func (x *Index) viewOf(referrer *yaml.RNode) view {
	id := manifest.IDOf(referrer)
	return view{referrer, cmp.Or(id.Namespace, x.namespace), x.scopes.ClusterScoped(id.Group, id.Kind)}
}

func (e *entry) view() view { return view{e.item, e.id.Namespace, e.class.clusterScoped} }

// resolve appends the targets of ref to found.
func (x *Index) resolve(found []*entry, from view, ref *Reference) []*entry {
	switch ref.target.kindFrom {
	case fromResources:
		for _, c := range x.classesOfRule(ref.parent) {
			found = x.resolveIn(found, c, from, ref)
		}
	case fromPolicy:
		found = x.resolveParameter(found, from, *ref)
	default:
		found = x.resolveKind(found, from, ref)
	}
	for _, gvk := range ref.alternatives {
		alternative := ref.to(gvk)
		found = x.resolveKind(found, from, &alternative)
	}
	return found
}

func (x *Index) resolveKind(found []*entry, from view, ref *Reference) []*entry {
	start := len(found)
	for _, c := range x.byKind[ref.Kind] {
		if c.in(ref.Group) {
			found = x.resolveIn(found, c, from, ref)
		}
	}
	if ref.version != "" {
		found = found[:start+len(slices.DeleteFunc(found[start:], func(e *entry) bool {
			_, version := manifest.GroupVersion(e.item)
			return version != ref.version
		}))]
	}
	// kustomize's format cannot say "the core group", which is what a rule for Service with no group means.
	return prefer(found, start, func(e *entry) bool { return e.class.group == "" })
}

// resolveIn appends the targets of ref that are of one class.
func (x *Index) resolveIn(found []*entry, c *class, from view, ref *Reference) []*entry {
	start := len(found)
	everywhere := address{class: c, namespace: anyNamespace, name: ref.Name}
	switch usual := ref.target.usualNamespace; {
	case c.clusterScoped:
		found = x.at(found, everywhere)
	case usual != "":
		if found = x.within(found, c, usual, ref.Name); !from.clusterScoped && from.namespace != usual {
			found = x.within(found, c, from.namespace, ref.Name)
		}
		if len(found) == start {
			found = x.at(found, everywhere)
		}
	case from.clusterScoped && !ref.stated:
		found = x.at(found, everywhere)
	default:
		if found = x.within(found, c, ref.Namespace, ref.Name); len(found) == start && ref.stated {
			found = x.at(found, address{c, ref.Namespace, ref.Name, true})
			found = prefer(found, start, func(e *entry) bool { return e.id.Namespace == from.namespace })
		}
	}
	return chooseAsKustomize(found, start, from.referrer, ref.Name)
}

// within appends the resources of a name in a namespace.
func (x *Index) within(found []*entry, c *class, namespace, name string) []*entry {
	start := len(found)
	switch found = x.at(found, address{class: c, namespace: namespace, name: name}); {
	case len(found) == start && namespace == "":
		return x.at(found, address{class: c, namespace: "default", name: name})
	case len(found) == start && namespace == "default":
		return x.at(found, address{class: c, name: name})
	}
	return found
}

// prefer keeps those of found[start:] that are good, unless none is.
func prefer(found []*entry, start int, good func(*entry) bool) []*entry {
	if len(found)-start < 2 || !slices.ContainsFunc(found[start:], good) {
		return found
	}
	return found[:start+len(slices.DeleteFunc(found[start:], func(e *entry) bool { return !good(e) }))]
}

// classesOfRule returns the kinds that an RBAC rule is about.
func (x *Index) classesOfRule(rule *yaml.Node) []*class {
	var classes []*class
	for _, resource := range tree.Items(rule, "resources") {
		plural, _, _ := strings.Cut(resource.Value, "/") // less its subresource
		candidates := x.byResource[plural]
		if plural == "*" {
			candidates = x.classes
		}
		for _, c := range candidates {
			inGroup := func(group *yaml.Node) bool { return c.in(group.Value) }
			if !slices.Contains(classes, c) && slices.ContainsFunc(tree.Items(rule, "apiGroups"), inGroup) {
				classes = append(classes, c)
			}
		}
	}
	return classes
}

// resolveParameter finds the parameter of an admission policy's binding, whose kind is written in the policy.
func (x *Index) resolveParameter(found []*entry, from view, ref Reference) []*entry {
	policies := x.resolveKind(nil, from, &Reference{
		Group:  admissionGroup,
		Kind:   strings.TrimSuffix(manifest.Kind(from.referrer), "Binding"),
		Name:   tree.Text(from.referrer.YNode(), "spec", "policyName"),
		target: extraName,
	})
	for _, policy := range policies {
		paramKind := tree.Get(policy.item.YNode(), "spec", "paramKind")
		ref.Group, ref.Kind = groupOf(tree.Text(paramKind, "apiVersion")), tree.Text(paramKind, "kind")
		found = x.resolveKind(found, from, &ref)
	}
	return found
}

func effective(namespace string) string { return cmp.Or(namespace, "default") }
