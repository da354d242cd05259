package nodes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// recordOf applies overrides to the DaemonSets a and b.
func recordOf(t *testing.T, overrides string) *filters.Record {
	t.Helper()
	filter := nodeoverride.Filter{Record: &filters.Record{}}
	if err := structs.Decode(testkit.Node(t, overrides), "", &filter.Overrides); err != nil {
		t.Fatal(err)
	}
	const daemonSet = "---\n{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: %s}, spec: {template: {spec: {}}}}\n"
	if _, err := filter.Filter(testkit.Items(t, fmt.Sprintf(daemonSet+daemonSet, "a", "b"))); err != nil {
		t.Fatal(err)
	}
	return filter.Record
}

func TestLabelNotes(t *testing.T) {
	const none, one = "{a: {steadyLabel: s}}", "{a: {steadyLabel: s, hosts: [{name: h}]}}"
	long := strings.Repeat("long.", 13) + "example"
	for why, c := range map[string]struct{ old, current, want string }{
		"a new host":    {none, one, "after applying, run: kubectl label node -l kubernetes.io/hostname=h s-"},
		"a former host": {one, none, "before applying, run: kubectl label node -l kubernetes.io/hostname=h s=true"},
		"a host that only its node's name finds": {
			none, "{a: {steadyLabel: s, hosts: [{name: " + long + "}]}}", "run: kubectl label node " + long + " s-",
		},
		"a label that is given up":            {one, "{a: {hosts: [{name: h}]}}", "remove the label in batches"},
		"no label":                            {"{a: {}}", "{a: {hosts: [{name: h}]}}", ""},
		"a host that another DaemonSet keeps": {one, "{a: {steadyLabel: s}, b: {steadyLabel: s, hosts: [{name: h}]}}", ""},
	} {
		t.Run(why, func(t *testing.T) {
			notes := nodes.LabelNotes(recordOf(t, c.old), recordOf(t, c.current))
			if c.want == "" && len(notes) == 0 {
				return
			}
			if c.want == "" || len(notes) != 1 || !strings.HasSuffix(notes[0].Text, c.want) {
				t.Fatalf("got %v, want %q", notes, c.want)
			}
			testkit.Same(t, manifest.Name(notes[0].Base), "a")
		})
	}
}
