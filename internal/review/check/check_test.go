package check

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check/rules"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info}}"
	pod      = `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web,
  env: [{name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level}}}]}]}}`
	service = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [%s]}}"
	pool    = "{apiVersion: example.com/v1, kind: Pool, metadata: {name: small}, size: 3}"
	crd     = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: pools.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Pool, plural: pools}, versions: [{name: v1, served: true,
  storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: %d}}}}}]}}`
)

func sideOf(t testkit.Fataler, c *Checker, documents ...string) *rules.Inspection {
	items := testkit.Items(t, strings.Join(documents, "\n---\n"))
	return c.Inspect(resultOf(items, &filters.Record{}), model.Cluster{})
}

func summaryOf(findings []finding.Finding) string {
	var lines []string
	for _, found := range findings {
		lines = append(lines, fmt.Sprint(found.Severity, " ", found.Code, " ", found.Resource))
	}
	return strings.Join(lines, "; ")
}

func TestNewFindings(t *testing.T) {
	ports := func(list string) string { return fmt.Sprintf(service, list) }
	for name, c := range map[string]struct {
		old, current []string
		want         string
	}{
		"a removed target": {[]string{pod, settings}, []string{pod}, "warning missing-target Pod/web"},
		"a removed key": {
			[]string{pod, settings},
			[]string{pod, strings.Replace(settings, "level", "other", 1)},
			"warning missing-key Pod/web",
		},
		"a missing target that is no longer optional": {
			[]string{strings.Replace(pod, "key: level", "key: level, optional: true", 1)}, []string{pod},
			"warning missing-target Pod/web",
		},
		"a target that was missing before": {[]string{pod}, []string{pod, ports("{port: 80}")}, ""},
		"a new invalid resource":           {nil, []string{ports("")}, "error invalid-field Service/web"},
		"an old error that has moved in its list": {
			[]string{ports("{name: a, port: 80, protocol: X}")},
			[]string{ports("{name: b, port: 81}, {name: a, port: 80, protocol: X}")},
			"",
		},
		"a second error of the same kind": {
			[]string{ports("{name: a, port: 80, protocol: X}")},
			[]string{ports("{name: b, port: 81, protocol: X}, {name: a, port: 80, protocol: X}")},
			"error invalid-field Service/web",
		},
		"a stricter CRD": {
			[]string{pool, fmt.Sprintf(crd, 3)}, []string{pool, fmt.Sprintf(crd, 2)}, "error invalid-field Pool/small",
		},
	} {
		t.Run(name, func(t *testing.T) {
			checker := New(Options{})
			brought := NewFindings(sideOf(t, checker, c.old...), sideOf(t, checker, c.current...))
			testkit.Same(t, summaryOf(brought), c.want)
		})
	}
}

func TestALocalRuleSeesOnlyWhatHasChanged(t *testing.T) {
	checker := New(Options{})
	var seen []*rules.Resource
	checker.Rules = rules.Registry{{Local: true, Run: func(p *rules.Pass) { seen = append(seen, p.Resources...) }}}
	NewFindings(sideOf(t, checker, pod, settings), sideOf(t, checker, pod, settings, fmt.Sprintf(service, "{port: 80}")))
	if len(seen) != 1 || seen[0].ID.Kind != "Service" {
		t.Errorf("judged %d resources, want only the Service", len(seen))
	}
}

func rendered(t testkit.Fataler, files map[string]string, options render.Options) *render.Result {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	repo, err := render.Open(fsys, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	result := repo.Render(repo.Clusters()[0])
	if result.Err != nil {
		t.Fatalf("%v", result.Err)
	}
	return result
}

// What a resource was before its patches is not kept, but computed from the record.
func TestBeforeIsTheResourceBeforeItsPatches(t *testing.T) {
	const resource = "{apiVersion: example.com/v1, kind: Pool, metadata: {name: small}, spec: %s}"
	words := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	spec := rapid.Custom(func(t *rapid.T) string {
		var named []string
		for _, name := range rapid.SliceOfDistinct(words, rapid.ID).Draw(t, "names") {
			named = append(named, fmt.Sprintf("{name: %s, %s: 1}", name, words.Draw(t, "key")))
		}
		plain := rapid.SliceOfN(words, 0, 5).Draw(t, "plain")
		return fmt.Sprintf("{named: [%s], plain: [%s], %s: 1}",
			strings.Join(named, ","), strings.Join(plain, ","), words.Draw(t, "key"))
	})
	testkit.Property(t, func(t *rapid.T) {
		base := fmt.Sprintf(resource, spec.Draw(t, "base"))
		files := map[string]string{"pool.yaml": base}
		overlays := []string{"first", "second"}
		for _, name := range overlays {
			patch := fmt.Sprintf("[{op: replace, path: /spec, value: %s}]", spec.Draw(t, name))
			files["overlays/"+name+"/pool_patch.yaml"] = patch
		}
		result := rendered(t, files, render.Options{SourceOptions: render.SourceOptions{Overlays: overlays}})
		item := result.Items()[0]
		got := history.Of(result.Record).Before(item, history.IsOwn)
		testkit.Same(t, withNamesSorted(got), withNamesSorted(testkit.Items(t, base)[0]))
	})
}

// withNamesSorted spells a Pool with no regard for the order of its named list, which the record does not have.
func withNamesSorted(item *yaml.RNode) string {
	spec, byName := tree.Get(item.YNode(), "spec"), tree.Map()
	for _, element := range tree.Items(spec, "named") {
		tree.Set(byName, tree.Text(element, "name"), element)
	}
	tree.Set(spec, "named", byName)
	return tree.JSON(spec)
}

func TestOneBadHostAmongManyAlikeIsRefused(t *testing.T) {
	config := "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: nodes}, " +
		"spec: {nodeOverrides: {agent: {hosts: ["
	for i, seconds := range []int{5, 5, -5, 5} {
		config += fmt.Sprintf("{name: node-%d, patch: {spec: {minReadySeconds: %d}}},\n", i, seconds)
	}
	result := rendered(t, map[string]string{"strata.yaml": config + "]}}}}", "agent.yaml": `{apiVersion: apps/v1,
  kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}},
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent}]}}}}`}, render.Options{})
	faults := finding.Split(New(Options{}).AfterStages(result.Items(), result.Record, false))
	if len(faults) != 1 || faults[0].Source.Line != 3 || !strings.Contains(faults[0].Resource.Name, "node-2") {
		t.Errorf("got %v, want one refusal of node-2, in line 3", faults)
	}
}
