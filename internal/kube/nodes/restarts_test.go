package nodes_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/kube/manifest"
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
	filter := nodeoverride.Filter{Record: &filters.Record{}}
	// The file named n3 lists the nodes n0 to n3.
	filter.ReadFile = func(name string) ([]byte, filters.Source, error) {
		table, _, _ := strings.Cut("name\nn0\nn1\nn2\nn3\nn4", name)
		return []byte(table + name), filters.Source{}, nil
	}
	if overrides != "" {
		filter.Overrides = map[string]nodeoverride.Overrides{"agent": parsed}
	}
	items, err := filter.Filter(testkit.Items(t, fmt.Sprintf(`
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec: {updateStrategy: {rollingUpdate: {%s}}, template: {spec: {containers: [{name: main, image: %s}]}}}
`, strategy, image)))
	if err != nil {
		t.Fatal(err)
	}
	return nodes.Side{Items: items, Record: filter.Record}
}

func templateOf(items []*yaml.RNode, id filters.ID) string {
	for _, item := range items {
		if manifest.IDOf(item) == id {
			return tree.JSON(tree.Get(item.YNode(), "spec", "template"))
		}
	}
	return ""
}

func TestMassRestarts(t *testing.T) {
	const (
		hosts    = "hosts: [{name: n0}, {name: n1}, {name: n2}]"
		rows     = "inventory: {from: n3}"
		moreRows = "inventory: {from: n4}"
		pool     = "labels: [{name: a, label: {key: pool, values: [a]}}]"
		steady   = "steadyLabel: steady, "
	)
	var ten []*corev1.Node
	for i := range 10 {
		node := &corev1.Node{}
		node.Name = fmt.Sprint("n", i)
		node.Labels = map[string]string{corev1.LabelHostname: node.Name}
		ten = append(ten, node)
	}
	known := nodes.NewSet(ten...)
	for name, c := range map[string]struct {
		strategy, old, current, image string
		set                           *nodes.Set
		want                          string // rolled, moved and allowed
	}{
		"a new image on hosts":           {"", hosts, hosts, "new", nil, "3 0 1"},
		"and on the default's nodes":     {"", hosts, hosts, "new", known, "4 0 1"},
		"within the budget":              {"maxUnavailable: 3", hosts, hosts, "new", nil, ""},
		"a percentage of unknown nodes":  {"maxUnavailable: 20%", hosts, hosts, "new", nil, ""},
		"a percentage of known nodes":    {"maxUnavailable: 20%", hosts, hosts, "new", known, "5 0 2"},
		"a surge stops no pod":           {"maxUnavailable: 0, maxSurge: 1", hosts, hosts, "new", nil, ""},
		"a new image on an inventory":    {"", rows, rows, "new", nil, ""},
		"a new row":                      {"", rows, moreRows, "old", nil, ""},
		"a new row for a known node":     {"", rows, moreRows, "old", known, "2 1 1"},
		"a new image on a pool":          {"maxUnavailable: 2", pool, pool, "new", nil, "4 0 2"},
		"a first inventory":              {"", "", rows, "old", nil, "0 4 1"},
		"from hosts to an inventory":     {"", hosts, rows, "old", nil, "0 4 1"},
		"the last override goes":         {"", hosts, "", "old", nil, "0 3 1"},
		"a steady label holds rows back": {"", steady + pool, steady + pool + ", " + rows, "old", nil, ""},
		"no override":                    {"", "", "", "new", nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			old, current := sideOf(t, "old", c.strategy, c.old), sideOf(t, c.image, c.strategy, c.current)
			rolls := func(id filters.ID) bool { return templateOf(old.Items, id) != templateOf(current.Items, id) }
			got := ""
			for _, restart := range nodes.MassRestarts(old, current, c.set, rolls) {
				got += fmt.Sprint(restart.Rolled, restart.Moved, restart.Allowed)
			}
			testkit.Same(t, got, c.want)
		})
	}
}
