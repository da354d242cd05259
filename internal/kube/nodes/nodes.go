// Package nodes reads a cluster's nodes, and tells on which of them a DaemonSet has a pod,
// what node overrides get wrong there, and which nodes are due the steady label.
package nodes

import (
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Set is some nodes, sorted by name.
type Set struct {
	all     []*corev1.Node
	byName  map[string]*corev1.Node
	byLabel map[label][]*corev1.Node
	// byShortName has the first node of each name less its domain.
	byShortName map[string]*corev1.Node
}

type label struct{ key, value string }

// NewSet indexes nodes, whose names must differ.
func NewSet(nodes ...*corev1.Node) *Set {
	s := &Set{
		all: slices.SortedFunc(slices.Values(nodes), byName), byName: map[string]*corev1.Node{},
		byLabel: map[label][]*corev1.Node{}, byShortName: map[string]*corev1.Node{},
	}
	for _, node := range s.all {
		s.byName[node.Name] = node
		if short := shortName(node.Name); s.byShortName[short] == nil {
			s.byShortName[short] = node
		}
		for key, value := range node.Labels {
			s.byLabel[label{key, value}] = append(s.byLabel[label{key, value}], node)
		}
	}
	return s
}

func shortName(host string) string {
	short, _, _ := strings.Cut(host, ".")
	return short
}

func byName(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) }

// All returns every node.
func (s *Set) All() []*corev1.Node { return s.all }

// Named returns the node of that name, or nil.
func (s *Set) Named(name string) *corev1.Node { return s.byName[name] }

func (s *Set) onlyNamed(name string) []*corev1.Node {
	if node := s.Named(name); node != nil {
		return []*corev1.Node{node}
	}
	return nil
}

// Labelled returns the nodes on which a label has one of values.
func (s *Set) Labelled(key string, values []string) []*corev1.Node {
	var found []*corev1.Node
	for _, value := range values {
		found = append(found, s.byLabel[label{key, value}]...)
	}
	return sorted(found)
}

func sorted(nodes []*corev1.Node) []*corev1.Node {
	slices.SortFunc(nodes, byName)
	return slices.Compact(nodes)
}

// Names returns the names of nodes. The result is never nil.
func Names(nodes []*corev1.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	return names
}

// Read reads what `kubectl get nodes -o yaml` prints. Its errors are of type finding.Finding.
func Read(documents []*yaml.Node) (*Set, error) {
	items, err := manifest.Unpack(documents)
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, tree.ErrorAt(0, "", "there is no Node in this file")
	}
	var nodes []*corev1.Node
	var faults []error
	lines := map[string]int{}
	for _, item := range items {
		node, err := readNode(item)
		if first, twice := lines[node.Name]; twice && err == nil {
			err = tree.Errorf(item.YNode(), "", "the node %s is given twice, first on line %d", node.Name, first)
		}
		lines[node.Name], nodes, faults = item.YNode().Line, append(nodes, node), append(faults, err)
	}
	return NewSet(nodes...), errors.Join(faults...)
}

func readNode(item *yaml.RNode) (*corev1.Node, error) {
	node := &corev1.Node{}
	if manifest.APIVersion(item) != "v1" || manifest.Kind(item) != "Node" {
		return node, tree.Errorf(item.YNode(), "",
			"a %s does not belong here; the file holds what `kubectl get nodes -o yaml` prints", manifest.Kind(item))
	}
	node.Name = manifest.Name(item)
	var taints []struct {
		Key    string             `json:"key"`
		Value  string             `json:"value"`
		Effect corev1.TaintEffect `json:"effect"`
	}
	_, err := structs.DecodeLoosely(tree.Get(item.YNode(), "spec", "taints"), "spec.taints", &taints)
	for _, taint := range taints {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{
			Key: taint.Key, Value: taint.Value, Effect: taint.Effect,
		})
	}
	written := tree.Get(item.YNode(), "metadata", "labels")
	return node, errors.Join(err, structs.Decode(written, "metadata.labels", &node.Labels))
}
