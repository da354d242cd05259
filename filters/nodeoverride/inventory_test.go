package nodeoverride_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// runWith runs a config whose inventory is table.
func runWith(t testkit.Fataler, config, table, input string) ([]*yaml.RNode, *filters.Record, error) {
	t.Helper()
	filter := filterOf(t, testkit.Node(t, config))
	filter.ReadFile = func(name string) ([]byte, filters.Source, error) {
		return []byte(table), filters.Source{File: name}, nil
	}
	items, err := filter.Filter(testkit.Items(t, input))
	return items, filter.Record, err
}

func mustRun(t testkit.Fataler, config, table, input string) ([]*yaml.RNode, *filters.Record) {
	t.Helper()
	items, record, err := runWith(t, config, table, input)
	if err != nil {
		t.Fatalf("%v\n%s", err, config)
	}
	return items, record
}

// sharedIn returns each DaemonSet that rows have, with the first of them and their number.
func sharedIn(record *filters.Record) []string {
	var shared []string
	for _, v := range record.Variants {
		if v.Rows != nil {
			shared = append(shared, fmt.Sprint(manifest.Name(v.Item), " ", v.Rows[0].Host, " ", len(v.Rows)))
		}
	}
	return shared
}

func each(entry string) string {
	return "nodeOverrides: {agent: {inventory: {from: hosts.csv, each: {" + entry + "}}}}"
}

func tableOf(rows int, cell func(row int) string) string {
	var table strings.Builder
	table.WriteString("name,x\n")
	for i := range rows {
		fmt.Fprintf(&table, "n%04d,%s\n", i, cell(i))
	}
	return table.String()
}

func nodeNamed(name string) *corev1.Node {
	node := &corev1.Node{}
	node.Name = name
	return node
}

func TestEqualFilesAreStoredOnce(t *testing.T) {
	table := tableOf(300, func(i int) string { return fmt.Sprint("content-", i%3) })
	for entry, daemonSets := range map[string]int{"": 1, `, env: {NODE: "{{ .Host.name }}"}`: 300} {
		items, record := mustRun(t, each(`conf: {a: "{{ .Host.x }}"}`+entry), table, daemonSet("agent")+configMap)
		stored := strings.Count(testkit.Text(t, items), "content-")
		if stored != 3 || len(sharedIn(record)) != daemonSets {
			t.Errorf("%d files are stored for %d DaemonSets, want 3 for %d", stored, len(sharedIn(record)), daemonSets)
		}
	}
}

// Clusters run these names. The hash is that of `printf 'rows:"edge"' | sha256sum`.
func TestAGroupsNameDependsOnNothingButItsDifference(t *testing.T) {
	const entry = `conf: {a: "{{ .Host.name }}"}, env: {MODE: "{{ .Host.x }}"}`
	few, record := mustRun(t, each(entry), "name,x\nn2,edge\nn3,edge", daemonSet("agent")+configMap)
	testkit.Same(t, sharedIn(record)[0], "agent-inventory-955984ec n2 2")

	many, _ := mustRun(t, each(entry), "name,x\nn3,edge\nn1,core\nn2,edge", daemonSet("agent")+configMap)
	group := slices.Index(namesOf(many), manifest.Name(few[1]))
	testkit.Same(t, testkit.Text(t, many[group:group+1]), testkit.Text(t, few[1:2]))

	_, record = mustRun(t, each(entry+", args: {--debug: true}"), "name,x\nn0,edge\nn3,edge",
		strings.Replace(daemonSet("agent"), "name: main", "name: main, image: new", 1)+configMap)
	testkit.Same(t, sharedIn(record)[0], "agent-inventory-955984ec n0 2")
}

// The kubelet would empty the directory of a running pod whose volume gets new content.
func TestNoStoreOfASharedVolumeChangesUnderItsName(t *testing.T) {
	sources := func(store string) string {
		items, _ := mustRun(t, each(`conf: {a: "{{ .Host.x }}"}`), "name,x\nn1,1\nn2,2", daemonSet("agent")+store)
		return tree.JSON(tree.Get(items[1].YNode(), "spec", "template", "spec", "volumes"))
	}
	if before := sources(configMap); before == sources(strings.Replace(configMap, "b: x", "b: changed", 1)) {
		t.Fatalf("a file that no row changes has changed, and the volume is still %s", before)
	}
}

func TestALargeGroupIsSplitAndEachObjectFitsAnAnnotation(t *testing.T) {
	const rows = 2000
	text := func(i int) string { return fmt.Sprint(i, strings.Repeat("<", 100)) }
	items, record := mustRun(t, each(`conf: {a: "{{ .Host.x }}"}`), tableOf(rows, text), daemonSet("agent")+configMap)
	for _, item := range items {
		if spelled, _ := json.Marshal(tree.Value(item.YNode())); len(spelled) > 256<<10 {
			t.Errorf("%s has %d bytes", manifest.IDOf(item), len(spelled))
		}
	}
	if shared := sharedIn(record); len(shared) != 2 || !strings.HasPrefix(shared[1], "agent-inventory-2 ") {
		t.Errorf("want two parts, got %v", shared)
	}
	c := clusterOf(t, items)
	for i := 0; i < rows; i += 333 {
		pods := c.podsOn(nodeNamed(fmt.Sprintf("n%04d", i)))
		if len(pods) != 1 || !strings.Contains(c.view(pods[0]), `/etc/app/a 644 "`+text(i)+`"`) {
			t.Errorf("row %d has %d pods, or not its own file", i, len(pods))
		}
	}
}

func TestRowsShareADaemonSetOnlyIfTheirMountsCanDiffer(t *testing.T) {
	const (
		whole   = "volumeMounts: [{name: etc, mountPath: /etc/app}]"
		oneFile = "volumeMounts: [{name: etc, mountPath: /etc/app/a, subPath: a}]"
		plain   = "configMap: {name: etc}"
	)
	beside := func(source string) string { return "projected: {sources: [{" + plain + "}, {" + source + "}]}" }
	for _, c := range []struct {
		container, volume string
		daemonSets        int
	}{
		{whole, plain, 1},
		{oneFile, beside("serviceAccountToken: {path: token}"), 1},
		{whole, beside("serviceAccountToken: {path: token}"), 2},
		{whole, beside("downwardAPI: {items: [{path: labels}]}"), 2},
		{whole, beside("secret: {name: made-elsewhere}"), 2},
		{"volumeMounts: [{name: etc, mountPath: /etc/app}, {name: certs, mountPath: /etc/app/certs}]", plain, 2},
		{"volumeMounts: [{name: etc, mountPath: /var/run/secrets}]", plain, 2},
		{"volumeMounts: [{name: etc, mountPath: /a, subPathExpr: $(A)}]", plain, 2},
		{"volumeMounts: [{name: etc, mountPath: /etc/app}, {name: etc, mountPath: /a, subPath: ..data/a}]", plain, 2},
		{whole + ", envFrom: [{configMapRef: {name: etc}}]", plain, 2},
	} {
		input := strings.NewReplacer(whole, c.container, plain, c.volume).Replace(daemonSet("agent")) + configMap
		_, record := mustRun(t, each(`conf: {a: "{{ .Host.x }}"}`), "name,x\nn1,1\nn2,2\nn3,2", input)
		if shared := sharedIn(record); len(shared) != c.daemonSets {
			t.Errorf("with %s and %s, the DaemonSets are %v, want %d", c.container, c.volume, shared, c.daemonSets)
		}
	}
}

func TestANewRowLeavesMostStoresAsTheyAre(t *testing.T) {
	table := tableOf(200, func(i int) string { return fmt.Sprint(i, strings.Repeat("x", 10_000)) })
	before, _ := mustRun(t, each(`conf: {a: "{{ .Host.x }}"}`), table, daemonSet("agent")+configMap)
	after, _ := mustRun(t, each(`conf: {a: "{{ .Host.x }}"}`), table+"n0001a,"+strings.Repeat("y", 10_000),
		daemonSet("agent")+configMap)
	added := slices.DeleteFunc(namesOf(after), func(name string) bool { return slices.Contains(namesOf(before), name) })
	if len(before) < 10 || len(added) > 3 {
		t.Errorf("the new stores are %v, beside %v", added, namesOf(before))
	}
}

func TestACellStaysTextAndTakesTheTypeThatItReplaces(t *testing.T) {
	const cell = `a", "b": [1] #c`
	for _, c := range []struct{ file, old, change, cell, want string }{
		{"f.json", `{"k": "v"}`, `{k: X}`, cell, `{"k": "a\", \"b\": [1] #c"}`},
		{"f.json", `{"k": "v"}`, `{k: X}`, "8", `{"k": "8"}`},
		{"f.json", `{"k": 1}`, `{k: X}`, "1.50", `{"k": 1.50}`},
		{"f.json", `{"k": [1]}`, `{k: [X]}`, "8", `{"k": [8]}`},
		{"f.json", `{"k": [1]}`, `{k: {$append: [X]}}`, "8", `{"k": [1, 8]}`},
		{"f.json", `{"k": [{"n": 1}]}`, `{"k[0]": {"n": X}}`, "8", `{"k": [{"n": 8}]}`},
		{"f.json", `{"k": 1}`, `{k: X}`, "8O", "hosts.csv:2: DaemonSet/agent"},
		{"f.json", `{"k": "v"}`, `{$edit: [{find: v, with: X}]}`, "fd00::1/64, b", `{"k": "fd00::1/64, b"}`},
		{"f.json", `{"k": "v"}`, `{$edit: [{find: v, with: X}]}`, `a", "b": "c`, "part of the file's syntax"},
		{"f.yaml", "k: false\n", `{k: X}`, "TRUE", "k: true\n"},
		{"f.yaml", "k: v\n", `{k: X}`, "no", "k: \"no\"\n"},
		{"f.yaml", "k: v\n", `{$edit: [{find: v, with: X}]}`, "a #b", "part of the file's syntax"},
		{"f.toml", "k = 1\n", `{k: X}`, "8.0", "k = 8\n"},
		{"f.toml", "k = 1.5\n", `{k: X}`, "8", "k = 8.0\n"},
		{"f.toml", "k = 1\n", `{k: X}`, "65.001", "grouped or rounded"},
		{"f.toml", "k = 1\n", `{k: X}`, "1.23457E+11", "grouped or rounded"},
		{"f.toml", "k = \"v\"\n", `{k: X}`, "true", "k = \"true\"\n"},
		{"f.ini", "[s]\nk = 1\n", `{s: {k: X}}`, "007", "[s]\nk = 007\n"},
		{"f.ini", "[s]\nk = 1\n", `{s: {k: X}}`, "a\n[t]", "hosts.csv:2: DaemonSet/agent"},
		{"f.conf", "a = \"v\"\nk = false\n", `{k: X}`, "true", "a = \"v\"\nk = true\n"},
	} {
		store := fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: etc}, data: {%s: %q}}",
			c.file, c.old)
		change := strings.Replace(c.change, "X", `"{{ .Host.x }}"`, 1)
		items, _, err := runWith(t, each("conf: {"+c.file+": "+change+"}"),
			"name,x\nn1,\""+strings.ReplaceAll(c.cell, `"`, `""`)+`"`, daemonSet("agent")+store)
		if err != nil {
			testkit.Refused(t, err, c.want)
		} else {
			testkit.Same(t, tree.Text(items[len(items)-1].YNode(), "data", c.file), c.want)
		}
	}
}

func TestAnInventoryThatNoAffinityCanLeaveOutIsRefused(t *testing.T) {
	var table strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&table, "\nn%d.%s", i, strings.Repeat("long.", 45)+"example")
	}
	_, _, err := runWith(t, each(""), "name"+table.String(), daemonSet("agent"))
	testkit.Refused(t, err, "inventory", "past the limit of 1 MiB")
}

func warningsIn(record *filters.Record) string {
	var warnings []string
	for _, warning := range record.Warnings {
		warnings = append(warnings, warning.Code)
	}
	return strings.Join(warnings, " ")
}

func TestATemplateGivesANewSettingItsType(t *testing.T) {
	for _, c := range []struct{ old, template, cell, want, warnings string }{
		{`{}`, `{{ .Host.x }}`, "1450", `{"k":"1450"}`, "cell-type-unclear"},
		{`{}`, `{{ .Host.x }}`, "eth0", `{"k":"eth0"}`, ""},
		{`{}`, `{{ .Host.x | toString }}`, "1450", `{"k":"1450"}`, ""},
		{`{}`, `{{ .Host.x | toInt }}`, "1450", `{"k":1450}`, ""},
		{`{}`, `{{ .Host.x | toBool }}`, "Yes", `{"k":true}`, ""},
		{`{}`, `{{ .Host.x | toFloat64 }}`, "1.125", `{"k":1.125}`, ""},
		{`{}`, `{{ .Host.x | default 1500 }}`, "1450", `{"k":1450}`, ""},
		{`{}`, `{{ .Host.x | default 1500 }}`, "", `{"k":1500}`, ""},
		{`{}`, `{{ .Host.x | default 1500 }}`, "auto", "the template's default is a number", ""},
		{`{}`, `{{ with .Host.x }}{{ toInt . }}{{ end }}`, "8", `{"k":8}`, ""},
		{`{"k":"1"}`, `{{ sub .Host.x 50 }}`, "1500", `{"k":"1450"}`, ""},
		{`{"k":1}`, `{{ if .Host.x }}9000{{ else }}1500{{ end }}`, "yes", `{"k":9000}`, ""},
		{`{"k":[1]}`, `{{ splitList " " .Host.x }}`, "2 3", `{"k":[2,3]}`, ""},
		{`{"k":[1]}`, `{{ .Host.x }}`, "2 3", "the file has a list here", ""},
	} {
		store := fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: etc}, data: {f.json: %q}}", c.old)
		items, record, err := runWith(t, each("conf: {f.json: {k: '"+c.template+"'}}"),
			"name,x\nn1,"+c.cell+"\nn2,"+c.cell, daemonSet("agent")+store)
		if err != nil {
			testkit.Refused(t, err, c.want)
			continue
		}
		written := tree.Text(items[len(items)-1].YNode(), "data", "f.json")
		testkit.Same(t, strings.ReplaceAll(written, " ", ""), c.want)
		testkit.Same(t, warningsIn(record), c.warnings)
	}
}

func TestRowsThatLeaveOutDifferentSettingsDoNotShareADaemonSet(t *testing.T) {
	const entry = `env: {A: "{{ with .Host.a }}{{ . }}{{ end }}", B: "{{ with .Host.b }}{{ . }}{{ end }}"}`
	_, record := mustRun(t, each(entry), "name,a,b\nn1,x,\nn2,,x\nn3,,x\nn4,,", daemonSet("agent")+configMap)
	if shared := sharedIn(record); len(shared) != 3 {
		t.Errorf("want three groups, got %v", shared)
	}
}

func TestADaemonSetForEachRowIsAWarningWithItsCause(t *testing.T) {
	const mounts = "volumeMounts: [{name: etc, mountPath: /etc/app}"
	nested := strings.Replace(daemonSet("agent"), mounts, mounts+", {name: certs, mountPath: /etc/app/certs}", 1)
	table := tableOf(20, func(i int) string { return fmt.Sprint(i) })
	for entry, cause := range map[string]string{
		`env: {A: "{{ .Host.x }}"}`:  "they differ in env",
		`conf: {a: "{{ .Host.x }}"}`: "a mount that cannot differ by node",
	} {
		_, record := mustRun(t, each(entry), table, nested+configMap)
		testkit.Same(t, warningsIn(record), "daemonset-per-row")
		testkit.Refused(t, record.Warnings[0], "20 rows", cause)
	}
	_, record := mustRun(t, each(`conf: {a: "{{ .Host.x }}"}`), table, daemonSet("agent")+configMap)
	testkit.Same(t, warningsIn(record), "")
}

func TestAPlaceholderOutsideTheInventoryIsAWarning(t *testing.T) {
	const config = `nodeOverrides: {agent: {inventory: {from: h.csv}, hosts: [{name: n2, env: {A: "{{ .Host.ip }}"}}]}}`
	_, record := mustRun(t, config, "name\nn1", daemonSet("agent")+configMap)
	testkit.Same(t, warningsIn(record), "placeholder-not-filled")
}
