package rename_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/rename"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/scope"
)

// Few names, namespaces and directories make twins, collisions and referrers outside the scope common.
func TestASequenceDoesWhatItsFiltersDoOneByOne(t *testing.T) {
	bodies := []string{
		"apiVersion: v1, kind: Secret",
		"apiVersion: v1, kind: Secret",
		"apiVersion: v1, kind: ConfigMap",
		"apiVersion: storage.k8s.io/v1, kind: StorageClass, parameters: {secretName: REF}",
		"apiVersion: v1, kind: ServiceAccount, secrets: [{name: REF}]",
		"apiVersion: v1, kind: PersistentVolumeClaim, spec: {storageClassName: REF}",
		"apiVersion: v1, kind: Pod, spec: {serviceAccountName: REF, volumes: [{configMap: {name: REF}}]}",
		"apiVersion: cert-manager.io/v1, kind: ClusterIssuer, spec: {ca: {secretName: REF}}",
		"apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, subjects: [{kind: ServiceAccount, name: REF, " +
			"namespace: east}]",
		"apiVersion: widgets.example/v1, kind: Widget, spec: {login: REF, secretName: REF}",
	}
	var extra backref.NbrSlice
	if err := structs.Decode(testkit.Node(t, "[{kind: Secret, fieldSpecs: [{path: spec/login}]}]"), "",
		&extra); err != nil {
		t.Fatal(err)
	}
	name, dir := rapid.SampledFrom([]string{"a", "b", "xa"}),
		rapid.SampledFrom([]string{"", "one/", "one/deep/", "two/"})
	testkit.Property(t, func(t *rapid.T) {
		var input strings.Builder
		for range rapid.IntRange(8, 24).Draw(t, "resources") {
			fmt.Fprintf(&input, "---\n{%s, metadata: {name: %s, namespace: %q, annotations: "+
				"{config.kubernetes.io/path: %sr.yaml}}}\n",
				strings.ReplaceAll(rapid.SampledFrom(bodies).Draw(t, "body"), "REF", name.Draw(t, "reference")),
				name.Draw(t, "name"), rapid.SampledFrom([]string{"", "default", "east"}).Draw(t, "namespace"),
				dir.Draw(t, "dir"))
		}
		var list []rename.Filter
		for range rapid.IntRange(2, 8).Draw(t, "filters") {
			rule := rename.Rule{
				Kind: rapid.SampledFrom([]string{"Secret", "ConfigMap", "ServiceAccount", "StorageClass"}).Draw(t,
					"kind"),
				Name:   rapid.SampledFrom([]string{"", "", "a", "xa"}).Draw(t, "selected"),
				Prefix: rapid.SampledFrom([]string{"x", "y"}).Draw(t, "prefix"),
				Hash:   rapid.IntRange(0, 4).Draw(t, "hash") == 4,
			}
			f := rename.Filter{Rules: []rename.Rule{rule}, Scope: scope.Of(dir.Draw(t, "scope") + "strata.yaml")}
			if rapid.Bool().Draw(t, "extra") {
				f.NameReference = extra
			}
			list = append(list, f)
		}

		var want, got strings.Builder
		var faults []error
		items, record := testkit.Items(t, input.String()), &filters.Record{}
		for i, f := range list {
			f.Record = record
			start := len(record.Changes)
			if _, err := f.Filter(items); err != nil {
				faults = append(faults, err)
			} else {
				fmt.Fprintln(&want, i, len(record.Changes[start:]))
			}
		}
		fmt.Fprintln(&want, errors.Join(faults...), outcome(t, items, record))

		items, record = testkit.Items(t, input.String()), &filters.Record{}
		after := func(i int, changes []filters.Change) { fmt.Fprintln(&got, i, len(changes)) }
		_, err := rename.Sequence{Filters: list, Record: record, After: after}.Filter(items)
		fmt.Fprintln(&got, err, outcome(t, items, record))
		testkit.Same(t, got.String(), want.String())
	})
}

// outcome leaves out the warnings of old names, which a sequence gives only at its end.
func outcome(t testkit.Fataler, items []*yaml.RNode, record *filters.Record) string {
	text := testkit.Text(t, items)
	for _, warning := range record.Warnings {
		if warning.Code != "stale-name" {
			text += warning.Error() + "\n"
		}
	}
	return text
}

func BenchmarkSequence(b *testing.B) {
	for _, layout := range []struct{ title, name, namespace string }{
		{"names", "app-N", "shop"}, {"namespaces", "app", "shop-N"}, {"twins", "app", `""`},
	} {
		for _, configs := range []int{100, 1000} {
			var text strings.Builder
			var list []rename.Filter
			for i := range configs {
				metadata := fmt.Sprintf("metadata: {name: %s, namespace: %s, annotations: "+
					"{config.kubernetes.io/path: dN/r.yaml}}", layout.name, layout.namespace)
				text.WriteString(strings.ReplaceAll(fmt.Sprintf(`---
{apiVersion: v1, kind: ConfigMap, %s}
---
{apiVersion: v1, kind: Pod, %[1]s, spec: {volumes: [{configMap: {name: %s}}]}}
`, metadata, layout.name), "N", fmt.Sprint(i)))
				list = append(list, rename.Filter{
					Rules: []rename.Rule{{Kind: "ConfigMap", Prefix: fmt.Sprintf("d%d-", i)}},
					Scope: scope.Of(fmt.Sprintf("d%d/strata.yaml", i)),
				})
			}
			b.Run(fmt.Sprint(layout.title, "/", configs), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					items := testkit.Items(b, text.String())
					b.StartTimer()
					if _, err := (rename.Sequence{Filters: list}).Filter(items); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
