package nodeoverride

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The operators of a requirement.
const (
	opIn           = "In"
	opNotIn        = "NotIn"
	opExists       = "Exists"
	opDoesNotExist = "DoesNotExist"
)

// rule is a host entry, a label entry, or a row of an inventory.
type rule struct {
	name        string // of a label entry, if it has one
	host        string
	key         string
	values      []string // sorted
	selector    *metav1.LabelSelector
	extends     []string
	skip        bool
	conf, patch *yaml.Node
	env, args   *yaml.Node
	container   string
	row         *row
	line        int
	node        *yaml.Node
	path        tree.Path
}

// whole stands for the overrides as a whole, in messages.
func (o Overrides) whole(key string) *rule {
	return &rule{line: o.Line, node: o.Node, path: tree.Keys("spec", "nodeOverrides", key)}
}

// rules returns the entries as the config lists them.
func (o Overrides) rules(key string) (labels, hosts []*rule) {
	path := o.whole(key).path
	for i, entry := range o.Labels {
		labels = append(labels, &rule{
			name: entry.Name, key: entry.Label.Key, values: sortedSet(entry.Label.Values),
			selector: entry.Selector, skip: entry.Skip,
			env: entry.Env, args: entry.Args, container: entry.Container,
			conf: entry.Conf, patch: entry.Patch, line: entry.Line, node: entry.Node, path: path.Key("labels").Index(i),
		})
	}
	for i, entry := range o.Hosts {
		hosts = append(hosts, &rule{
			host: entry.Name, skip: entry.Skip,
			env: entry.Env, args: entry.Args, container: entry.Container,
			conf: entry.Conf, patch: entry.Patch, line: entry.Line, node: entry.Node, path: path.Key("hosts").Index(i),
		})
		if entry.Extends != nil {
			hosts[i].extends = *entry.Extends
		}
	}
	return labels, hosts
}

func sortedSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// byNodeName reports whether the host is a node's name: it is too long for a label, or names a directory
// that the pod finds by its node's name.
func (r *rule) byNodeName() bool { return len(r.host) > maxName || r.row != nil }

// label returns the one label that selects the rule's nodes, or none if their name or a selector does.
func (r *rule) label() (key string, values []string) {
	if r.host != "" && !r.byNodeName() {
		return hostnameLabel, []string{r.host}
	}
	return r.key, r.values
}

// requirements returns what the labels of the rule's nodes meet, in an order that the config's does not change.
func (r *rule) requirements() []filters.Requirement {
	if key, values := r.label(); key != "" {
		return []filters.Requirement{{Key: key, Operator: opIn, Values: values}}
	}
	if r.selector == nil {
		return nil
	}
	var all []filters.Requirement
	for _, key := range slices.Sorted(maps.Keys(r.selector.MatchLabels)) {
		all = append(all, filters.Requirement{Key: key, Operator: opIn, Values: []string{r.selector.MatchLabels[key]}})
	}
	for _, e := range r.selector.MatchExpressions {
		all = append(all, filters.Requirement{Key: e.Key, Operator: string(e.Operator), Values: sortedSet(e.Values)})
	}
	slices.SortFunc(all, func(a, b filters.Requirement) int { return strings.Compare(spell(a), spell(b)) })
	return all
}

// spell writes a requirement for people: pool=a,b, pool!=a,b, gpu or !gpu.
func spell(r filters.Requirement) string {
	switch r.Operator {
	case opIn:
		return r.Key + "=" + strings.Join(r.Values, ",")
	case opNotIn:
		return r.Key + "!=" + strings.Join(r.Values, ",")
	case opDoesNotExist:
		return "!" + r.Key
	default:
		return r.Key
	}
}

// identity is what the hash in a variant's name is taken of. It must never change.
func (r *rule) identity() string {
	if r.host != "" {
		return "host:" + r.host
	}
	return "label:" + r.key + "=" + strings.Join(r.values, ",")
}

// layer names the entry in the record and in messages.
func (r *rule) layer() string {
	if r.row != nil {
		return "row " + r.host
	}
	if r.selector == nil {
		return strings.Replace(r.identity(), ":", " ", 1)
	}
	var parts []string
	for _, requirement := range r.requirements() {
		parts = append(parts, spell(requirement))
	}
	return "selector {" + strings.Join(parts, " ") + "}"
}

func (r *rule) errorf(field tree.Path, format string, args ...any) error {
	fault := tree.ErrorAt(r.line, field, fmt.Sprintf(format, args...))
	fault.Node = r.node
	return fault
}

// errorAt is errorf at the line of one of the entry's keys.
func (r *rule) errorAt(key, format string, args ...any) error {
	for written := range tree.Pairs(r.node) {
		if written.Value == key {
			return tree.Errorf(written, r.path.Key(key), format, args...)
		}
	}
	return r.errorf(r.path.Key(key), format, args...)
}

func (c config) placeOf(r *rule) filters.Source {
	if r.row != nil {
		return r.row.source
	}
	return c.record.Place(c.source.At(r.line), r.node)
}
