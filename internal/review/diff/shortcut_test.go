package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func widgetCRD(scope string) string {
	return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}," +
		" spec: {group: example.com, scope: " + scope + ", names: {kind: Widget, plural: widgets}," +
		" versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}"
}

func namespaced(namespace, text string) string {
	return strings.Replace(text, "metadata:\n", "metadata:\n  namespace: "+namespace+"\n", 1)
}

func strata(spec string) string {
	return "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: config}, spec: {" + spec + "}}"
}

// versionsOfFiles has the texts that each file may have; "" is no file.
// Most of them change what a bundle renders from outside its directory.
func versionsOfFiles() map[string][]string {
	const chart = "{apiVersion: v2, name: lib, version: 1.0.0}"
	clusters := func(env, size, annotations string) string {
		return cluster("a", "env: "+env) + cluster("b", "env: dev") +
			"---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster," +
			" metadata: {name: c, labels: {env: dev}, annotations: {" + annotations + "}}}\n" +
			"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: given}, data: {values.yaml: 'size: " + size +
			"'}}\n"
	}
	remote := func(options string) string {
		return "helm: {repo: 'https://charts.example.com', chart: web, " + options + "}\n"
	}
	return map[string][]string{
		"clusters.yaml": {
			clusters("prod", "1", ""), clusters("dev", "1", ""), clusters("prod", "2", ""),
			clusters("prod", "1", "strata.krm/kube-version: '1.30.0'"), clusters("prod", "1", "") +
				cluster("d", "env: prod"),
		},
		"strata.yaml": {
			"", strata("renames: [{kind: ConfigMap, prefix: x-}]"), strata("warnings: lenient"),
			strata("accept: [{code: fleet-files}]"),
			strata("renames: [{kind: ConfigMap, name: a, to: no-crd}, {kind: ConfigMap, name: lib, to: more}]"),
		},
		"crds/fleet.yaml":  {"{}", "targetCustomizations: [{clusterName: b, doNotDeploy: true}]"},
		"crds/widget.yaml": {widgetCRD("Namespaced"), widgetCRD("Cluster"), configMap("no-crd", "a")},
		"crds/values.yaml": {
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: sibling, namespace: s}, data: {values.yaml: 'size: 1'}}",
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: sibling, namespace: s}, data: {values.yaml: 'size: 2'}}",
		},
		"plain/fleet.yaml": {
			"defaultNamespace: p\ntargetCustomizations: [{clusterSelector: {matchLabels: {env: prod}}, yaml: {overlays: [prod]}}]",
			"defaultNamespace: p\ntargetCustomizations: [{clusterName: b, keepResources: true}]",
			"defaultNamespace: p\nyaml: {overlays: [missing]}",
		},
		"plain/widget.yaml":                {"{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}"},
		"plain/a.yaml":                     {configMap("a", "1"), configMap("a", "2"), "kind: ["},
		"plain/twice.yaml":                 {"", configMap("a", "3"), namespaced("c", configMap("version", "x"))},
		"plain/.fleetignore":               {"", "widget.yaml"},
		"plain/overlays/prod/a_patch.yaml": {"data: {key: prod}", "data: {key: live}"},
		"sibling/fleet.yaml": {"defaultNamespace: s\n" +
			remote("valuesFrom: [{configMapKeyRef: {name: sibling}}]")},
		"given/fleet.yaml": {"defaultNamespace: g\n" +
			remote("valuesFrom: [{configMapKeyRef: {name: given}}]")},
		"labelled/fleet.yaml": {"defaultNamespace: l\n" +
			remote("values: {size: '${ .ClusterLabels.env }'}")},
		"outside/fleet.yaml":               {"defaultNamespace: o\n" + remote("valuesFiles: [../.shared/values.yaml]")},
		".shared/values.yaml":              {"size: 1", "size: 2", ""},
		"borrowed/fleet.yaml":              {"defaultNamespace: b\nhelm: {chart: ../.shared/lib}"},
		".shared/lib/Chart.yaml":           {chart},
		".shared/lib/templates/lib.yaml":   {configMap("lib", "1"), configMap("lib", "2")},
		".shared/lib/templates/more.yaml":  {"", configMap("more", "1")},
		"probing/fleet.yaml":               {"defaultNamespace: c"},
		"probing/Chart.yaml":               {chart},
		"probing/templates/apis.yaml":      {configMap("apis", "{{ .Capabilities.APIVersions.Has `example.com/v1` }}")},
		"probing/templates/version.yaml":   {configMap("version", "{{ .Capabilities.KubeVersion }}")},
		"kustomized/fleet.yaml":            {"defaultNamespace: k"},
		"kustomized/kustomization.yaml":    {"configMapGenerator: [{name: built, files: [file.txt]}]"},
		"kustomized/file.txt":              {"1", "2"},
		"kustomized/nested/fleet.yaml":     {"", "defaultNamespace: nested"},
		"kustomized/nested/configmap.yaml": {configMap("nested", "1"), configMap("nested", "2")},
	}
}

// drawChange returns a repository, and one that differs from it in a few files.
func drawChange(t *rapid.T) (old, current files) {
	versions := versionsOfFiles()
	names := slices.Sorted(maps.Keys(versions))
	edit := func(base files, most int) files {
		edits := files{}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 0, most).Draw(t, "names") {
			edits[name] = rapid.SampledFrom(versions[name]).Draw(t, name)
		}
		return base.with(edits)
	}
	old = edit(firstVersions(), 8)
	return old, edit(old, 4)
}

func firstVersions() files {
	first := files{}
	for name, texts := range versionsOfFiles() {
		first[name] = texts[0]
	}
	return first.with(nil)
}

// described returns all that a diff reads from a result.
func described(t testkit.Fataler, result *render.Result) string {
	var text strings.Builder
	for _, b := range result.Bundles {
		fmt.Fprintln(&text, b.ID, b.Name, b.Lifecycle, b.Namespace, b.Deployed, fielddiff.Messages(b.Err))
		fmt.Fprintln(&text, tree.JSON(b.Options), testkit.Text(t, b.Items))
	}
	fmt.Fprintln(&text, result.Record.Warnings)
	return text.String()
}

func holdPairsToRenders(t testkit.Fataler, oldFiles, currentFiles files) {
	t.Helper()
	current := currentFiles.side(t, nil)
	old := oldFiles.side(t, current.Repository)
	var pairs []render.Pair
	var lock sync.Mutex
	clusters := pairClusters(old.Clusters, current.Clusters)
	render.Pairs(old.Repository, current.Repository, clusters, func(pair render.Pair) {
		lock.Lock()
		defer lock.Unlock()
		pairs = append(pairs, pair)
	})
	before, after, seen := oldFiles.side(t, nil).Repository, currentFiles.side(t, nil).Repository, 0
	for _, pair := range pairs {
		for _, cluster := range pair.Clusters {
			if seen++; cluster.Old != nil {
				testkit.Same(t, described(t, pair.Old), described(t, before.Render(*cluster.Old)))
			}
			if cluster.New != nil {
				testkit.Same(t, described(t, pair.New), described(t, after.Render(*cluster.New)))
			}
		}
	}
	if seen != len(clusters) {
		t.Fatalf("the pairs have %d clusters of %d", seen, len(clusters))
	}
}

func TestAPairIsWhatEachSideRendersAlone(t *testing.T) {
	for name, texts := range versionsOfFiles() {
		for _, text := range texts[1:] {
			changed := firstVersions().with(files{name: text})
			holdPairsToRenders(t, firstVersions(), changed)
			holdPairsToRenders(t, changed, firstVersions())
		}
	}
	testkit.Property(t, func(t *rapid.T) {
		old, current := drawChange(t)
		holdPairsToRenders(t, old, current)
	})
}

func TestCheckingOnlyAChangedWorkloadFindsTheSame(t *testing.T) {
	workload := func(replicas, variable string) files {
		return files{"web/web.yaml": "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: " +
			replicas + ", selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers:" +
			" [{name: web, image: web, env: [{name: A, valueFrom: {configMapKeyRef: {" + variable + "}}}]}]}}}}"}
	}
	base := files{"etc/fleet.yaml": "{}", "etc/etc.yaml": configMap("etc", "1"), "web/fleet.yaml": "{}"}
	versions := []files{
		workload("1", "name: etc, key: key"), workload("-1", "name: etc, key: key"),
		workload("1", "name: etc, key: typo"),
		workload("1", "name: typo, key: key"), workload("2", "name: typo, key: key"),
		workload("1", "name: typo, key: key, optional: true"),
	}
	found := 0
	for _, before := range versions {
		for _, after := range versions {
			old, current := base.with(before), base.with(after)
			short := reportOf(t, old, current).Findings
			long := reportOf(t, old, current.with(files{"etc/more.yaml": configMap("more", "1")})).Findings
			testkit.Same(t, fmt.Sprint(short), fmt.Sprint(long))
			found += len(short)
		}
	}
	if found == 0 {
		t.Error("no change brought a finding")
	}
}

func TestOnlyAChangedBundleIsBuiltForBothSides(t *testing.T) {
	oldFiles := firstVersions()
	current := oldFiles.with(files{"plain/a.yaml": configMap("a", "2")}).side(t, nil)
	old := oldFiles.side(t, current.Repository)
	var lock sync.Mutex
	touched := map[string]bool{}
	render.Pairs(old.Repository, current.Repository, pairClusters(old.Clusters, current.Clusters), func(pair render.Pair) {
		lock.Lock()
		defer lock.Unlock()
		for i, b := range pair.New.Bundles {
			// The root bundle has the files of all others.
			if !render.IsUntouched(pair.Old.Bundles[i], b) && b.ID != "." {
				touched[b.ID] = true
			}
		}
	})
	testkit.Same(t, fmt.Sprint(touched), "map[plain:true]")
}
