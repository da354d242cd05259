package fn_test

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const everyField = `
apiVersion: strata.krm/v1alpha1
kind: Strata
metadata: {name: config}
spec:
  globalScope: true
  cluster: {name: eu, labels: {env: prod}, groups: [{name: edge, labels: {size: small}}]}
  files: {overlays/eu/app_patch.yaml: "data: {a: b}"}
  targetCustomizations:
  - {name: all, clusterSelector: {}, defaultNamespace: shop, yaml: {overlays: [eu]}, helm: {values: {replicas: 2}}}
  overlays: [eu]
  conf: {ConfigMap/etc/agent.conf: {main: {workers: 4}}}
  nodeOverrides:
    agent:
      labels:
      - {label: {key: pool, values: [gpu]}, conf: {agent.conf: {main: {debug: true, gone: null}}}}
      hosts:
      - {name: node-7, patch: {spec: {minReadySeconds: 5}}}
  renames: [{kind: ConfigMap, prefix: eu-}]
  nameReference: [{kind: Secret, fieldSpecs: [{kind: Widget, path: spec/token}]}]
  dropInputs: true
  warnings: strict
  accept: [{code: stale-name, name: "web-*"}]
  check: true
`

func TestAConfigSurvivesTheUsualLibrary(t *testing.T) {
	var unmarshalled fn.Config
	if err := k8syaml.Unmarshal([]byte(everyField), &unmarshalled); err != nil {
		t.Fatal(err)
	}
	parsed, err := fn.ParseConfig(testkit.Items(t, everyField)[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, config := range []fn.Config{unmarshalled, parsed} {
		text, err := k8syaml.Marshal(config)
		if err != nil {
			t.Fatal(err)
		}
		for _, difference := range tree.Diff(testkit.Node(t, everyField), testkit.Node(t, string(text))) {
			t.Errorf("%s has changed in:\n%s", difference.Path, text)
		}
	}
}

func TestACustomizationWrittenInGo(t *testing.T) {
	text, err := k8syaml.Marshal(fn.Config{APIVersion: fn.APIVersion, Kind: fn.Kind, Spec: fn.Spec{
		TargetCustomizations: []fn.Customization{
			{Target: fn.Target{ClusterName: "eu"}, Options: fn.Options{DefaultNamespace: "europe"}},
			{Target: fn.Target{ClusterName: "us"}, Options: fn.Options{DefaultNamespace: "america"}},
		},
	}})
	if err != nil {
		t.Fatal(err)
	}
	for cluster, want := range map[string]string{"eu": "europe", "us": "america"} {
		pipeline := fn.Pipeline{Configs: testkit.Items(t, string(text)), Cluster: &fn.Cluster{Name: cluster}}
		items, err := pipeline.Filter(testkit.Items(t, "{apiVersion: v1, kind: Pod, metadata: {name: a}}"))
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, items[0].GetNamespace(), want)
	}
}

func TestStrictBeatsLenientOnAReusedRecord(t *testing.T) {
	config := func(policy filters.Policy) []*yaml.RNode {
		return testkit.Items(t, "{apiVersion: strata.krm/v1alpha1, kind: Strata, spec: {warnings: "+string(policy)+"}}")
	}
	for _, order := range [][]filters.Policy{{filters.Lenient, filters.Strict}, {filters.Strict, filters.Lenient}} {
		record := &filters.Record{}
		for _, policy := range order {
			if _, err := (fn.Pipeline{Record: record}).Filter(config(policy)); err != nil {
				t.Fatal(err)
			}
		}
		testkit.Same(t, string(record.Policy), "strict")
	}
	record := &filters.Record{Policy: filters.Lenient}
	if _, err := (fn.Pipeline{Record: record}).Filter(config(filters.Strict)); err != nil || record.Policy != filters.Lenient {
		t.Errorf("the caller's policy became %s (%v)", record.Policy, err)
	}
}
