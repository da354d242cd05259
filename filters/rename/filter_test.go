package rename_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/rename"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// Each testdata/X.yaml holds a config and then resources. X.txt lists the
// changes and warnings, or the faults. An item's file is its path annotation.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			testkit.Golden(t, strings.TrimSuffix(file, ".yaml")+".txt", report(t, testkit.Items(t, string(text))))
		})
	}
}

func report(t *testing.T, documents []*yaml.RNode) string {
	t.Helper()
	var config struct {
		Path          string               `json:"path"`
		Namespace     string               `json:"namespace"`
		Renames       []rename.Rule        `json:"renames"`
		NameReference backref.NbrSlice     `json:"nameReference"`
		Accept        []filters.Acceptance `json:"accept"`
	}
	if err := structs.Decode(documents[0].YNode(), "", &config); err != nil {
		t.Fatal(err)
	}
	items, record := documents[1:], &filters.Record{}
	record.Accept(config.Accept...)
	before := testkit.Text(t, items)
	filter := rename.Filter{
		Rules: config.Renames, NameReference: config.NameReference,
		NameReferenceNode: tree.Get(documents[0].YNode(), "nameReference"),
		Installation:      backref.Installation{Namespace: config.Namespace},
		Scope:             scope.Of(config.Path), Source: filters.Source{File: "config"}, Record: record,
	}
	if _, err := filter.Filter(items); err != nil {
		return "refused:\n" + err.Error() + "\n"
	}
	var text strings.Builder
	for _, change := range record.Changes {
		for _, field := range change.Fields {
			fmt.Fprintf(&text, "%s: %s: %s -> %s", change.Resource, field.Path, field.Old.Value, field.New.Value)
			if field.Via != "" && field.Via != string(backref.ByTable) {
				text.WriteString(" by " + field.Via)
			}
			text.WriteString("\n")
		}
	}
	for _, warning := range record.Warnings {
		fmt.Fprintf(&text, "warning: %v\n", warning)
	}
	for _, accepted := range record.Accepted {
		fmt.Fprintf(&text, "accepted: %v\n", accepted)
	}
	if !host.FromKustomizeBuild(items[0]) {
		undo(t, record)
		testkit.Same(t, testkit.Text(t, items), before) // so the record holds every change
		return text.String()
	}
	for _, item := range items {
		fmt.Fprintf(&text, "history of %s: %v\n", manifest.IDOf(item), host.History(item))
	}
	return text.String()
}

func undo(t *testing.T, record *filters.Record) {
	t.Helper()
	for _, change := range slices.Backward(record.Changes) {
		for _, field := range change.Fields {
			steps, err := tree.Path(field.Path).Steps()
			if err != nil {
				t.Fatal(err)
			}
			n := change.Item.YNode()
			for _, step := range steps {
				n = step.From(n)
			}
			if n == field.New || !tree.Equal(n, field.New) {
				t.Fatalf("%s: %s is not a copy of what was recorded", change.Resource, field.Path)
			}
			*n = *field.Old
		}
	}
}

func apply(t testkit.Fataler, items []*yaml.RNode, rules ...rename.Rule) []*yaml.RNode {
	t.Helper()
	items, err := rename.Filter{Rules: rules}.Filter(items)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return items
}

func TestANameStaysAString(t *testing.T) {
	for _, name := range []string{"2024", "1e3", "1.10", "0x1f", "true", "no", "y", "null", "2024-01-01"} {
		items := apply(t, testkit.Items(t, `
{apiVersion: v1, kind: Secret, metadata: {name: a}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: b}, secrets: [{name: a}]}
`), rename.Rule{Kind: "Secret", Name: "a", To: name})
		if text := testkit.Text(t, items); strings.Count(text, `name: "`+name+`"`) != 2 {
			t.Errorf("%s is not quoted twice:\n%s", name, text)
		}
	}
}

func BenchmarkFilter(b *testing.B) {
	const resources = 10_000
	var text strings.Builder
	var ruleForEach []rename.Rule
	kinds := []string{"ConfigMap", "Secret", "ServiceAccount", "Deployment"}
	for i := range resources / len(kinds) {
		name := fmt.Sprint("app-", i)
		for _, kind := range kinds {
			ruleForEach = append(ruleForEach, rename.Rule{Kind: kind, Name: name, To: "new-" + name})
		}
		text.WriteString(strings.ReplaceAll(`---
{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}, data: {a: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: NAME}, stringData: {a: b}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: NAME}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME}, spec: {template: {spec: {serviceAccountName: NAME,
  containers: [{name: main, envFrom: [{secretRef: {name: NAME}}]}], volumes: [{name: etc, configMap: {name: NAME}}]}}}}
`, "NAME", name))
	}
	var prefixes, hashes []rename.Rule
	for _, kind := range kinds {
		prefixes, hashes = append(prefixes, rename.Rule{Kind: kind, Prefix: "new-"}),
			append(hashes, rename.Rule{Kind: kind, Hash: true})
	}
	for name, rules := range map[string][]rename.Rule{"kinds": prefixes, "resources": ruleForEach, "hashes": hashes} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				items, record := testkit.Items(b, text.String()), &filters.Record{}
				if err := record.Admit(items); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
				if _, err := (rename.Filter{Rules: rules, Record: record}).Filter(items); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
