package managed_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/scope"
)

// apply runs each ManagedResource of a stream in a call of its own, with its own scope, as the function does.
func apply(items []*yaml.RNode, lookup managed.Lookup, record *filters.Record) ([]*yaml.RNode, error) {
	for _, item := range items {
		record.SetOrigin(item, filters.Origin{Source: filters.Source{File: "in.yaml"}, Path: host.Path(item)})
	}
	var faults []error
	rest := slices.DeleteFunc(slices.Clone(items), host.IsConfig)
	for _, item := range items {
		if !host.IsConfig(item) {
			continue
		}
		resource, err := managed.Parse(item, record)
		var results []*yaml.RNode
		if err == nil {
			filter := managed.Filter{Resources: []managed.Resource{resource}, Lookup: lookup, Scope: scope.Of(resource.Origin.Path), Record: record}
			results, err = filter.Filter(rest)
		}
		if faults = append(faults, err); err == nil {
			rest = results
		}
	}
	return rest, errors.Join(faults...)
}

// report shows what changed, or why nothing could.
func report(t *testing.T, record *filters.Record, err error) string {
	if err != nil {
		return err.Error() + "\n"
	}
	var text strings.Builder
	for _, warning := range record.Warnings {
		fmt.Fprintf(&text, "warning: %v\n", warning)
	}
	for _, change := range record.Changes {
		fmt.Fprintf(&text, "# %s %s by %s at %s, in %q\n", change.Resource, change.Action, change.Layer, change.Source, record.Origin(change.Item).Path)
		for _, field := range change.Fields {
			fmt.Fprintf(&text, "#   %s\n", field.Path)
		}
		text.WriteString(testkit.Text(t, []*yaml.RNode{change.Item}))
	}
	return text.String()
}

func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			record := &filters.Record{}
			_, err = apply(testkit.Items(t, string(text)), nil, record)
			testkit.Golden(t, strings.TrimSuffix(path, "yaml")+"golden", report(t, record, err))
		})
	}
}

const copier = `
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: copier}
spec:
  template:
    data:
    - {name: a, type: ConfigMap, ref: {name: a, namespace: src}}
    - {name: b, type: ConfigMap, ref: {name: b, namespace: src}, watch: true}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: copy, namespace: {{ .Namespace.Name }}}
      data: {from: {{ .Namespace.Labels.from }} {{ .Data.a.from }} {{ .Data.b.from }}}
`

func namespace(name, from string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {from: %s}}}\n", name, from)
}

func configMap(namespace, name, from string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s}, data: {from: %s}}\n", name, namespace, from)
}

type cluster struct {
	namespaces, data []*yaml.RNode
	asked            []string
}

func (c *cluster) Namespaces() ([]*yaml.RNode, error) { return c.namespaces, nil }

func (c *cluster) Get(ref managed.Ref, watch bool) (*yaml.RNode, error) {
	c.asked = append(c.asked, fmt.Sprint(ref.APIVersion, " ", ref.Kind, " ", ref.Name, " ", watch))
	if i := slices.IndexFunc(c.data, func(item *yaml.RNode) bool { return item.GetName() == ref.Name }); i >= 0 {
		return c.data[i], nil
	}
	return nil, nil
}

func TestLookupSuppliesOnlyWhatTheInputLacks(t *testing.T) {
	live := &cluster{
		namespaces: testkit.Items(t, namespace("two", "cluster")+namespace("one", "cluster")),
		data:       testkit.Items(t, configMap("src", "a", "cluster")+configMap("src", "b", "cluster")),
	}
	input := copier + namespace("two", "input") + configMap("src", "a", "input")
	items, err := apply(testkit.Items(t, input), live, &filters.Record{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, item := range items {
		got = append(got, manifest.IDOf(item).String()+" "+item.GetDataMap()["from"])
	}
	testkit.Same(t, strings.Join(got, "\n"),
		"Namespace/two \nConfigMap/src/a input\nConfigMap/one/copy cluster input cluster\nConfigMap/two/copy input input cluster")
	testkit.Same(t, strings.Join(live.asked, "\n"), "v1 ConfigMap b true")

	live.data = nil
	_, err = apply(testkit.Items(t, input), live, &filters.Record{})
	testkit.Refused(t, err, "ConfigMap/src/b is in neither the input nor the cluster")
}

func TestAClusterMayServeAKindThatIsNewerThanStrata(t *testing.T) {
	reader := strings.Replace(copier, "ConfigMap, ref: {name: b,",
		"KubernetesResource, ref: {group: apps, apiVersion: v1, kind: Future, name: b,", 1)
	input := strings.Replace(reader, ".Data.b.from", ".Data.b.spec.from", 1) + configMap("src", "a", "a")
	live := &cluster{
		namespaces: testkit.Items(t, namespace("one", "x")),
		data:       testkit.Items(t, "{apiVersion: apps/v1, kind: Future, metadata: {name: b}, spec: {from: later}}"),
	}
	items, err := apply(testkit.Items(t, input), live, &filters.Record{})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, items[len(items)-1].GetDataMap()["from"], "x a later")

	live.data = nil
	_, err = apply(testkit.Items(t, input), live, &filters.Record{})
	testkit.Refused(t, err, "Kubernetes has no kind Future in apps/v1")
}

func TestAReplacedItemStaysTheSameValue(t *testing.T) {
	sources := configMap("src", "a", "a") + configMap("src", "b", "b")
	items := testkit.Items(t, copier+configMap("one", "copy", "old")+namespace("one", "x")+sources)
	record := &filters.Record{}
	results, err := apply(items, nil, record)
	if err != nil {
		t.Fatal(err)
	}
	if change := record.Changes[0]; results[0] != items[1] || change.Item != items[1] || change.From.GetDataMap()["from"] != "old" {
		t.Errorf("got %+v", change)
	}
}

func manyNamespaces(count int) string {
	var text strings.Builder
	text.WriteString(copier + configMap("src", "a", "a") + configMap("src", "b", "'b c'"))
	for i := range count {
		text.WriteString(namespace(fmt.Sprint("n", i), "x"))
	}
	return text.String()
}

func BenchmarkNamespaces(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			items := testkit.Items(b, manyNamespaces(count))
			b.ReportAllocs()
			for b.Loop() {
				if results, err := apply(items, nil, &filters.Record{}); err != nil || len(results) != 2+2*count {
					b.Fatal(len(results), err)
				}
			}
		})
	}
}

func TestAResultHoldsAtMostOneMiB(t *testing.T) {
	const resource = `---
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: large}
spec:
  template:
    literal: |
      {apiVersion: v1, metadata: {name: large, namespace: shop}, %s}
`
	for _, fields := range []string{
		`kind: ConfigMap, data: {a: "{{ repeat %d "x" }}", b: x}`,
		`kind: ConfigMap, binaryData: {a: "{{ repeat %d "x" | base64Encode }}"}, data: {b: x}`,
		`kind: Secret, data: {a: "{{ repeat %d "x" | base64Encode }}", b: eHh4}, stringData: {b: x}`,
	} {
		render := func(size int) error {
			input := namespace("shop", "a") + fmt.Sprintf(resource, fmt.Sprintf(fields, size))
			_, err := apply(testkit.Items(t, input), nil, &filters.Record{})
			return err
		}
		if err := render(1<<20 - 1); err != nil {
			t.Error(err)
		}
		testkit.Refused(t, render(1<<20), "large", "1048577 bytes", "1 MiB")
	}
}
