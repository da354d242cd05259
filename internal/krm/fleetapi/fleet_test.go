package fleetapi_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func decodeText(text string) (fleetapi.Config, []finding.Finding, error) {
	node, err := fleetapi.Document(new(yamlio.Budget), []byte(text))
	if err != nil {
		return fleetapi.Config{}, nil, err
	}
	return fleetapi.Decode(node)
}

func parse(t *testing.T, text string) fleetapi.Config {
	t.Helper()
	config, warnings, err := decodeText(text)
	if err != nil || len(warnings) > 0 {
		t.Fatalf("got %v and warnings %v", err, warnings)
	}
	return config
}

func prodCluster() model.Cluster {
	return model.Cluster{
		Name: "c-1", Namespace: "fleet-default",
		Labels: map[string]string{"env": "prod", "management.cattle.io/cluster-display-name": "eu-1"},
		Groups: []model.Group{{Name: "edge", Labels: map[string]string{"tier": "a"}}, {Name: "gpu", Labels: map[string]string{"tier": "b"}}},
	}
}

func TestVerdictsSayWhy(t *testing.T) {
	config := parse(t, `targetCustomizations:
- {name: empty, clusterSelector: null}
- {clusterName: us-1}
- {name: value, clusterSelector: {matchLabels: {env: dev}}}
- {name: absent, clusterSelector: {matchExpressions: [{key: gpu, operator: Exists}]}}
- {name: excluded, clusterSelector: {matchExpressions: [{key: env, operator: NotIn, values: [prod]}]}}
- {name: present, clusterSelector: {matchExpressions: [{key: env, operator: DoesNotExist}]}}
- {name: group, clusterGroup: core}
- {name: one-group, clusterGroup: edge, clusterGroupSelector: {matchLabels: {tier: b}}}
- {name: any-group, clusterGroupSelector: {matchLabels: {tier: c}}}
- {name: display, clusterName: eu-1}
- {name: late, clusterSelector: {}}
targets:
- {name: legacy, clusterName: none}
`)
	var got strings.Builder
	for _, v := range config.Resolve(prodCluster()).Verdicts() {
		fmt.Fprintln(&got, v.Line, v.Name, v.Matched, v.Applied, v.Reason+".")
	}
	testkit.Same(t, got.String(), `14 legacy false false the cluster is not named "none".
2 empty false false it has no criteria; clusterSelector: {} matches every cluster.
3 #3 false false the cluster is not named "us-1".
4 value false false the label env is "prod", not "dev".
5 absent false false the label gpu is not set.
6 excluded false false the label env is "prod", which is excluded.
7 present false false the label env is set.
8 group false false the cluster is not in the group "core".
9 one-group false false on the group "edge", the label tier is "a", not "b".
10 any-group false false none of the cluster's groups matches clusterGroupSelector.
11 display true true .
12 late true false display matched first.
`)
}

func TestWhichClustersGetABundle(t *testing.T) {
	everywhere := []fleetapi.Target{{ClusterSelector: &fleetapi.Selector{}}}
	for _, c := range []struct {
		text   string
		repo   *fleetapi.GitRepo
		reason string
	}{
		{"", nil, ""},
		{"", &fleetapi.GitRepo{Targets: everywhere}, ""},
		{"", &fleetapi.GitRepo{}, `the cluster matches none of the default targets: the cluster is not in the group "default"`},
		{"", &fleetapi.GitRepo{Namespace: "fleet-local", Targets: everywhere}, "the cluster is not in the GitRepo's namespace, fleet-local"},
		{"overrideTargets: [{clusterGroup: edge}]", &fleetapi.GitRepo{}, ""},
		{"overrideTargets: [{clusterGroup: a}, {clusterGroup: b}]", nil, "the cluster matches none of overrideTargets"},
		{"{overrideTargets: [], targetCustomizations: [{clusterGroup: edge}]}", &fleetapi.GitRepo{}, ""},
		{"targetCustomizations: [{clusterGroup: edge}]", &fleetapi.GitRepo{Targets: []fleetapi.Target{{}, {}}}, "the cluster matches none of the GitRepo's targets"},
		{"targetCustomizations: [{clusterGroup: edge}, {clusterGroup: gpu, doNotDeploy: true}]", nil, ""},
		{"{targetCustomizationMode: AllMatches, targets: [{clusterGroup: edge}, {clusterGroup: gpu, doNotDeploy: true}]}", nil, "the customization #2 sets doNotDeploy"},
	} {
		if got := parse(t, c.text).In(c.repo).Resolve(prodCluster()); got.Reason != c.reason || got.Deploy != (c.reason == "") {
			t.Errorf("%s: got %v, %q; want %q", c.text, got.Deploy, got.Reason, c.reason)
		}
	}
}

func TestOptionsMergeAndKeepTheirPlaces(t *testing.T) {
	config := parse(t, `x-everywhere: &all {clusterSelector: {}}
targetCustomizationMode: AllMatches
NameSpace: own
defaultNamespace: own
helm: {chart: shop, version: "1"}
yaml:
  overlays:
  - own
targetCustomizations:
- <<: *all
  defaultNamespace: "-"
  helm: {version: "2"}
- <<: *all
  helm: {releaseName: shop}
  yaml: {overlays: [second]}
`)
	list := testkit.Node(t, "- clusterGroup: edge\n  yaml:\n    overlays:\n    - strata\n")
	var extra []fleetapi.Customization
	if err := structs.Decode(list, "", &extra); err != nil {
		t.Fatal(err)
	}
	r := config.Append(nil, nil, finding.Position{}).Append(extra, list, finding.Position{}).Resolve(prodCluster())
	testkit.Same(t, fmt.Sprint(r.Namespace, r.DefaultNamespace, r.Helm.Version, r.Overlays), "{own {0 3 {  0}}} { {0 0 {  0}}} {2 {0 12 {  0}}} [{own {0 8 {  0}}} {second {0 15 {  0}}} {strata {2 4 {  0}}}]")
	testkit.Same(t, fmt.Sprint(r.Warnings), `[line 11: defaultNamespace: "-" clears the namespace here; Fleet would deploy to a namespace named "-", and fail (fleet-options) `+
		`line 13: helm.version: "2" from an earlier customization is kept; Fleet would go back to "1" because of this one (fleet-options)]`)
}

func TestFaultsOfFleetYAML(t *testing.T) {
	for text, words := range map[string][]string{
		"targets: [{clusterGroupSelector: {matchExpressions: [{key: a, operator: In, value: [b]}]}}]": {"value: unknown field", "In needs values"},
		"overrideTargets: [{clusterSelector: {matchExpressions: [{key: a, operator: Equals}]}}]":      {"overrideTargets[0]", `"Equals"`},
		"targets: [{clusterSelector: {matchLabels: {a: not valid, /b: c}}}]":                          {"not a label value", "not a label key"},
		"targetCustomizationMode: allMatch":                                                           {`did you mean "AllMatches"`},
		"helm: {values: [a]}":                                                                         {"helm.values: must be a map"},
		"yaml: {overlays: prod}":                                                                      {"yaml.overlays: must be a list"},
		"name: a\n---\nname: b":                                                                       {"line 3", "second document"},
		"[a]":                                                                                         {"must be a map"},
	} {
		_, _, err := decodeText(text)
		testkit.Refused(t, err, words...)
	}
}

func TestSelectorsAgreeWithKubernetes(t *testing.T) {
	key, value := rapid.SampledFrom([]string{"a", "b", "c"}), rapid.SampledFrom([]string{"", "x", "y"})
	testkit.Property(t, func(t *rapid.T) {
		ours := &fleetapi.Selector{MatchLabels: rapid.MapOfN(key, value, 0, 2).Draw(t, "matchLabels")}
		theirs := &metav1.LabelSelector{MatchLabels: ours.MatchLabels}
		for range rapid.IntRange(0, 2).Draw(t, "expressions") {
			r := fleetapi.Requirement{Key: key.Draw(t, "key"), Operator: rapid.SampledFrom([]string{"In", "NotIn", "Exists", "DoesNotExist"}).Draw(t, "operator")}
			if strings.HasSuffix(r.Operator, "In") {
				r.Values = rapid.SliceOfN(value, 1, 2).Draw(t, "values")
			}
			ours.MatchExpressions = append(ours.MatchExpressions, r)
			theirs.MatchExpressions = append(theirs.MatchExpressions, metav1.LabelSelectorRequirement{Key: r.Key, Operator: metav1.LabelSelectorOperator(r.Operator), Values: r.Values})
		}
		selector, err := metav1.LabelSelectorAsSelector(theirs)
		if err != nil {
			t.Fatal(err)
		}
		cluster := model.Cluster{Labels: rapid.MapOf(key, value).Draw(t, "labels")}
		r := fleetapi.Config{Targets: []fleetapi.Customization{{Target: fleetapi.Target{ClusterSelector: ours}}}}.Resolve(cluster)
		if verdict, want := r.Verdicts()[0], selector.Matches(labels.Set(cluster.Labels)); verdict.Applied != want || verdict.Matched != want {
			t.Fatalf("got %+v, want %v", verdict, want)
		}
	})
}

// The names are those that Fleet gives.
func TestReleaseName(t *testing.T) {
	for dir, want := range map[string]string{
		".":              "in",
		"apps/web":       "in-apps-web",
		"apps/My_App.v2": "in-apps-my-app-v2-d58d7c12",
		"platform/observability/collectors/regional/europe-west/primary": "in-platform-observability-collectors-regional-e-a9bb7",
	} {
		testkit.Same(t, fleetapi.Config{}.ReleaseName("in", dir), want)
	}
	testkit.Same(t, fleetapi.Config{Name: "shop/web"}.ReleaseName("in", "apps"), "shop-web")
}

func readInventory(t *testing.T, objects ...string) (fleetapi.Inventory, error) {
	t.Helper()
	documents, err := yamlio.Parse([]byte("{kind: List, items: [{apiVersion: fleet.cattle.io/v1alpha1, " + strings.Join(objects, "},\n{apiVersion: fleet.cattle.io/v1alpha1, ") + "}]}"))
	if err != nil {
		t.Fatal(err)
	}
	var reader fleetapi.InventoryReader
	err = reader.Add("clusters.yaml", documents)
	return reader.Inventory(), err
}

func TestInventory(t *testing.T) {
	inventory, err := readInventory(t,
		"kind: Cluster, metadata: {name: local, namespace: b, uid: x}, status: {}",
		"kind: Cluster, metadata: {name: local, namespace: a, labels: {management.cattle.io/cluster-display-name: eu}}",
		"kind: ClusterGroup, metadata: {name: all, namespace: a}, spec: {selector: {}}",
		"kind: ClusterGroup, metadata: {name: none, namespace: a}",
	)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"eu": "a/local [{all map[]}]", "b/local": "b/local []"} {
		cluster, err := model.FindCluster(inventory.Clusters, name)
		testkit.Same(t, fmt.Sprint(cluster, " ", cluster.Groups, " ", err), want+" <nil>")
	}
	_, err = model.FindCluster(inventory.Clusters, "local")
	testkit.Refused(t, err, "2 clusters", "a/local")

	_, err = readInventory(t,
		"kind: Cluster, metadata: {name: a}",
		"kind: Cluster, metadata: {name: a}",
		"kind: ClusterGroup, metadata: {name: a}, spec: {selector: {matchLabel: {}}}",
		"kind: GitRepo, metadata: {name: a}",
		"kind: GitRepo, metadata: {name: a}",
		"kind: Bundle, metadata: {name: a}",
	)
	testkit.Refused(t, err, "line 2: the Cluster a is given twice", "matchLabel", "line 5: the GitRepo a is given twice", "line 6: a Bundle")
}
