package nodeoverride

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/variant"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	hostnameLabel = "kubernetes.io/hostname"
	nameField     = "metadata.name"
	required      = "requiredDuringSchedulingIgnoredDuringExecution"
)

// placement is what a node must meet to run a variant.
type placement struct {
	nodes  region
	fields []filters.Requirement
	names  []string // if there are any, the node has one of them
	first  string   // the label whose requirement leads each term
}

// alternative is one term of a placement.
type alternative struct{ labels, fields []filters.Requirement }

// alternatives has a term for each name, since a requirement on a field takes one value.
func (p placement) alternatives() []alternative {
	var all []alternative
	for _, t := range p.nodes {
		labels := p.requirements(t)
		if len(p.names) == 0 {
			all = append(all, alternative{labels, p.fields})
		}
		for _, name := range p.names {
			named := filters.Requirement{Key: nameField, Operator: opIn, Values: []string{name}}
			all = append(all, alternative{labels, []filters.Requirement{named}})
		}
	}
	return all
}

func (p placement) requirements(t term) []filters.Requirement {
	var first, rest []filters.Requirement
	for _, c := range t {
		if c.key == p.first {
			first = c.requirements()
		} else {
			rest = append(rest, c.requirements()...)
		}
	}
	return append(first, rest...)
}

func termsOf(daemonSet *yaml.Node) []*yaml.Node {
	return tree.Items(daemonSet, "spec", "template", "spec", "affinity", "nodeAffinity", required, "nodeSelectorTerms")
}

// confine ANDs the placement into a DaemonSet's node affinity. The terms that it has keep their places.
func (p placement) confine(daemonSet *yaml.Node) error {
	if len(p.nodes[0])+len(p.fields)+len(p.names) == 0 {
		return nil
	}
	keys := []string{"spec", "template", "spec", "affinity", "nodeAffinity", required}
	unconstrained := tree.IsNull(tree.Get(daemonSet, keys...))
	selector, err := tree.Ensure(daemonSet, keys...)
	if err != nil {
		return err
	}
	if unconstrained {
		tree.Set(selector, "nodeSelectorTerms", tree.List(tree.Map()))
	}
	path, terms := tree.Keys(keys...).Key("nodeSelectorTerms"), termsOf(daemonSet)
	if len(terms) == 0 {
		return tree.Errorf(selector, path, "must be a list of at least one term")
	}
	var added []*yaml.Node
	alternatives := p.alternatives()
	for i, own := range terms {
		if !tree.IsNull(own) && !tree.IsMap(own) {
			return tree.Errorf(own, path.Index(i), "must be a map, not %s", tree.Shape(own))
		}
		// An empty term matches no node, so a requirement would widen it.
		if !unconstrained && isEmpty(tree.Get(own, "matchExpressions")) && isEmpty(tree.Get(own, "matchFields")) {
			continue
		}
		copies := []*yaml.Node{own}
		for range alternatives[1:] {
			copies = append(copies, tree.Detached(own))
		}
		for n, copied := range copies {
			expressions, fields := nodesOf(alternatives[n].labels...), nodesOf(alternatives[n].fields...)
			if err := appendTo(copied, path.Index(i), "matchExpressions", expressions...); err != nil {
				return err
			}
			if err := appendTo(copied, path.Index(i), "matchFields", fields...); err != nil {
				return err
			}
		}
		added = append(added, copies[1:]...)
	}
	tree.Get(selector, "nodeSelectorTerms").Content = slices.Concat(terms, added)
	return nil
}

// repelOthers keeps a variant's pods off the nodes that hold a pod of another
// variant of the selector. Its own pods are let in, or maxSurge would stall.
func repelOthers(daemonSet, selector *yaml.Node, id string) error {
	others := filters.Requirement{Key: variant.Label, Operator: opNotIn, Values: []string{id}}
	if id == "" {
		others = filters.Requirement{Key: variant.Label, Operator: opExists}
	}
	if isEmpty(tree.Get(selector, "matchLabels")) && isEmpty(tree.Get(selector, "matchExpressions")) {
		return tree.Errorf(selector, "spec.selector",
			"is empty, so exclusive cannot tell this DaemonSet's pods from others")
	}
	selector = tree.Detached(selector)
	if err := appendTo(selector, "spec.selector", "matchExpressions", nodesOf(others)...); err != nil {
		return err
	}
	term := tree.Map()
	tree.Set(term, "labelSelector", selector)
	tree.Set(term, "topologyKey", tree.String(hostnameLabel))
	keys := []string{"spec", "template", "spec", "affinity", "podAntiAffinity"}
	antiAffinity, err := tree.Ensure(daemonSet, keys...)
	if err != nil {
		return err
	}
	return appendTo(antiAffinity, tree.Keys(keys...), required, term)
}

func isEmpty(n *yaml.Node) bool { return tree.IsNull(n) || !tree.IsScalar(n) && len(n.Content) == 0 }

// appendTo adds items to the list at key in the map m, which stands at path.
func appendTo(m *yaml.Node, path tree.Path, key string, items ...*yaml.Node) error {
	switch list := tree.Get(m, key); {
	case len(items) == 0:
	case isEmpty(list):
		tree.Set(m, key, tree.List(items...))
	case tree.IsList(list):
		list.Content = append(list.Content, items...)
	default:
		return tree.Errorf(list, path.Key(key), "must be a list, not %s", tree.Shape(list))
	}
	return nil
}

func nodesOf(requirements ...filters.Requirement) []*yaml.Node {
	nodes := make([]*yaml.Node, len(requirements))
	for i, r := range requirements {
		nodes[i] = tree.Map()
		tree.Set(nodes[i], "key", tree.String(r.Key))
		tree.Set(nodes[i], "operator", tree.String(r.Operator))
		if len(r.Values) > 0 {
			values := tree.List()
			for _, value := range r.Values {
				values.Content = append(values.Content, tree.String(value))
			}
			tree.Set(nodes[i], "values", values)
		}
	}
	return nodes
}
