package nodeoverride_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/testkit"
)

// entries lists count label entries, whose format takes the entry's number.
func entries(count int, format string) string {
	var list strings.Builder
	for i := range count {
		fmt.Fprintf(&list, "{name: e%d, ", i)
		fmt.Fprintf(&list, format+"},", i)
	}
	return "labels: [" + list.String() + "]"
}

func TestStacksStopAt256Variants(t *testing.T) {
	const ownKey = "label: {key: k%d, values: [v]}"
	if items := mustApply(t, "{agent: {stack: true, "+entries(8, ownKey)+"}}", daemonSet("agent")); len(items) != 256 {
		t.Fatalf("8 entries make %d DaemonSets", len(items))
	}
	_, err := apply(t, "{agent: {stack: true, "+entries(60, ownKey)+"}}", daemonSet("agent"))
	testkit.Refused(t, err, "config:1", "labels[8]", "more than 256 variants")

	const oneKey = "label: {key: k, values: [v%d]}"
	mustApply(t, "{agent: {stack: true, "+entries(256, oneKey)+"}}", daemonSet("agent"))
	_, err = apply(t, "{agent: {stack: true, "+entries(257, oneKey)+"}}", daemonSet("agent"))
	testkit.Refused(t, err, "labels[256]", "more than 256 variants")
}

func TestSelectorsStopAt64Terms(t *testing.T) {
	const twoKeys = "selector: {matchLabels: {a%d: v, b%[1]d: v}}"
	mustApply(t, "{agent: {"+entries(6, twoKeys)+"}}", daemonSet("agent"))
	for _, count := range []int{7, 60} {
		_, err := apply(t, "{agent: {"+entries(count, twoKeys)+"}}", daemonSet("agent"))
		testkit.Refused(t, err, "config:1", "64", "one label of its own")
	}
	// Selectors on the same keys do not multiply.
	mustApply(t, "{agent: {"+entries(40, "selector: {matchLabels: {a: v%d, b: v}}")+"}}", daemonSet("agent"))
}

func TestLongAndCollidingStacksGetAHash(t *testing.T) {
	long := strings.Repeat("x", 53)
	items := mustApply(t, `{agent: {stack: true, steadyLabel: s, labels: [
		{name: a, label: {key: one, values: [a]}}, {name: b, label: {key: two, values: [b]}},
		{name: a-b, label: {key: two, values: [c]}}, {name: `+long+`, label: {key: two, values: [d]}}]}}`, daemonSet("agent"))
	testkit.Golden(t, "testdata/names.txt", strings.Join(namesOf(items), "\n")+"\n")
}

func TestFiltersInTurnGiveWhatEachGivesAlone(t *testing.T) {
	render := func(together bool) string {
		var items []*yaml.RNode
		var confs []nodeoverride.ConfFilter
		var list []nodeoverride.Filter
		record := &filters.Record{}
		for _, dir := range []string{"a", "b", "c/d"} {
			input := strings.ReplaceAll(daemonSet("agent")+configMap,
				"metadata: {name:", "metadata: {namespace: "+dir[:1]+", name:")
			for i, item := range testkit.Items(t, input) {
				host.SetPath(item, dir+"/agent.yaml", i)
				items = append(items, item)
			}
			conf, filter := filtersOf(t, testkit.Node(t,
				"{path: "+dir+"/strata.yaml, conf: {ConfigMap/etc/b: in "+dir+"}, "+
					"nodeOverrides: {agent: {hosts: [{name: h, conf: {a: in "+dir+"}}]}}}"))
			conf.Record, filter.Record = record, record
			confs, list = append(confs, conf), append(list, filter)
		}
		keep := func(result []*yaml.RNode, err error) {
			if err != nil {
				t.Fatal(err)
			}
			items = result
		}
		if together {
			keep(nodeoverride.ConfInTurn(items, confs, nil))
			keep(nodeoverride.InTurn(items, list, nil))
			return testkit.Text(t, items) + describe(record)
		}
		for _, conf := range confs {
			keep(conf.Filter(items))
		}
		for _, filter := range list {
			keep(filter.Filter(items))
		}
		return testkit.Text(t, items) + describe(record)
	}
	testkit.Same(t, render(true), render(false))
}
