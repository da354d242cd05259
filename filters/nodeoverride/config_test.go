package nodeoverride_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestOverridesRoundTrip(t *testing.T) {
	const text = `
exclusive: true
stack: true
steadyLabel: example.com/steady
labels:
- {name: gpu, selector: {matchExpressions: [{key: gpu, operator: Exists}]}, conf: {a: {$append: "1"}, b: null}}
- {name: off-duty, label: {key: pool, values: [storage]}, skip: true}
hosts:
- {name: h, extends: [gpu], patch: {spec: {minReadySeconds: 5}}}
`
	var overrides nodeoverride.Overrides
	if err := k8syaml.UnmarshalStrict([]byte(text), &overrides); err != nil {
		t.Fatal(err)
	}
	written, err := k8syaml.Marshal(overrides)
	if err != nil {
		t.Fatal(err)
	}
	if !tree.Equal(testkit.Node(t, string(written)), testkit.Node(t, text)) {
		t.Fatalf("it came back as\n%s", written)
	}
	input := daemonSet("agent") + configMap
	filter := nodeoverride.Filter{Overrides: map[string]nodeoverride.Overrides{"agent": overrides}}
	items, err := filter.Filter(testkit.Items(t, input))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, testkit.Text(t, items), testkit.Text(t, mustApply(t,
		"{agent: "+tree.JSON(testkit.Node(t, text))+"}", input)))
}

func TestTheInstallationGivesTheNamespace(t *testing.T) {
	conf, filter := filtersOf(t, testkit.Node(t,
		"{conf: {ConfigMap/prod/other/a: all}, nodeOverrides: {prod/agent: {labels: [{name: x, "+
			"label: {key: k, values: [v]}, conf: {a: some}}]}}}"))
	conf.Installation.Namespace, filter.Installation.Namespace = "prod", "prod"
	input := daemonSet("agent") + strings.Replace(configMap, "name: etc", "name: etc, namespace: prod", 1) +
		strings.Replace(configMap, "etc", "other", 1)
	items, err := conf.Filter(testkit.Items(t, input))
	if err == nil {
		items, err = filter.Filter(items)
	}
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, strings.Join(namesOf(items), " "), "agent agent-x etc etc-x other")
	testkit.Same(t, tree.Text(items[4].YNode(), "data", "a"), "all")
}

func TestWhatIsAppliedAlreadyIsLeftAlone(t *testing.T) {
	conf, _ := filtersOf(t, testkit.Node(t, "conf: {ConfigMap/etc/a: {$append: z}, ConfigMap/other/a: {$append: z}}"))
	conf.Pending = func(_ *yaml.RNode, changes *yaml.Node) (*yaml.Node, error) {
		tree.Delete(changes, "ConfigMap/etc/a")
		return changes, nil
	}
	items, err := conf.Filter(testkit.Items(t, configMap+strings.Replace(configMap, "etc", "other", 1)))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, tree.Text(items[0].YNode(), "data", "a")+" "+tree.Text(items[1].YNode(), "data", "a"), "x xz")
}
