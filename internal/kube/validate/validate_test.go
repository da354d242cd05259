package validate_test

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func read(t testing.TB, file string) []*yaml.RNode {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Items(t, string(text))
}

// describe spells a verdict, with each problem's line counted from the start of item.
func describe(item *yaml.RNode, verdict validate.Verdict) string {
	var text strings.Builder
	if !verdict.Checked {
		text.WriteString("  unchecked\n")
	}
	for _, p := range slices.Concat(verdict.Problems, verdict.Warnings, verdict.Unapplied) {
		fmt.Fprintf(&text, "  %d: %s: %s (%s)\n", p.Source.Line-item.YNode().Line+1, p.Field, p.Text, p.Code)
	}
	return text.String()
}

// TestVerdicts judges each resource of a file, or each update from `old` to `new`.
func TestVerdicts(t *testing.T) {
	server := validate.New().With(read(t, "testdata/crds.yaml"))
	for _, name := range []string{"create", "custom", "update"} {
		text, err := os.ReadFile("testdata/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for behaviour, c := range tree.Pairs(testkit.Node(t, string(text))) {
			before := tree.JSON(c)
			got.WriteString(behaviour.Value + "\n")
			if item := yaml.NewRNode(c); name != "update" {
				got.WriteString(describe(item, server.Create(item)))
			} else {
				old, item := yaml.NewRNode(tree.Get(c, "old")), yaml.NewRNode(tree.Get(c, "new"))
				got.WriteString(describe(item, server.Update(old, item)))
			}
			testkit.Same(t, tree.JSON(c), before)
		}
		if strings.Contains(got.String(), "hunter2") {
			t.Errorf("a Secret's value is shown:\n%s", &got)
		}
		testkit.Golden(t, "testdata/"+name+".txt", got.String())
	}
}

// Kubernetes' code walks maps in random order, and a CRD is compiled by whichever caller needs it first.
func TestVerdictsAreTheSameInParallel(t *testing.T) {
	items := read(t, "testdata/crds.yaml")
	server := validate.New().With(items)
	for _, name := range []string{"create", "custom"} {
		for _, c := range tree.Pairs(read(t, "testdata/"+name+".yaml")[0].YNode()) {
			items = append(items, yaml.NewRNode(c))
		}
	}
	got := make([]string, 8)
	var runs sync.WaitGroup
	for i := range got {
		runs.Go(func() {
			for _, item := range items {
				got[i] += describe(item, server.Create(item)) + describe(item, server.Update(item, item))
			}
		})
	}
	runs.Wait()
	for _, other := range got[1:] {
		testkit.Same(t, other, got[0])
	}
}

func TestEveryKindOfAManifestIsChecked(t *testing.T) {
	// Programs make these, or they are questions that the server answers and does not store.
	neverWritten := regexp.MustCompile(`/(Binding|ComponentStatus|Event|Eviction|Scale|TokenRequest|` +
		`PodCertificateRequest|StorageVersionMigration|\w+Options|\w+Review)$`)
	server := validate.New().With(nil)
	for _, api := range apis.Newest.Served() {
		apiVersion, kind := path.Split(api)
		if kind[0] == 'v' || neverWritten.MatchString(api) {
			continue
		}
		text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a/b}}", path.Clean(apiVersion), kind)
		item := testkit.Items(t, text)[0]
		if verdict := server.Create(item); !verdict.Checked || len(verdict.Problems) == 0 {
			t.Errorf("%s with a bad name:\n%s", api, describe(item, verdict))
		}
	}
}

func TestCostlyRulesAreAProblem(t *testing.T) {
	server := validate.New().With(read(t, "testdata/crds.yaml"))
	var got string
	for _, spec := range []string{
		"color: blue, words: [" + strings.Repeat("1, ", 700) + "]",
		"color: red, extra: {list: [" + strings.Repeat("1, ", 20_001) + "]}",
	} {
		item := testkit.Items(t, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {"+spec+"}}")[0]
		got += describe(item, server.Create(item))
	}
	testkit.Golden(t, "testdata/costly.txt", got)
}

func TestARuleThatCannotBeEvaluatedRefuses(t *testing.T) {
	server := validate.New().With(testkit.Items(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: pools.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Pool, plural: pools},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {
    type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: self.size > 0}]}}}}}]}}`))
	pool := testkit.Items(t, "{apiVersion: example.com/v1, kind: Pool, metadata: {name: a}, spec: {}}")[0]
	if got := describe(pool, server.Create(pool)); !strings.Contains(got, "no such key: size") {
		t.Errorf("the rule reads a field that is absent, and the verdict is:\n%s", got)
	}
}

// FuzzVerdict holds that Kubernetes' code gives a verdict on whatever it is handed.
func FuzzVerdict(f *testing.F) {
	crds := read(f, "testdata/crds.yaml")
	for _, name := range []string{"create", "custom"} {
		for _, c := range tree.Pairs(read(f, "testdata/"+name+".yaml")[0].YNode()) {
			f.Add(tree.JSON(c))
		}
	}
	f.Add(tree.JSON(crds[0].YNode()))
	server := validate.New().With(crds)
	f.Fuzz(func(t *testing.T, text string) {
		item, err := yaml.Parse(text)
		if err != nil || !tree.IsMap(item.YNode()) {
			return
		}
		for _, problem := range slices.Concat(server.Create(item).Problems, server.Update(item, item).Problems) {
			if _, err := tree.Path(problem.Field).Steps(); err != nil || problem.Code == finding.ValidatorFault {
				t.Errorf("%s: %s", problem.Field, problem.Text)
			}
		}
	})
}

func TestEqualCRDsAreOneSchema(t *testing.T) {
	validator := validate.New()
	item := testkit.Items(t, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}")[0]
	changed := read(t, "testdata/crds.yaml")
	tree.Set(tree.Get(changed[0].YNode(), "spec"), "scope", tree.String("Cluster"))
	schema := validator.With(read(t, "testdata/crds.yaml")).Schema(item)
	if schema != validator.With(read(t, "testdata/crds.yaml")).Schema(item) {
		t.Error("two copies of a CRD are compiled apart")
	}
	if schema == validator.With(changed).Schema(item) || schema == validator.With(nil).Schema(item) {
		t.Error("clusters with different CRDs share a schema")
	}
}

func TestEachCopyOfAnInvalidCRDHasItsOwnLines(t *testing.T) {
	text, err := os.ReadFile("testdata/crds.yaml")
	if err != nil {
		t.Fatal(err)
	}
	server := validate.New().With(nil)
	first, second := testkit.Items(t, string(text))[1], testkit.Items(t, "\n\n\n"+string(text))[1]
	got := describe(first, server.Create(first))
	testkit.Golden(t, "testdata/crds.txt", got)
	testkit.Same(t, describe(second, server.Create(second)), got)
}
