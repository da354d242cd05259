package diff

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/fleetapi"
)

// keyChange changes one key from old to current, and names a text that the diff must then have.
type keyChange struct{ old, current, shown string }

// option is a key that the diff shows at its own path.
func option(key, value string) keyChange {
	if inner, isHelm := strings.CutPrefix(key, "helm."); isHelm {
		return keyChange{"", "helm: {" + inner + ": " + value + "}", "+ " + key}
	}
	return keyChange{"", key + ": " + value, "+ " + key}
}

// picking changes a criterion of a customization, which then matches the cluster.
func picking(old, current string) keyChange {
	customization := func(criteria string) string {
		return "targetCustomizations: [{" + criteria + ", yaml: {overlays: [big]}}]"
	}
	return keyChange{customization(old), customization(current), "small -> big"}
}

func expression(old, current string) keyChange {
	return picking("clusterSelector: {matchExpressions: [{"+old+"}]}",
		"clusterSelector: {matchExpressions: [{"+current+"}]}")
}

// charted changes the options of a remote chart.
func charted(old, current, shown string) keyChange {
	const chart = "helm: {repo: 'https://charts.example.com', chart: web, "
	return keyChange{chart + old + "}", chart + current + "}", shown}
}

func valuesFrom(old, current string) keyChange {
	return charted("valuesFrom: [{"+old+"}]", "valuesFrom: [{"+current+"}]", "-> from-there")
}

// fleetKeys has a change to each key of fleet.yaml, by the type that holds the key.
func fleetKeys() map[string]keyChange {
	const both = "targetCustomizations: [{clusterName: eu}, {clusterName: eu, yaml: {overlays: [big]}}]"
	const here = "configMapKeyRef: {name: here}"
	return map[string]keyChange{
		"Config.name":                    {"", "name: other", "its name changes from repo-app to other"},
		"Config.targetCustomizationMode": {both, both + "\ntargetCustomizationMode: AllMatches", "small -> big"},
		"Config.targets":                 {"", "targets: [{clusterName: eu, keepResources: true}]", "+ keepResources"},
		"Config.targetCustomizations": {"", "targetCustomizations: [{clusterName: eu, keepResources: true}]",
			"+ keepResources"},
		"Config.overrideTargets": {"", "overrideTargets: [{clusterName: us}]", "Fleet uninstalls"},
		"Config.labels":          option("labels", "{team: a}"),
		"Config.paused":          option("paused", "true"),
		"Config.rolloutStrategy": option("rolloutStrategy", "{maxUnavailable: 1}"),
		"Config.dependsOn":       option("dependsOn", "[{name: repo-other}]"),
		"Config.imageScans":      option("imageScans", "[{image: web, tagName: web}]"),

		"Customization.doNotDeploy": {"", "targetCustomizations: [{clusterName: eu, doNotDeploy: true}]",
			"Fleet uninstalls"},
		"Target.name": {"targets: [{name: a, clusterName: eu}]",
			"targets: [{name: b, clusterName: eu}]", "No differences"},
		"Target.clusterName":     picking("clusterName: us", "clusterName: eu"),
		"Target.clusterSelector": picking("clusterName: us", "clusterSelector: {}"),
		"Target.clusterGroup":    picking("clusterGroup: none", "clusterGroup: default"),
		"Target.clusterGroupSelector": picking("clusterGroupSelector: {matchLabels: {a: b}}",
			"clusterGroupSelector: {}"),
		"Selector.matchLabels": picking("clusterSelector: {matchLabels: {env: dev}}",
			"clusterSelector: {matchLabels: {env: prod}}"),
		"Selector.matchExpressions": picking("clusterSelector: {matchExpressions: [{key: a, operator: Exists}]}",
			"clusterSelector: {}"),
		"Requirement.key":      expression("key: a, operator: Exists", "key: env, operator: Exists"),
		"Requirement.operator": expression("key: a, operator: Exists", "key: a, operator: DoesNotExist"),
		"Requirement.values": expression("key: env, operator: In, values: [dev]",
			"key: env, operator: In, values: [prod]"),

		"Options.namespace":            {"", "namespace: shop", "installs shop/repo-app"},
		"Options.defaultNamespace":     {"", "defaultNamespace: shop", "installs shop/repo-app"},
		"Options.serviceAccount":       option("serviceAccount", "deployer"),
		"Options.createNamespace":      option("createNamespace", "false"),
		"Options.deleteNamespace":      option("deleteNamespace", "true"),
		"Options.namespaceLabels":      option("namespaceLabels", "{a: b}"),
		"Options.namespaceAnnotations": option("namespaceAnnotations", "{a: b}"),
		"Options.diff": option("diff",
			"{comparePatches: [{apiVersion: v1, kind: ConfigMap, jsonPointers: [/data]}]}"),
		"Options.ignore":              option("ignore", "{conditions: [{type: Ready}]}"),
		"Options.correctDrift":        option("correctDrift", "{enabled: true}"),
		"Options.keepResources":       option("keepResources", "true"),
		"Options.deleteCRDResources":  option("deleteCRDResources", "true"),
		"Options.downstreamResources": option("downstreamResources", "[{kind: Secret, name: login}]"),
		// Fleet overwrites the one at the top of fleet.yaml with the GitRepo's.
		"Options.forceSyncGeneration": {"", "targets: [{clusterName: eu, forceSyncGeneration: 2}]",
			"+ forceSyncGeneration"},
		"YAML.overlays": {"", "yaml: {overlays: [big]}", "small -> big"},
		"Kustomize.dir": {"", "kustomize: {dir: overlays/built}", "+ ConfigMap/built"},

		"Helm.chart": {"helm: {chart: 'oci://example.com/a'}", "helm: {chart: 'oci://example.com/b'}",
			"chart a 1.0.0 -> b 1.0.0"},
		"Helm.repo": {"helm: {chart: a, repo: 'https://a.example'}",
			"helm: {chart: a, repo: 'https://b.example'}", "~ helm.repo"},
		"Helm.version":                 charted("version: 1.0.0", "version: 2.0.0", "chart web 1.0.0 -> 2.0.0"),
		"Helm.releaseName":             {"", "helm: {releaseName: other}", "installs default/other"},
		"Helm.values":                  charted("values: {unread: 1}", "values: {unread: 2}", "~ helm.values.unread"),
		"Helm.valuesFiles":             charted("", "valuesFiles: [overlays/values.yaml]", "-> from-file"),
		"Helm.templateValues":          charted("", "templateValues: {size: '${ .ClusterName }'}", "-> eu"),
		"Helm.valuesFrom":              charted("", "valuesFrom: [{"+here+"}]", "+ helm.valuesFrom"),
		"Helm.disablePreProcess":       option("helm.disablePreProcess", "true"),
		"Helm.skipSchemaValidation":    option("helm.skipSchemaValidation", "true"),
		"Helm.disableDependencyUpdate": option("helm.disableDependencyUpdate", "true"),
		"Helm.disableDNS":              option("helm.disableDNS", "true"),
		"Helm.timeoutSeconds":          option("helm.timeoutSeconds", "60"),
		"Helm.force":                   option("helm.force", "true"),
		"Helm.takeOwnership":           option("helm.takeOwnership", "true"),
		"Helm.maxHistory":              option("helm.maxHistory", "3"),
		"Helm.waitForJobs":             option("helm.waitForJobs", "true"),
		"Helm.atomic":                  option("helm.atomic", "true"),
		"ValuesFrom.configMapKeyRef":   valuesFrom("secretKeyRef: {name: here}", "configMapKeyRef: {name: there}"),
		"ValuesFrom.secretKeyRef":      charted("", "valuesFrom: [{secretKeyRef: {name: here}}]", "Secret/here"),
		"KeyRef.name":                  valuesFrom(here, "configMapKeyRef: {name: there}"),
		"KeyRef.namespace":             valuesFrom(here, "configMapKeyRef: {name: here, namespace: there}"),
		"KeyRef.key":                   valuesFrom(here, "configMapKeyRef: {name: here, key: there}"),
	}
}

// gitRepoKeys has a change to each key of a GitRepo's spec in Fleet's
// API, also to those that Strata's type does not name.
func gitRepoKeys() map[string]keyChange {
	keys := map[string]keyChange{
		"GitRepo.paths":   {"paths: [app, other]", "paths: [other]", "Fleet uninstalls"},
		"GitRepo.bundles": {"", "bundles: [{base: other}]", "Fleet uninstalls"},
		"BundlePath.base": {"bundles: [{base: app}]", "bundles: [{base: other}]", "Fleet uninstalls"},
		"BundlePath.options": {"bundles: [{base: app}]", "bundles: [{base: app, options: overlays/options.yaml}]",
			"small -> big"},
		"GitRepo.targets":         {"", "targets: [{clusterName: us}]", "Fleet uninstalls"},
		"GitRepo.targetNamespace": {"", "targetNamespace: shop", "installs shop/repo-app"},
	}
	for key, value := range map[string]string{
		"paused": "true", "serviceAccount": "deployer", "keepResources": "true", "deleteNamespace": "true",
		"correctDrift": "{enabled: true}", "forceSyncGeneration": "2",
	} {
		keys["GitRepo."+key] = option(key, value)
	}
	for key, value := range map[string]string{
		"repo": "'https://example.com/a/b'", "branch": "main", "revision": "v1", "clientSecretName": "a",
		"helmSecretName": "a", "helmSecretNameForPaths": "a", "helmRepoURLRegex": "a", "caBundle": "YQ==",
		"insecureSkipTLSVerify": "true", "pollingInterval": "1m", "imageScanInterval": "1m",
		"imageScanCommit": "{authorName: a}", "disablePolling": "true", "ociRegistrySecret": "a", "webhookSecret": "a",
	} {
		keys["GitRepo."+key] = keyChange{"", key + ": " + value, "+ gitRepo." + key}
	}
	return keys
}

func keyedRepository(fleetFile, gitRepoSpec string) files {
	return files{
		"app/fleet.yaml":                        cmp.Or(fleetFile, "{}"),
		"app/size.yaml":                         configMap("size", "small"),
		"app/overlays/big/size_patch.yaml":      "data: {key: big}",
		"app/overlays/built/kustomization.yaml": "configMapGenerator: [{name: built}]",
		"app/overlays/values.yaml":              "size: from-file",
		"app/overlays/options.yaml":             "yaml: {overlays: [big]}",
		"other/fleet.yaml":                      "{}",
		"other/other.yaml":                      configMap("other", "small"),
		"clusters.yaml": cluster("eu", "env: prod") + `---
{apiVersion: fleet.cattle.io/v1alpha1, kind: ClusterGroup, metadata: {name: default}, spec: {selector: {}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: here}, stringData: {values.yaml: "size: from-here"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: here},
	data: {values.yaml: "size: from-here", there: "size: from-there"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: there}, data: {values.yaml: "size: from-there"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: here, namespace: there}, data: {values.yaml: "size: from-there"}}
---
{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, metadata: {name: repo}, spec: {` + gitRepoSpec + "}}",
	}
}

func TestAChangeToAnyKeyIsSeen(t *testing.T) {
	see := func(key, shown string, old, current files) {
		report := reportOf(t, old, current)
		if text := textOf(report); !strings.Contains(text, shown) || len(report.Failures) > 0 {
			t.Errorf("a change to %s must show %q, and gives\n%s", key, shown, text)
		}
	}
	for key, change := range fleetKeys() {
		see(key, change.shown, keyedRepository(change.old, ""), keyedRepository(change.current, ""))
	}
	for key, change := range gitRepoKeys() {
		see(key, change.shown, keyedRepository("", change.old), keyedRepository("", change.current))
	}
}

func TestEveryKeyHasAChange(t *testing.T) {
	covered := fleetKeys()
	maps.Copy(covered, gitRepoKeys())
	for _, key := range slices.Concat(keysIn(reflect.TypeFor[fleetapi.Config]()), keysIn(reflect.TypeFor[fleetapi.GitRepo]())) {
		if _, found := covered[key]; !found {
			t.Errorf("no test changes %s and sees it in the diff", key)
		}
	}
}

// keysIn returns Type.key for each key of a struct and of those in it, less the keys that only hold a struct.
func keysIn(holder reflect.Type) []string {
	for holder.Kind() == reflect.Pointer || holder.Kind() == reflect.Slice {
		holder = holder.Elem()
	}
	if holder.Kind() != reflect.Struct || holder == reflect.TypeFor[yaml.Node]() {
		return nil
	}
	var keys []string
	for field := range holder.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "-" || key == "" && !field.Anonymous {
			continue
		}
		if key != "" && !slices.Contains([]string{"yaml", "kustomize", "helm"}, key) {
			keys = append(keys, holder.Name()+"."+key)
		}
		keys = append(keys, keysIn(field.Type)...)
	}
	return keys
}
