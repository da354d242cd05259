package explain_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/explain"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Few keys and values, so that overrides and nodes meet often.
var (
	keys   = rapid.SampledFrom([]string{"rack", "nic", corev1.LabelHostname})
	values = rapid.SampledFrom([]string{"a", "b", "c"})
	hosts  = rapid.SampledFrom([]string{"a", "b", "c", strings.Repeat("long.", 13) + "a"})
)

func drawRepository(t *rapid.T) fstest.MapFS {
	label := rapid.Custom(func(t *rapid.T) string {
		chosen := rapid.SliceOfNDistinct(values, 1, 2, rapid.ID).Draw(t, "values")
		form := rapid.SampledFrom([]string{
			"label: {key: %s, values: [%s]}",
			"selector: {matchExpressions: [{key: %s, operator: NotIn, values: [%s]}]}",
			"selector: {matchLabels: {rack: a}, matchExpressions: [{key: %s, operator: In, values: [%s]}]}",
		}).Draw(t, "form")
		return fmt.Sprintf(form, keys.Draw(t, "key"), strings.Join(slices.Sorted(slices.Values(chosen)), ", "))
	})
	pod := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf(rapid.SampledFrom([]string{
			"{priorityClassName: '%s-%s'}",
			"{nodeSelector: {%s: %s}}",
			"{affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: " +
				"[{matchExpressions: [{key: %s, operator: NotIn, values: [%s]}]}]}}}}",
		}).Draw(t, "form"), keys.Draw(t, "key"), values.Draw(t, "value"))
	})
	changes := rapid.Custom(func(t *rapid.T) string {
		if rapid.IntRange(0, 4).Draw(t, "skip") == 4 {
			return "skip: true"
		}
		return fmt.Sprintf("patch: {spec: {template: {spec: %s}}}", pod.Draw(t, "patch"))
	})
	config := "apiVersion: strata.krm/v1alpha1\nkind: Strata\nmetadata: {name: " +
		"nodes}\nspec:\n  nodeOverrides:\n    agent:\n"
	config += fmt.Sprintf("      stack: %t\n      steadyLabel: %q\n      labels:\n",
		rapid.Bool().Draw(t, "stack"), rapid.SampledFrom([]string{"", "steady"}).Draw(t, "steadyLabel"))
	for i, label := range rapid.SliceOfNDistinct(label, 1, 4, rapid.ID).Draw(t, "labels") {
		config += fmt.Sprintf("      - {name: l%d, %s, %s}\n", i, label, changes.Draw(t, "changes"))
	}
	config += "      hosts:\n"
	for _, name := range rapid.SliceOfDistinct(hosts, rapid.ID).Draw(t, "hosts") {
		config += fmt.Sprintf("      - {name: %s, %s}\n", name, changes.Draw(t, "changes"))
	}
	base := fmt.Sprintf("{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: %s}}}",
		pod.Draw(t, "base"))
	return fstest.MapFS{"agent.yaml": {Data: []byte(base)}, "strata.yaml": {Data: []byte(config)}}
}

// matching asks the scheduler's own matcher about the manifests, and knows nothing of the record.
func matching(t *rapid.T, result *render.Result, node *corev1.Node) (names []string) {
	for _, item := range result.Items() {
		var daemonSet appsv1.DaemonSet
		if err := json.Unmarshal([]byte(tree.JSON(item.YNode())), &daemonSet); err != nil {
			t.Fatal(err)
		}
		pod := &corev1.Pod{Spec: daemonSet.Spec.Template.Spec}
		if matches, err := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node); err != nil {
			t.Fatal(err)
		} else if matches {
			names = append(names, daemonSet.Name)
		}
	}
	return names
}

func TestTheVariantNamedIsTheOneWhoseAffinityMatches(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		repository, err := render.Open(drawRepository(t), render.Options{})
		if err != nil {
			t.Fatal(err)
		}
		result := repository.Render(repository.Clusters()[0])
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		for range 20 {
			node := &corev1.Node{}
			node.Name, node.Labels = hosts.Draw(t, "name"), rapid.MapOf(keys, values).Draw(t, "node")
			if rapid.Bool().Draw(t, "steady") {
				node.Labels["steady"] = ""
			}
			single, singleErr := explain.Node(result.Record, node, false)
			table, tableErr := explain.Nodes(result, nodes.NewSet(node))
			if singleErr != nil || tableErr != nil {
				t.Fatal(singleErr, tableErr)
			}
			var named, listed []string
			if choice := single.DaemonSets[0]; choice.Runs {
				named = []string{choice.Variant}
			}
			for _, row := range table.DaemonSets[0].Variants {
				if len(row.Nodes) > 0 {
					listed = append(listed, row.Name)
				}
			}
			if want := matching(t, result, node); !slices.Equal(named, want) || !slices.Equal(listed, want) {
				t.Fatalf(
					"%s %v runs %q, but --node says %q and --nodes %q", node.Name, node.Labels, want, named, listed)
			}
		}
	})
}
