package managed

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func isNamespace(item *yaml.RNode) bool {
	return manifest.Kind(item) == "Namespace" && manifest.APIVersion(item) == "v1" && manifest.Name(item) != ""
}

// parseSelector takes matchLabels in the order of their keys, so that the same fault is always the one reported.
func parseSelector(selector *metav1.LabelSelector) (labels.Selector, error) {
	var ordered metav1.LabelSelector
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		ordered.MatchExpressions = append(ordered.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{selector.MatchLabels[key]},
		})
	}
	ordered.MatchExpressions = append(ordered.MatchExpressions, selector.MatchExpressions...)
	return metav1.LabelSelectorAsSelector(&ordered)
}

func (c *compiled) selects(item *yaml.RNode) bool {
	return c.regex.MatchString(manifest.Name(item)) && c.labels.Matches(labelsOf(item))
}

// labelsOf adds the label that the API server gives every Namespace.
func labelsOf(item *yaml.RNode) labels.Set {
	set := labels.Set{}
	for key, value := range tree.Pairs(tree.Get(item.YNode(), "metadata", "labels")) {
		set[key.Value] = tree.Text(value)
	}
	set[corev1.LabelMetadataName] = manifest.Name(item)
	return set
}

// selected returns the namespaces to render for, by name.
func (p *pass) selected(resource Resource, c *compiled) ([]*corev1.Namespace, error) {
	candidates, outside, err := p.candidates()
	if err != nil {
		return nil, resource.messagef(0, "", "%v", err)
	}
	if len(candidates)+len(outside) == 0 {
		return nil, resource.messagef(0, "",
			"the input has no Namespace to render for; add them, read them from a cluster with `render --live`, "+
				"or annotate this %s: \"false\" to leave it for the operator", host.RenderAnnotation)
	}
	var selected []*corev1.Namespace
	for _, item := range candidates {
		if c.selects(item) {
			namespace, err := p.namespaceOf(item)
			if err != nil {
				return nil, err
			}
			selected = append(selected, namespace)
		}
	}
	if len(selected) > 0 {
		slices.SortStableFunc(selected, func(a, b *corev1.Namespace) int { return cmp.Compare(a.Name, b.Name) })
		return selected, nil
	}
	for _, item := range outside {
		if c.selects(item) {
			return nil, resource.messagef(resource.Spec.NamespaceSelector.Line, "spec.namespaceSelector",
				"matches only %s", p.outOfScope(item))
		}
	}
	return nil, p.reportUnmatched(resource, candidates)
}

// reportUnmatched speaks up for a selector that matches none of the Namespaces, which is what a typo does.
func (p *pass) reportUnmatched(resource Resource, namespaces []*yaml.RNode) error {
	selector := resource.Spec.NamespaceSelector
	unmatched := resource.messagef(selector.Line, "spec.namespaceSelector",
		"matches no Namespace, so the template makes nothing").WithCode(finding.UnmatchedSelector)
	meant := nearestLabel(selector.LabelSelector, namespaces)
	if !p.HadResults {
		p.Record.Warn(unmatched.Suggesting(meant))
		return nil
	}
	unmatched.Text += "; this run would delete all its earlier results, so delete those yourself if that is meant"
	return p.Record.Refuse(unmatched.Suggesting(meant))
}

// nearestLabel returns what was probably meant by a key or a value of selector that no Namespace has, or "".
func nearestLabel(selector *metav1.LabelSelector, namespaces []*yaml.RNode) string {
	if selector == nil {
		return ""
	}
	values := map[string][]string{}
	for _, item := range namespaces {
		for key, value := range labelsOf(item) {
			values[key] = append(values[key], value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		if values[key] == nil {
			return finding.NamesOf(slices.Sorted(maps.Keys(values))).Nearest(key)
		}
		if value := selector.MatchLabels[key]; !slices.Contains(values[key], value) {
			return finding.NamesOf(values[key]).Nearest(value)
		}
	}
	return ""
}

// candidates returns the input's Namespaces in scope with those that only the cluster has, and the rest of the input's.
func (p *pass) candidates() (candidates, outside []*yaml.RNode, err error) {
	inInput := map[string]bool{}
	for _, item := range p.namespaces {
		inInput[manifest.Name(item)] = true
		if p.inScope(item) {
			candidates = append(candidates, item)
		} else {
			outside = append(outside, item)
		}
	}
	if p.Lookup == nil {
		return candidates, outside, nil
	}
	live, err := p.Lookup.Namespaces()
	for _, item := range live {
		if !inInput[manifest.Name(item)] {
			candidates = append(candidates, item)
		}
	}
	return candidates, outside, err
}

// namespaceOf returns item as the API server would hand it to the operator.
func (p *pass) namespaceOf(item *yaml.RNode) (*corev1.Namespace, error) {
	document := host.Content(item)
	for _, field := range []string{"labels", "annotations"} {
		for _, value := range tree.Pairs(tree.Get(document, "metadata", field)) {
			tree.SetText(value, tree.Text(value))
		}
	}
	namespace := &corev1.Namespace{}
	if err := json.Unmarshal([]byte(tree.JSON(document)), namespace); err != nil {
		if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
			return nil, p.Record.Messagef(item, wrong.Field, "has the wrong type for a Namespace")
		}
		return nil, p.Record.Messagef(item, "", "is not a valid Namespace: %v", err)
	}
	namespace.Labels = labelsOf(item)
	inUTC(namespace)
	return namespace, nil
}

// inUTC undoes the decoder's move of times into the machine's zone.
func inUTC(namespace *corev1.Namespace) {
	times := []*metav1.Time{&namespace.CreationTimestamp, namespace.DeletionTimestamp}
	for i := range namespace.Status.Conditions {
		times = append(times, &namespace.Status.Conditions[i].LastTransitionTime)
	}
	for _, entry := range namespace.ManagedFields {
		times = append(times, entry.Time)
	}
	for _, t := range times {
		if t != nil {
			t.Time = t.UTC()
		}
	}
}
