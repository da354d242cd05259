package nodes

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Placement is what a DaemonSet asks of a node. It decides as the DaemonSet
// controller does, with Kubernetes' own matchers.
type Placement struct {
	nodeName    string
	labels      map[string]string
	required    *corev1.NodeSelector
	affinity    *nodeaffinity.NodeSelector
	tolerations []corev1.Toleration
}

// PlacementOf reads a DaemonSet's pod spec. Its errors are of type finding.Finding.
func PlacementOf(daemonSet *yaml.Node) (Placement, error) {
	var p Placement
	var hostNetwork bool
	var faults []error
	read := func(into any, keys ...string) tree.Path {
		keys = append([]string{"spec", "template", "spec"}, keys...)
		_, err := structs.DecodeLoosely(tree.Get(daemonSet, keys...), tree.Keys(keys...), into)
		faults = append(faults, err)
		return tree.Keys(keys...)
	}
	read(&p.nodeName, "nodeName")
	read(&p.labels, "nodeSelector")
	read(&p.tolerations, "tolerations")
	read(&hostNetwork, "hostNetwork")
	at := read(&p.required, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
	if p.required != nil {
		var err error
		if p.affinity, err = nodeaffinity.NewNodeSelector(p.required); err != nil {
			faults = append(faults, tree.Errorf(nil, at, "%v", err))
		}
	}
	p.tolerations = append(p.tolerations, controllerTolerations(hostNetwork)...)
	return p, errors.Join(faults...)
}

// controllerTolerations are those that the controller gives each pod. They are widened to
// every effect, since a node that is down for now keeps the pod that it has.
func controllerTolerations(hostNetwork bool) []corev1.Toleration {
	keys := []string{
		corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeUnschedulable,
		corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure,
	}
	if hostNetwork {
		keys = append(keys, corev1.TaintNodeNetworkUnavailable)
	}
	tolerations := make([]corev1.Toleration, len(keys))
	for i, key := range keys {
		tolerations[i] = corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists}
	}
	return tolerations
}

// Objection says why node gets no pod, or returns "" if it gets one.
func (p Placement) Objection(node *corev1.Node) string {
	if p.nodeName != "" && p.nodeName != node.Name {
		return "nodeName is " + p.nodeName
	}
	for _, key := range slices.Sorted(maps.Keys(p.labels)) {
		if value, present := node.Labels[key]; !present || value != p.labels[key] {
			return fmt.Sprintf("nodeSelector needs %s=%s", key, p.labels[key])
		}
	}
	if p.affinity != nil && !p.affinity.Match(node) {
		if key := p.lackedLabel(node); key != "" {
			return "the node affinity needs the label " + key
		}
		return "the node affinity does not match"
	}
	repels := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
	taint, found := schedulinghelpers.FindMatchingUntoleratedTaint(
		klog.Logger{}, node.Spec.Taints, p.tolerations, repels, true)
	if found {
		return "the taint " + taint.ToString() + " is not tolerated"
	}
	return ""
}

// lackedLabel returns the key of a label that each term of the affinity needs and node lacks, or "".
func (p Placement) lackedLabel(node *corev1.Node) string {
	terms := p.required.NodeSelectorTerms
	if len(terms) == 0 {
		return ""
	}
	for _, first := range terms[0].MatchExpressions {
		needsIt := func(r corev1.NodeSelectorRequirement) bool {
			return r.Key == first.Key && r.Operator != corev1.NodeSelectorOpNotIn &&
				r.Operator != corev1.NodeSelectorOpDoesNotExist
		}
		doesWithout := func(t corev1.NodeSelectorTerm) bool { return !slices.ContainsFunc(t.MatchExpressions, needsIt) }
		if _, has := node.Labels[first.Key]; !has && !slices.ContainsFunc(terms, doesWithout) {
			return first.Key
		}
	}
	return ""
}

// Running returns the nodes that get a pod.
func (s *Set) Running(p Placement) []*corev1.Node {
	return slices.DeleteFunc(s.candidates(p), func(node *corev1.Node) bool { return p.Objection(node) != "" })
}

// candidates narrows the nodes down by the index, so that a variant for each node does not cost their square.
func (s *Set) candidates(p Placement) []*corev1.Node {
	if p.required == nil {
		return slices.Clone(s.all)
	}
	var found []*corev1.Node
	for _, term := range p.required.NodeSelectorTerms {
		found = append(found, s.narrowest(term)...)
	}
	return sorted(found)
}

// matching returns the nodes that meet a term. As in a label selector, all meet an empty one.
func (s *Set) matching(term corev1.NodeSelectorTerm) []*corev1.Node {
	terms := []corev1.NodeSelectorTerm{term}
	selector := nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: terms})
	return slices.DeleteFunc(slices.Clone(s.narrowest(term)), func(node *corev1.Node) bool {
		matches, _ := selector.Match(node) // the filter has refused a term that is not valid
		return !matches && len(term.MatchExpressions) > 0
	})
}

func (s *Set) narrowest(term corev1.NodeSelectorTerm) []*corev1.Node {
	for _, requirement := range term.MatchFields {
		if requirement.Operator == corev1.NodeSelectorOpIn && len(requirement.Values) == 1 {
			return s.onlyNamed(requirement.Values[0])
		}
	}
	// Overrides add their own requirement after the base's, and it is mostly the narrowest.
	for _, requirement := range slices.Backward(term.MatchExpressions) {
		if requirement.Operator == corev1.NodeSelectorOpIn {
			return s.Labelled(requirement.Key, requirement.Values)
		}
	}
	return s.all
}
