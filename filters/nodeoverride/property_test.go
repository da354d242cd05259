package nodeoverride_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const steadyLabel = "example.com/steady"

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
		r := corev1.NodeSelectorRequirement{
			Key:      rapid.SampledFrom(labelKeys).Draw(t, "key"),
			Operator: rapid.SampledFrom(operators).Draw(t, "operator"),
		}
		if slices.Contains(operators[:2], r.Operator) {
			r.Values = drawValues(t)
		}
		term.MatchExpressions = append(term.MatchExpressions, r)
	}
	if rapid.Bool().Draw(t, "fields") {
		term.MatchFields = []corev1.NodeSelectorRequirement{{
			Key: "metadata.name", Operator: rapid.SampledFrom(operators[:2]).Draw(t, "operator"),
			Values: []string{rapid.SampledFrom(hostNames).Draw(t, "name")},
		}}
	}
	return term
}

func drawBase(t *rapid.T) *yaml.RNode {
	var base appsv1.DaemonSet
	base.APIVersion, base.Kind, base.Name = "apps/v1", "DaemonSet", "agent"
	pod := &base.Spec.Template.Spec
	etc := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "etc"}}
	pod.Volumes = []corev1.Volume{{Name: "etc", VolumeSource: corev1.VolumeSource{ConfigMap: etc}}}
	pod.Containers = []corev1.Container{{Args: []string{"base"}, VolumeMounts: []corev1.VolumeMount{{Name: "etc"}}}}
	pod.NodeSelector = rapid.MapOfN(rapid.SampledFrom(labelKeys),
		rapid.SampledFrom(labelValues), 0, 1).Draw(t, "nodeSelector")
	if terms := rapid.SliceOfN(rapid.Custom(drawTerm), 0, 3).Draw(t, "terms"); len(terms) > 0 {
		required := &corev1.NodeSelector{NodeSelectorTerms: terms}
		pod.Affinity = &corev1.Affinity{
			NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required},
		}
	}
	text, err := json.Marshal(base)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Items(t, string(text))[0]
}

func drawSelector(t *rapid.T) *metav1.LabelSelector {
	selector := &metav1.LabelSelector{
		MatchLabels: rapid.MapOfN(rapid.SampledFrom(labelKeys),
			rapid.SampledFrom(labelValues), 0, 1).Draw(t, "matchLabels"),
	}
	for _, r := range drawTerm(t).MatchExpressions {
		selector.MatchExpressions = append(selector.MatchExpressions,
			metav1.LabelSelectorRequirement{
				Key: r.Key, Operator: metav1.LabelSelectorOperator(r.Operator), Values: r.Values,
			})
	}
	return selector
}

// drawOverrides has each entry add its name to a file and to the pod's arguments, which so tell what a node got.
func drawOverrides(t *rapid.T) nodeoverride.Overrides {
	overrides := nodeoverride.Overrides{Stack: rapid.Bool().Draw(t, "stack")}
	if rapid.Bool().Draw(t, "steady") {
		overrides.SteadyLabel = steadyLabel
	}
	changes := func(name string) (skip bool, conf, patch *yaml.Node) {
		if rapid.IntRange(0, 4).Draw(t, "skip") == 4 {
			return true, nil, nil
		}
		return false, testkit.Node(t, "trail: {$append: ' "+name+"'}"),
			testkit.Node(t, "[{op: add, path: /spec/template/spec/containers/0/args/-, value: '"+name+"'}]")
	}
	var extendable []string
	// With these names, the id of a stack can be that of another.
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"p", "q", "p-q", "r"}),
		rapid.ID).Draw(t, "labels") {
		entry := nodeoverride.LabelOverride{Name: name}
		if rapid.Bool().Draw(t, "selector") {
			entry.Selector = drawSelector(t)
		} else {
			entry.Label = nodeoverride.Label{Key: rapid.SampledFrom(labelKeys).Draw(t, "key"), Values: drawValues(t)}
		}
		entry.Skip, entry.Conf, entry.Patch = changes(name)
		if !entry.Skip {
			extendable = append(extendable, name)
		}
		overrides.Labels = append(overrides.Labels, entry)
	}
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(hostNames), rapid.ID).Draw(t, "hosts") {
		entry := nodeoverride.HostOverride{Name: name}
		entry.Skip, entry.Conf, entry.Patch = changes(name)
		if !entry.Skip && len(extendable) > 0 {
			entry.Extends = new(rapid.SliceOfDistinct(rapid.SampledFrom(extendable), rapid.ID).Draw(t, "extends"))
		}
		overrides.Hosts = append(overrides.Hosts, entry)
	}
	return overrides
}

func selects(t *rapid.T, entry nodeoverride.LabelOverride, node *corev1.Node) bool {
	if entry.Selector == nil {
		value, labelled := node.Labels[entry.Label.Key]
		return labelled && slices.Contains(entry.Label.Values, value)
	}
	selector, err := metav1.LabelSelectorAsSelector(entry.Selector)
	if err != nil {
		t.Fatal(err)
	}
	return selector.Matches(labels.Set(node.Labels))
}

// entriesFor restates the rules of precedence: it returns the names that a node gets, in order, or false for no pod.
func entriesFor(t *rapid.T, overrides nodeoverride.Overrides, node *corev1.Node) (names []string, hasPod bool) {
	_, steady := node.Labels[overrides.SteadyLabel]
	knownAs := []string{node.Labels[corev1.LabelHostname]}
	if len(node.Name) > 63 {
		knownAs = append(knownAs, node.Name)
	}
	for _, name := range knownAs {
		for _, host := range overrides.Hosts {
			if host.Name == name && !steady {
				return append(slices.Clone(*cmp.Or(host.Extends, new([]string))), name), !host.Skip
			}
		}
	}
	hasPod = true
	for _, entry := range overrides.Labels {
		switch {
		case !selects(t, entry, node):
		case overrides.Stack:
			names, hasPod = append(names, entry.Name), hasPod && !entry.Skip
		default:
			names, hasPod = []string{entry.Name}, !entry.Skip
		}
	}
	return names, hasPod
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
	for _, without := range slices.Clone(nodes) {
		node := without.DeepCopy()
		node.Labels[steadyLabel] = ""
		nodes = append(nodes, node)
	}
	return nodes
}

type scheduled struct {
	mark     string
	affinity nodeaffinity.RequiredNodeAffinity
}

func schedulingOf(t *rapid.T, items []*yaml.RNode) []scheduled {
	var all []scheduled
	items, trails := testkit.Items(t, testkit.Text(t, items)), map[string]string{}
	for _, item := range items {
		trails[manifest.Name(item)] = tree.Text(item.YNode(), "data", "trail")
	}
	if len(trails) != len(items) {
		t.Fatalf("names repeat: %v", namesOf(items))
	}
	for _, item := range items {
		if manifest.Kind(item) != "DaemonSet" {
			continue
		}
		var daemonSet appsv1.DaemonSet
		if err := json.Unmarshal([]byte(tree.JSON(item.YNode())), &daemonSet); err != nil {
			t.Fatal(err)
		}
		pod := &corev1.Pod{Spec: daemonSet.Spec.Template.Spec}
		mark := trails[pod.Spec.Volumes[0].ConfigMap.Name] + "; " + strings.Join(pod.Spec.Containers[0].Args, " ")
		all = append(all, scheduled{mark, nodeaffinity.GetRequiredNodeAffinity(pod)})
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

const trailMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: etc}, data: {trail: base}}"

func split(t *rapid.T, base *yaml.RNode, overrides nodeoverride.Overrides) []*yaml.RNode {
	filter := nodeoverride.Filter{Overrides: map[string]nodeoverride.Overrides{"agent": overrides}}
	items, err := filter.Filter(append(testkit.Items(t, trailMap), base.Copy()))
	if err != nil && strings.Contains(err.Error(), "is given twice") {
		t.Skip("two entries select the same nodes, and do not stack")
	}
	if err != nil {
		t.Fatal(err)
	}
	return items
}

func TestEachNodeOfTheBaseRunsOnePodWithWhatPrecedenceNames(t *testing.T) {
	nodes := everyNode()
	testkit.Property(t, func(t *rapid.T) {
		base, overrides := drawBase(t), drawOverrides(t)
		items := split(t, base, overrides)
		before, after := schedulingOf(t, []*yaml.RNode{base}), schedulingOf(t, items)
		for _, node := range nodes {
			var want []string
			if names, hasPod := entriesFor(t, overrides, node); hasPod && len(runningOn(t, node, before)) > 0 {
				trail := strings.Join(append([]string{"base"}, names...), " ")
				want = []string{trail + "; " + trail}
			}
			if got := runningOn(t, node, after); !slices.Equal(got, want) {
				t.Fatalf(
					"the node %s %v runs %q, want %q:\n%s", node.Name, node.Labels, got, want, testkit.Text(t, items))
			}
		}
	})
}

func TestHostsDoNotChangeTheSteadyTwins(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		base, overrides := drawBase(t), drawOverrides(t)
		overrides.SteadyLabel = steadyLabel
		twins := func() string {
			return testkit.Text(t, slices.DeleteFunc(split(t, base, overrides), func(item *yaml.RNode) bool {
				return !strings.HasSuffix(manifest.Name(item), "-steady")
			}))
		}
		withHosts := twins()
		if withHosts == "" {
			t.Fatal("there is no twin")
		}
		overrides.Hosts = nil
		testkit.Same(t, twins(), withHosts)
	})
}
