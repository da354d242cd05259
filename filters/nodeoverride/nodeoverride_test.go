package nodeoverride_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// config is the first document of a case.
type config struct {
	Why           string                            `json:"why"`
	Path          string                            `json:"path"`
	Conf          *yaml.Node                        `json:"conf"`
	NodeOverrides map[string]nodeoverride.Overrides `json:"nodeOverrides"`
}

func filtersOf(t testkit.Fataler, document *yaml.Node) (nodeoverride.ConfFilter, nodeoverride.Filter) {
	t.Helper()
	var c config
	if err := structs.Decode(document, "", &c); err != nil {
		t.Fatalf("%v", err)
	}
	within, source, record := scope.Of(c.Path), filters.Source{File: "config"}, &filters.Record{}
	return nodeoverride.ConfFilter{Conf: c.Conf, Scope: within, Source: source, Record: record},
		nodeoverride.Filter{Overrides: c.NodeOverrides, Scope: within, Source: source, Record: record}
}

func filterOf(t testkit.Fataler, document *yaml.Node) nodeoverride.Filter {
	t.Helper()
	_, filter := filtersOf(t, document)
	return filter
}

// Each testdata/*.yaml is a config and then the input. Its .golden file has the output and the record, or the refusal.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			documents := testkit.Items(t, string(text))
			conf, filter := filtersOf(t, documents[0].YNode())
			items, err := conf.Filter(documents[1:])
			if err == nil {
				items, err = filter.Filter(items)
			}
			if refuses := strings.HasPrefix(filepath.Base(path), "refuse-"); refuses != (err != nil) {
				t.Fatalf("got the error %v", err)
			}
			got := fmt.Sprintln(err)
			if err == nil {
				got = testkit.Text(t, items) + describe(filter.Record)
			} else if strings.Contains(got, "hunter2") {
				t.Fatalf("the message shows a value: %v", err)
			}
			testkit.Golden(t, strings.TrimSuffix(path, ".yaml")+".golden", got)
		})
	}
}

func describe(record *filters.Record) string {
	var text strings.Builder
	for _, change := range record.Changes {
		fmt.Fprintf(&text, "# %s: %s: %s %s", change.Source, change.Layer, change.Action, change.Resource)
		if change.From != nil {
			fmt.Fprintf(&text, " from %s", manifest.Name(change.From))
		}
		for _, field := range change.Fields {
			fmt.Fprintf(&text, "\n#     %s (line %d)", field.Path, field.Line)
		}
		text.WriteString("\n")
	}
	for _, variant := range record.Variants {
		fmt.Fprintf(&text,
			"# variant %q of %s is %s\n", variant.ID, manifest.Name(variant.Base), manifest.Name(variant.Item))
	}
	for _, warning := range record.Warnings {
		fmt.Fprintf(&text, "# warning: %v\n", warning)
	}
	return text.String()
}

// daemonSet mounts the ConfigMap etc.
func daemonSet(name string) string {
	return `---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ` + name + `}
spec:
  selector: {matchLabels: {app: ` + name + `}}
  template:
    metadata: {labels: {app: ` + name + `}}
    spec:
      containers: [{name: main, volumeMounts: [{name: etc, mountPath: /etc/app}]}]
      volumes: [{name: etc, configMap: {name: etc}}]
`
}

const configMap = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: etc}, data: {a: x, b: x}}\n"

func apply(t *testing.T, overrides, input string) ([]*yaml.RNode, error) {
	t.Helper()
	return filterOf(t, testkit.Node(t, "nodeOverrides: "+overrides)).Filter(testkit.Items(t, input))
}

func mustApply(t *testing.T, overrides, input string) []*yaml.RNode {
	t.Helper()
	items, err := apply(t, overrides, input)
	if err != nil {
		t.Fatal(err)
	}
	return items
}

func namesOf(items []*yaml.RNode) []string {
	var names []string
	for _, item := range items {
		names = append(names, manifest.Name(item))
	}
	return names
}

// Clusters run these names: a change here replaces their pods. The hashes are from sha256sum.
func TestNamesAreKeptForEver(t *testing.T) {
	long := strings.Repeat("rack-1.", 10) + "example"
	for _, c := range [][3]string{
		{"agent", "hosts: [{name: Host1.fqdn}]", "agent-host1-fqdn-bab8444c"},
		{"agent", "hosts: [{name: " + long + "}]", "agent-rack-1-rack-1-rack-1-rack-1-rack-1-rack-1-rack-1-2a74a046"},
		{"agent", "labels: [{label: {key: compute-type, values: [sriov, dpdk]}}]", "agent-dpdk-sriov-d936ac20"},
		{"agent", "labels: [{label: {key: a.io/edge, values: ['']}}]", "agent-92bf68a7"},
		{"agent", "labels: [{name: fast, label: {key: a, values: [b]}}]", "agent-fast"},
		{"agent", "steadyLabel: s", "agent-steady"},
		{strings.Repeat("a", 51), "hosts: [{name: a.b}]", strings.Repeat("a", 51) + "-a-583ab6b2"},
		{strings.Repeat("a", 54), "hosts: [{name: a.b}]", strings.Repeat("a", 54) + "-583ab6b2"},
	} {
		testkit.Same(t, namesOf(mustApply(t, "{"+c[0]+": {"+c[1]+"}}", daemonSet(c[0])))[1], c[2])
	}
}

func TestAddingAnOverrideRenamesNothing(t *testing.T) {
	input := configMap + daemonSet("dhcp") + daemonSet("router")
	few := mustApply(t, "{router: {hosts: [{name: b, conf: {a: y}}]}}", input)
	many := mustApply(t, "{router: {hosts: [{name: a, conf: {a: z}}, {name: b, conf: {a: y}}]}, "+
		"dhcp: {hosts: [{name: b, conf: {a: z}}]}}", input)
	for _, item := range few {
		at := slices.Index(namesOf(many), manifest.Name(item))
		if at < 0 {
			t.Fatalf("%s is not among %v", manifest.Name(item), namesOf(many))
		}
		if name := manifest.Name(item); name != "router" && name != "dhcp" {
			testkit.Same(t, testkit.Text(t, many[at:at+1]), testkit.Text(t, []*yaml.RNode{item}))
		}
	}
}

func TestKeysFindTheirDaemonSet(t *testing.T) {
	for _, c := range [][3]string{
		{"nova_compute", "nova-compute-default", "nova-compute-default-x"},
		{"nova_compute", "compute", "compute-x"},
		{"neutron_ovs_agent", "neutron-ovs-agent", "neutron-ovs-agent-x"},
		{"default/agent", "agent", "agent-x"},
		{"default/a_b", "a-b", "a-b-x"},
	} {
		items := mustApply(t,
			"{"+c[0]+": {labels: [{name: x, label: {key: a, values: [b]}}]}}", daemonSet(c[1])+daemonSet("other"))
		testkit.Same(t, namesOf(items)[1], c[2])
	}
}

func TestTheContentHashFollowsTheChangedFiles(t *testing.T) {
	hashOf := func(conf string) string {
		items := mustApply(t, "{agent: {hosts: [{name: h, conf: "+conf+"}]}}", daemonSet("agent")+configMap)
		return tree.Text(items[1].YNode(), "spec", "template", "metadata", "annotations", "strata.krm/content-hash")
	}
	testkit.Same(t, hashOf("{a: 1, b: 2}"), hashOf("{b: 2, a: 1}"))
	testkit.Same(t, hashOf("{a: x}"), "")
	hashes := []string{hashOf("{a: 1, b: 2}"), hashOf("{a: 2, b: 1}"), hashOf("{a: ''}"), hashOf("{a: null}")}
	if slices.Sort(hashes); len(slices.Compact(slices.Clone(hashes))) != len(hashes) {
		t.Fatalf("different files have one hash: %v", hashes)
	}
}

func TestACopyHoldsOneMebibyteAtMost(t *testing.T) {
	const limit = 1 << 20
	secret := "---\n{apiVersion: v1, kind: Secret, metadata: {name: etc}, data: {a: eA==, b: eA==}}\n"
	for _, input := range []string{
		daemonSet("agent") + configMap,
		strings.Replace(daemonSet("agent"), "configMap: {name:", "secret: {secretName:", 1) + secret,
	} {
		mustApply(t, "{agent: {hosts: [{name: h, conf: {a: "+strings.Repeat("y", limit-1)+"}}]}}", input)
		_, err := apply(t, "{agent: {hosts: [{name: h, conf: {a: "+strings.Repeat("y", limit)+"}}]}}", input)
		testkit.Refused(t, err, "1048577 bytes", "1 MiB")
	}
}

func TestASecondSetOfOverridesIsRefused(t *testing.T) {
	once := testkit.Text(t, mustApply(t,
		"{agent: {labels: [{name: x, label: {key: a, values: [b]}}]}}", daemonSet("agent")))
	_, err := apply(t, "{agent: {hosts: [{name: h}]}, agent-x: {hosts: [{name: h}]}}", once)
	testkit.Refused(t, err, "has the variant agent-x already", "agent-x is a variant already")
}

func TestCopiesHaveTheOriginOfTheirOriginal(t *testing.T) {
	items := testkit.Items(t, daemonSet("agent")+configMap)
	host.SetPath(items[0], "app/agent.yaml", 0)
	host.SetPath(items[1], "app/etc.yaml", 0)
	filter := filterOf(t, testkit.Node(t, "nodeOverrides: {agent: {hosts: [{name: h, conf: {a: y}}]}}"))
	items, err := filter.Filter(items)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, item := range items {
		got = append(got, filter.Record.Origin(item).Path+"="+host.Path(item))
	}
	testkit.Same(t, strings.Join(got,
		" "), "app/agent.yaml=app/agent.yaml app/agent.yaml= app/etc.yaml=app/etc.yaml app/etc.yaml=")
}

func BenchmarkHosts(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var overrides nodeoverride.Overrides
			for i := range count {
				overrides.Hosts = append(overrides.Hosts, nodeoverride.HostOverride{
					Name: fmt.Sprint("host", i), Conf: testkit.Node(b, "a: y"),
				})
			}
			filter := nodeoverride.Filter{Overrides: map[string]nodeoverride.Overrides{"agent": overrides}}
			for b.Loop() {
				if _, err := filter.Filter(testkit.Items(b, daemonSet("agent")+configMap)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
