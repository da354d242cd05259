package nodeoverride

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/tree"
)

const (
	hostnameLabel = "kubernetes.io/hostname"
	required      = "requiredDuringSchedulingIgnoredDuringExecution"
)

type requirement struct {
	key, operator string
	values        []string
}

// placement is what a node must meet to run a variant.
type placement struct {
	labels, fields []requirement
	shadowed       bool // overrides that take precedence have all of its nodes
}

// byPrecedence orders rules from the one that wins to the one that loses. One
// node can match a host by its label and another by its name; the label wins.
func byPrecedence(rules []*rule) []*rule {
	var byLabel, byName, labels []*rule
	for _, r := range rules {
		switch {
		case r.host == "":
			labels = append(labels, r)
		case r.byNodeName():
			byName = append(byName, r)
		default:
			byLabel = append(byLabel, r)
		}
	}
	slices.Reverse(labels)
	return slices.Concat(byLabel, byName, labels)
}

// label returns the label that selects the rule's nodes, or none if their name does.
func (r *rule) label() (key string, values []string) {
	if r.host != "" && !r.byNodeName() {
		return hostnameLabel, []string{r.host}
	}
	return r.key, r.values
}

// claims holds the nodes that overrides have taken so far.
type claims struct {
	labels map[string]map[string]bool
	names  []string
}

// place shares the nodes out among rules, and returns what is left for the default.
func place(rules []*rule) (map[*rule]placement, placement) {
	taken := claims{labels: map[string]map[string]bool{}}
	placements := make(map[*rule]placement, len(rules))
	for _, r := range byPrecedence(rules) {
		if r.byNodeName() {
			placements[r] = taken.takeName(r.host)
		} else {
			placements[r] = taken.takeLabel(r.label())
		}
	}
	return placements, placement{labels: taken.labelsBut(""), fields: taken.otherNames()}
}

func (c *claims) takeName(name string) placement {
	c.names = append(c.names, name)
	return placement{labels: c.labelsBut(""), fields: []requirement{{"metadata.name", "In", []string{name}}}}
}

// takeLabel leaves out the values that are taken, where NotIn would list every
// other value of the key. So a new host or rack changes no other one's pods.
func (c *claims) takeLabel(key string, values []string) placement {
	free := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return c.labels[key][value] })
	p := placement{labels: []requirement{{key, "In", free}}, fields: c.otherNames(), shadowed: len(free) == 0}
	if p.shadowed { // In must have a value
		p.labels = []requirement{{key, "In", values}, {key, "NotIn", values}}
	}
	p.labels = append(p.labels, c.labelsBut(key)...)
	if c.labels[key] == nil {
		c.labels[key] = map[string]bool{}
	}
	for _, value := range free {
		c.labels[key][value] = true
	}
	return p
}

// labelsBut excludes the nodes taken by other keys. It sorts, so that reordering hosts rolls no pod.
func (c *claims) labelsBut(own string) []requirement {
	var requirements []requirement
	for _, key := range slices.Sorted(maps.Keys(c.labels)) {
		if key != own {
			requirements = append(requirements, requirement{key, "NotIn", slices.Sorted(maps.Keys(c.labels[key]))})
		}
	}
	return requirements
}

// otherNames excludes the nodes taken by name. matchFields takes one value to a requirement.
func (c *claims) otherNames() []requirement {
	var requirements []requirement
	for _, name := range slices.Sorted(slices.Values(c.names)) {
		requirements = append(requirements, requirement{"metadata.name", "NotIn", []string{name}})
	}
	return requirements
}

// confine ANDs the placement into each term of a DaemonSet's node affinity.
func (p placement) confine(daemonSet *yaml.Node) error {
	if len(p.labels)+len(p.fields) == 0 {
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
	path := tree.Keys(keys...).Key("nodeSelectorTerms")
	terms := tree.Items(selector, "nodeSelectorTerms")
	if len(terms) == 0 {
		return tree.Errorf(selector, path, "must be a list of at least one term")
	}
	for i, term := range terms {
		if !tree.IsNull(term) && !tree.IsMap(term) {
			return tree.Errorf(term, path.Index(i), "must be a map, not %s", tree.Shape(term))
		}
		// An empty term matches no node, so a requirement would widen it.
		if !unconstrained && isEmpty(tree.Get(term, "matchExpressions")) && isEmpty(tree.Get(term, "matchFields")) {
			continue
		}
		if err := appendTo(term, path.Index(i), "matchExpressions", nodesOf(p.labels...)...); err != nil {
			return err
		}
		if err := appendTo(term, path.Index(i), "matchFields", nodesOf(p.fields...)...); err != nil {
			return err
		}
	}
	return nil
}

// repelOthers keeps a variant's pods off the nodes that hold a pod of another
// variant of the selector. Its own pods are let in, or maxSurge would stall.
func repelOthers(daemonSet, selector *yaml.Node, id string) error {
	others := requirement{variantLabel, "NotIn", []string{id}}
	if id == "" {
		others = requirement{key: variantLabel, operator: "Exists"}
	}
	if isEmpty(tree.Get(selector, "matchLabels")) && isEmpty(tree.Get(selector, "matchExpressions")) {
		return tree.Errorf(selector, "spec.selector", "is empty, so exclusive cannot tell this DaemonSet's pods from others")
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

func nodesOf(requirements ...requirement) []*yaml.Node {
	nodes := make([]*yaml.Node, len(requirements))
	for i, r := range requirements {
		nodes[i] = tree.Map()
		tree.Set(nodes[i], "key", tree.String(r.key))
		tree.Set(nodes[i], "operator", tree.String(r.operator))
		if len(r.values) > 0 {
			values := tree.List()
			for _, value := range r.values {
				values.Content = append(values.Content, tree.String(value))
			}
			tree.Set(nodes[i], "values", values)
		}
	}
	return nodes
}
