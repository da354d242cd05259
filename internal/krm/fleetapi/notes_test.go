package fleetapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func spell(notes []finding.Finding) string {
	var text strings.Builder
	for _, note := range notes {
		fmt.Fprintf(&text, "%d %s: %s (%s)\n", note.Source.Line, note.Field, strings.TrimSuffix(note.Text, "; Fleet would reject the bundle"), note.Code)
	}
	return text.String()
}

func TestNotesSayWhatFleetWouldRejectOrLose(t *testing.T) {
	config := parse(t, `name: Shop
labels: {tier: 1}
keepResources: "true"
helm: {version: 1.20, timeoutSeconds: 10m, releaseName: My_DB, atomic: true}
rolloutStrategy: {maxUnavailable: half, autoPartitionSize: 10%, maxUnavailablePartitions: 2}
diff: {comparePatches: [{kind: Service, JsonPointers: [/spec], operation: []}]}
dependsOn: [{nme: db}, {name: db, acceptedStates: [ready]}, db]
targetCustomizations:
- {name: team-a, namespace: a}
- {name: 7, clusterName: a, deleteNamespace: true, helm: {atomic: false, force: false}, namespaceLabels: {a: 1}}
- {clusterSelector: {}, namespaceLabels: {a: b}}
`)
	testkit.Same(t, spell(config.Notes()), `2 labels.tier: must be a string, so put 1 in quotes (fleet-rejects)
3 keepResources: must be true or false (fleet-rejects)
4 helm.version: must be a string, so put 1.20 in quotes (fleet-rejects)
4 helm.timeoutSeconds: must be a whole number (fleet-rejects)
5 rolloutStrategy.maxUnavailable: must be a whole number, or a percentage such as 10% (fleet-rejects)
6 diff.comparePatches[0].operation: unknown field; did you mean "operations"? (unknown-fleet-key)
7 dependsOn[0].nme: unknown field; did you mean "name"? (unknown-fleet-key)
7 dependsOn[2]: must be a map, not a single value (fleet-rejects)
1 name: "Shop" is not a Bundle's name, which has at most 63 lower-case letters, digits, - and . (fleet-rejects)
4 helm.releaseName: "My_DB" is not a release name, which has at most 53 lower-case letters, digits, - and . (fleet-rejects)
7 dependsOn[0]: needs a name or a selector (fleet-rejects)
7 dependsOn[1].acceptedStates: "ready" is not a state (did you mean "Ready"?) (fleet-rejects)
9 targetCustomizations[0]: "team-a" has no criteria, so it matches no cluster; clusterSelector: {} matches every cluster (no-criteria)
10 targetCustomizations[1].deleteNamespace: Fleet takes this key only from the top of the file, and ignores it in a customization (fleet-options)
10 targetCustomizations[1].helm.atomic: a customization cannot turn this off in Fleet; turn it on in the customizations that need it (fleet-options)
10 targetCustomizations[1].namespaceLabels: Fleet puts these on the namespace of every cluster, whether or not the customization matches (fleet-options)
`)
	testkit.Same(t, config.Resolve(prodCluster()).Helm.Version.Value, "1.20")
}

func TestSelectorValuesMeanWhatTheyDoInFleet(t *testing.T) {
	for spelling, meaning := range map[string]string{
		"True": "true", "yes": "true", "off": "false", "1.30": "1.3", "010": "8", "1e3": "1000",
		"true": "true", "3": "3", "1.5": "1.5", `"yes"`: "yes", "2031-05-01": "2031-05-01",
	} {
		config, _, _ := decodeText("targetCustomizations: [{clusterSelector: {matchExpressions: [{key: a, operator: In, values: [" + spelling + "]}]}}]")
		if len(config.Resolve(model.Cluster{Labels: map[string]string{"a": meaning}}).Applied) != 1 {
			t.Errorf("%s does not match %q", spelling, meaning)
		}
		if surprises := strings.Trim(spelling, `"`) != meaning; surprises != (len(config.Notes()) > 0) {
			t.Errorf("%s has the notes %v", spelling, config.Notes())
		}
	}
}

func TestEffectiveOptionsMergeAsInFleet(t *testing.T) {
	inventory, err := readInventory(t, "kind: Cluster, metadata: {name: a}", `kind: GitRepo, metadata: {name: shop}, spec: {
  branch: main, paths: [a], targets: [{clusterSelector: {}}], deleteNamespace: true, serviceAccount: repo, paused: true, correctDrift: {force: true}}`)
	if err != nil {
		t.Fatal(err)
	}
	config := parse(t, `defaultNamespace: shop
serviceAccount: own
createNamespace: false
deleteCRDResources: false
namespaceLabels: {a: own}
helm: {chart: web, atomic: true, timeoutSeconds: 60, values: {password: x}, valuesFrom: [{secretKeyRef: {name: s}}]}
diff: {comparePatches: [{kind: A, jsonPointers: [/a]}, {kind: B}]}
targetCustomizations:
- {clusterName: other, namespaceLabels: {b: other}, helm: {force: true}}
- clusterGroup: edge
  keepResources: true
  helm: {atomic: false, timeoutSeconds: 90, maxHistory: 3}
  diff: {comparePatches: [{kind: A, jsonPointers: [/b]}]}
`)
	got := config.In(inventory.GitRepos[0]).Resolve(prodCluster()).Effective()
	testkit.Same(t, tree.JSON(got), tree.JSON(testkit.Node(t, `defaultNamespace: shop
serviceAccount: repo
createNamespace: false
deleteNamespace: true
keepResources: true
paused: true
namespaceLabels: {a: own, b: other}
helm: {chart: web, atomic: true, timeoutSeconds: 90, valuesFrom: [Secret/s]}
diff: {comparePatches: [{kind: A, jsonPointers: [/b]}, {kind: B}]}
gitRepo: {branch: main}
`)))
}

func TestDependencies(t *testing.T) {
	var bundles []*fleetapi.Deployment
	for _, b := range [][2]string{
		{"app", "dependsOn: [{name: db}, {name: cahce}, {selector: {matchLabels: {role: none}}}]"},
		{"db", "dependsOn: [{selector: {matchLabels: {role: store}}}]"},
		{"disk", "{labels: {role: store}, dependsOn: [{name: db}]}"},
		{"cache", "dependsOn: [{name: cache, acceptedStates: [Ready, WaitApplied]}]"},
	} {
		bundles = append(bundles, parse(t, b[1]).Deployment(b[0]))
	}
	cycles, unmet := fleetapi.Dependencies(bundles)
	var got string
	for _, bundle := range bundles {
		got += spell(cycles[bundle]) + spell(unmet[bundle])
	}
	testkit.Same(t, got, `1 dependsOn[1]: the cluster gets no bundle "cahce", so Fleet waits for ever, unless another repository has one; did you mean "cache"? (missing-dependency)
1 dependsOn[2]: the cluster gets no bundle whose labels have role In "none", so Fleet waits for ever, unless another repository has one (missing-dependency)
1 dependsOn[0]: the bundle waits for itself, so Fleet never installs it: db -> disk -> db (dependency-cycle)
`)
}
