package nodeoverride_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/tree"
)

// Few keys and values, so that overrides, terms and nodes meet often.
var (
	labelKeys   = []string{"rack", "example.org/nic", corev1.LabelHostname}
	labelValues = []string{"a", "b", "true", ""}
	hostNames   = []string{"a", "b", "true", strings.Repeat("long.", 13) + "a", strings.Repeat("long.", 13) + "b"}
)

func drawValues(t *rapid.T) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(labelValues), 1, 3, rapid.ID).Draw(t, "values")
}

func drawTerm(t *rapid.T) corev1.NodeSelectorTerm {
	var term corev1.NodeSelectorTerm
	operators := []corev1.NodeSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist"}
	for range rapid.IntRange(0, 2).Draw(t, "expressions") {
		r := corev1.NodeSelectorRequirement{Key: rapid.SampledFrom(labelKeys).Draw(t, "key"), Operator: rapid.SampledFrom(operators).Draw(t, "operator")}
		if slices.Contains(operators[:2], r.Operator) {
			r.Values = drawValues(t)
		}
		term.MatchExpressions = append(term.MatchExpressions, r)
	}
	if rapid.Bool().Draw(t, "fields") {
		term.MatchFields = []corev1.NodeSelectorRequirement{{
			Key: "metadata.name", Operator: rapid.SampledFrom(operators[:2]).Draw(t, "operator"), Values: []string{rapid.SampledFrom(hostNames).Draw(t, "name")},
		}}
	}
	return term
}

func drawBase(t *rapid.T) *yaml.RNode {
	var base appsv1.DaemonSet
	base.APIVersion, base.Kind, base.Name = "apps/v1", "DaemonSet", "agent"
	pod := &base.Spec.Template.Spec
	pod.NodeSelector = rapid.MapOfN(rapid.SampledFrom(labelKeys), rapid.SampledFrom(labelValues), 0, 1).Draw(t, "nodeSelector")
	if terms := rapid.SliceOfN(rapid.Custom(drawTerm), 0, 3).Draw(t, "terms"); len(terms) > 0 {
		pod.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: terms}}}
	}
	text, err := json.Marshal(base)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Items(t, string(text))[0]
}

// drawOverrides marks each override's pods with a priorityClassName, which tells whose they are.
func drawOverrides(t *rapid.T) nodeoverride.Overrides {
	var overrides nodeoverride.Overrides
	mark := func(text string) *yaml.Node {
		return testkit.Node(t, "spec: {template: {spec: {priorityClassName: '"+text+"'}}}")
	}
	label := rapid.Custom(func(t *rapid.T) nodeoverride.Label {
		return nodeoverride.Label{Key: rapid.SampledFrom(labelKeys).Draw(t, "key"), Values: drawValues(t)}
	})
	for _, label := range rapid.SliceOfNDistinct(label, 0, 4, markOf).Draw(t, "labels") {
		overrides.Labels = append(overrides.Labels, nodeoverride.LabelOverride{Label: label, Patch: mark(markOf(label))})
	}
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(hostNames), rapid.ID).Draw(t, "hosts") {
		overrides.Hosts = append(overrides.Hosts, nodeoverride.HostOverride{Name: name, Patch: mark(name)})
	}
	return overrides
}

func markOf(label nodeoverride.Label) string {
	return label.Key + "=" + strings.Join(slices.Sorted(slices.Values(label.Values)), ",")
}

func winner(overrides nodeoverride.Overrides, node *corev1.Node) string {
	listed := func(name string) bool {
		return slices.ContainsFunc(overrides.Hosts, func(host nodeoverride.HostOverride) bool { return host.Name == name })
	}
	if hostname := node.Labels[corev1.LabelHostname]; listed(hostname) {
		return hostname
	}
	if len(node.Name) > 63 && listed(node.Name) {
		return node.Name
	}
	for _, override := range slices.Backward(overrides.Labels) {
		if value, labelled := node.Labels[override.Label.Key]; labelled && slices.Contains(override.Label.Values, value) {
			return markOf(override.Label)
		}
	}
	return ""
}

// everyNode returns a node for each name and each choice of labels, present or not.
func everyNode() []*corev1.Node {
	var nodes []*corev1.Node
	for _, name := range append([]string{"other"}, hostNames...) {
		node := &corev1.Node{}
		node.Name, node.Labels = name, map[string]string{}
		nodes = append(nodes, node)
	}
	for _, key := range labelKeys {
		for _, without := range slices.Clone(nodes) {
			for _, value := range labelValues {
				node := without.DeepCopy()
				node.Labels[key] = value
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

type scheduled struct {
	mark     string
	affinity nodeaffinity.RequiredNodeAffinity
}

func schedulingOf(t *rapid.T, items []*yaml.RNode) []scheduled {
	var all []scheduled
	for _, item := range testkit.Items(t, testkit.Text(t, items)) {
		var daemonSet appsv1.DaemonSet
		if err := json.Unmarshal([]byte(tree.JSON(item.YNode())), &daemonSet); err != nil {
			t.Fatal(err)
		}
		pod := &corev1.Pod{Spec: daemonSet.Spec.Template.Spec}
		all = append(all, scheduled{pod.Spec.PriorityClassName, nodeaffinity.GetRequiredNodeAffinity(pod)})
	}
	return all
}

func runningOn(t *rapid.T, node *corev1.Node, all []scheduled) []string {
	var marks []string
	for _, s := range all {
		matches, err := s.affinity.Match(node)
		if err != nil {
			t.Fatal(err)
		}
		if matches {
			marks = append(marks, s.mark)
		}
	}
	return marks
}

func TestEachNodeOfTheBaseRunsTheVariantThatPrecedenceNames(t *testing.T) {
	nodes := everyNode()
	testkit.Property(t, func(t *rapid.T) {
		items, overrides := []*yaml.RNode{drawBase(t)}, drawOverrides(t)
		before := schedulingOf(t, items)
		items, err := nodeoverride.Filter{Overrides: map[string]nodeoverride.Overrides{"agent": overrides}}.Filter(items)
		if err != nil {
			t.Fatal(err)
		}
		after := schedulingOf(t, items)
		for _, node := range nodes {
			var want []string
			if len(runningOn(t, node, before)) > 0 {
				want = []string{winner(overrides, node)}
			}
			if got := runningOn(t, node, after); !slices.Equal(got, want) {
				t.Fatalf("the node %s %v runs %q, want %q:\n%s", node.Name, node.Labels, got, want, testkit.Text(t, items))
			}
		}
	})
}
