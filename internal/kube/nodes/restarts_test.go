package nodes_test

import (
	"cmp"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func sideOf(t *testing.T, image, strategy, overrides string) nodes.Side {
	var parsed nodeoverride.Overrides
	if err := structs.Decode(testkit.Node(t, "{"+overrides+"}"), "", &parsed); err != nil {
		t.Fatal(err)
	}
	filter := nodeoverride.Filter{Record: &filters.Record{}, ReadFile: func(name string) ([]byte, filters.Source, error) {
		return []byte("name\nn0\nn1\nn2\n" + name), filters.Source{}, nil
	}}
	if overrides != "" {
		filter.Overrides = map[string]nodeoverride.Overrides{"agent": parsed}
	}
	items, err := filter.Filter(testkit.Items(t, fmt.Sprintf(`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent},
  spec: {updateStrategy: {rollingUpdate: {%s}}, template: {spec: {containers: [{name: main, image: %s}]}}}}`, strategy, image)))
	if err != nil {
		t.Fatal(err)
	}
	return nodes.Side{Items: items, Record: filter.Record}
}

func templateOf(items []*yaml.RNode, id filters.ID) string {
	for _, item := range items {
		if filters.IDOf(item) == id {
			return tree.JSON(tree.Get(item.YNode(), "spec", "template"))
		}
	}
	return ""
}

func TestMassRestarts(t *testing.T) {
	const (
		hosts  = "hosts: [{name: n0}, {name: n1}, {name: n2}]"
		rows   = "inventory: {from: n3}"
		pool   = "labels: [{name: a, label: {key: pool, values: [a]}}]"
		steady = "steadyLabel: steady, "
	)
	var ten []*corev1.Node
	for i := range 10 {
		node := &corev1.Node{}
		node.Name = fmt.Sprint("n", i)
		node.Labels = map[string]string{corev1.LabelHostname: node.Name}
		ten = append(ten, node)
	}
	for name, c := range map[string]struct {
		strategy, old, current, image string
		set                           *nodes.Set
		want                          string // rolled, moved and allowed
	}{
		"a new image on hosts":           {old: hosts, current: hosts, image: "new", want: "3 0 1"},
		"and on the default's nodes":     {old: hosts, current: hosts, image: "new", set: nodes.NewSet(ten...), want: "4 0 1"},
		"within the budget":              {strategy: "maxUnavailable: 3", old: hosts, current: hosts, image: "new"},
		"a percentage of unknown nodes":  {strategy: "maxUnavailable: 20%", old: hosts, current: hosts, image: "new"},
		"a percentage of known nodes":    {"maxUnavailable: 20%", hosts, hosts, "new", nodes.NewSet(ten...), "5 0 2"},
		"a surge stops no pod":           {strategy: "maxUnavailable: 0, maxSurge: 1", old: hosts, current: hosts, image: "new"},
		"a new image on an inventory":    {old: rows, current: rows, image: "new"},
		"a new row":                      {old: rows, current: "inventory: {from: \"n3\\nn4\"}"},
		"a new row for a known node":     {old: rows, current: "inventory: {from: \"n3\\nn4\"}", set: nodes.NewSet(ten...), want: "2 1 1"},
		"a new image on a pool":          {strategy: "maxUnavailable: 2", old: pool, current: pool, image: "new", want: "4 0 2"},
		"a first inventory":              {current: rows, want: "0 4 1"},
		"from hosts to an inventory":     {old: hosts, current: rows, want: "0 4 1"},
		"the last override goes":         {old: hosts, want: "0 3 1"},
		"a steady label holds rows back": {old: steady + pool, current: steady + pool + ", " + rows},
		"no override":                    {image: "new"},
	} {
		t.Run(name, func(t *testing.T) {
			old, current := sideOf(t, "old", c.strategy, c.old), sideOf(t, cmp.Or(c.image, "old"), c.strategy, c.current)
			rolls := func(id filters.ID) bool { return templateOf(old.Items, id) != templateOf(current.Items, id) }
			got := ""
			for _, restart := range nodes.MassRestarts(old, current, c.set, rolls) {
				got += fmt.Sprint(restart.Rolled, restart.Moved, restart.Allowed)
			}
			testkit.Same(t, got, c.want)
		})
	}
}
