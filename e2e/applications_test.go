//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func applicationFiles() map[string]string {
	configMap := func(name string) string {
		return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
	}
	const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:1"}, {name: side, image: "example.com:5000/side:1"}]}
`
	const chartTemplate = `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  values: {{ toJson .Values | quote }}
  types: {{ printf "%T %T" .Values.size .Values.colour | quote }}
  seen: {{ print .Release.Namespace " " .Capabilities.KubeVersion.Minor " " (lookup "v1" "ConfigMap" "" "") | quote }}
  apis: "{{ .Capabilities.APIVersions.Has "example.com/v1" }} {{ .Capabilities.APIVersions.Has "given.io/v1" }}"
`
	files := map[string]string{
		"plain/a.yaml": configMap("a") + "---\n---\n" + configMap("b"), "plain/c.yml": configMap("c"), "plain/d.txt": configMap("d"),
		"plain/e.json":     `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "e"}}]}`,
		"plain/notes.yaml": "just: notes\n", "plain/broken.yaml": "a: [\n", "plain/empty.yaml": "",
		"plain/skip.yaml":  "# +argocd:skip-file-rendering\n" + configMap("{{ skip }}"),
		"plain/sub/f.yaml": configMap("f"), "plain/sub/deep/g.yaml": configMap("g"), "plain/.hidden/h.yaml": configMap("h"),
		"half/a.yaml": configMap("a") + "---\njust: notes\n",

		"kustomized/kustomization.yaml": "resources: [web.yaml]\nnamePrefix: old-\ncommonAnnotations: {owner: me}\n" +
			"images: [{name: web, newName: example.com/web, newTag: '2'}]\nreplicas: [{name: web, count: 2}]\n" +
			"labels: [{pairs: {tier: front}}]\n",
		"kustomized/web.yaml": deployment, "kustomized/paused.yaml": "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {paused: true}}",
		"extra/kustomization.yaml": "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [extra.yaml]}",
		"extra/extra.yaml":         configMap("extra"),

		"chart/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "chart/values.yaml": "{colour: grey, size: 1, deep: {a: 1, b: 2}}",
		"chart/own.yaml": "{colour: own, deep: {a: null}}", "chart/templates/about.yaml": chartTemplate,
		"chart/templates/test.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: test, annotations: {helm.sh/hook: test}}}",
		"chart/crds/widgets.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true}]}}`,
		"values/z.yaml": "{colour: z, size: 10000000}", "values/a/x.yaml": "{colour: x, list: [1, 2]}", "values/b.yaml": "{colour: b, flag: yes}",
		"values/team.yaml": "{colour: team}", "notes.txt": "one, two\n",
	}
	for _, dir := range []string{"chart", "kustomized"} {
		for name, text := range files {
			if rest, found := strings.CutPrefix(name, dir+"/"); found {
				files["overridden/"+dir+"/"+rest] = text
			}
		}
	}
	files["overridden/chart/.argocd-source.yaml"] = "helm: {parameters: [{name: colour, value: overridden}], releaseName: null}"
	files["overridden/kustomized/.argocd-source-app.yaml"] = "{path: plain, kustomize: {images: ['web:9']}}"
	return files
}

// some returns each of the fields one time in three.
func some(random *rand.Rand, fields object) object {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if random.IntN(3) > 0 {
			delete(fields, key)
		}
	}
	return fields
}

func seededSource(r *rand.Rand) object {
	two := func(choices ...any) []any { return []any{oneOf(r, choices...), oneOf(r, choices...)} }
	overridden := oneOf(r, "", "", "", "overridden/")
	switch r.IntN(5) {
	case 0:
		return object{"path": oneOf(r, "plain", "./plain/", "plain", "plain", "half", "none"), "directory": some(r, object{
			"recurse": true, "include": oneOf(r, "*.yaml", "{a.yaml,sub/*}", "sub/**"), "exclude": oneOf(r, "sub/*", "*.json", "a*"),
		})}
	case 1, 2:
		options := some(r, object{
			"namePrefix": "new-", "nameSuffix": "-v2", "namespace": "own",
			"images": two("web:3", "web=other", "web=*:4", "web=other:*", "web=other@sha256:abc", "web:5@sha256:abc",
				"example.com:5000/side:$ARGOCD_APP_NAME", "example.com:5000/side=side:6"),
			"replicas":          []any{object{"name": "web", "count": r.IntN(4)}},
			"commonLabels":      object{oneOf(r, "tier", "team"): "in-$ARGOCD_APP_NAMESPACE"},
			"commonAnnotations": object{oneOf(r, "owner", "note", "note"): "a: $ARGOCD_APP_SOURCE_PATH"},
			"patches": []any{oneOf(r, object{"path": "paused.yaml"},
				object{"patch": "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {minReadySeconds: 3}}"})},
			"forceCommonLabels": true, "forceCommonAnnotations": true, "commonAnnotationsEnvsubst": true,
		})
		if r.IntN(3) == 0 {
			options["labelWithoutSelector"], options["labelIncludeTemplates"] = true, r.IntN(2) == 0
		}
		if r.IntN(3) == 0 {
			options["components"], options["ignoreMissingComponents"] = []any{"../extra", "../none"}, r.IntN(4) > 0
		}
		return object{"path": overridden + "kustomized", "kustomize": options}
	}
	options := some(r, object{
		"releaseName": "release", "namespace": "own", "kubeVersion": "1.30.2", "apiVersions": []any{"given.io/v1"},
		"skipCrds": true, "skipTests": true, "ignoreMissingValueFiles": true,
		"values": "colour: inline\ndeep: {c: 3}", "valuesObject": object{"size": 2.5, "deep": object{"b": nil}},
		"fileParameters": []any{object{"name": "deep.notes", "path": oneOf(r, "/notes.txt", "$all/notes.txt")}},
	})
	options["valueFiles"] = two("own.yaml", "/values/z.yaml", "/values/b.yaml", "/values/**/*.yaml", "/values/*.yaml",
		"$all/values/b.yaml", "$all/values/a/*.yaml", "/values/$ARGOCD_APP_NAMESPACE.yaml", "/values/none.yaml")
	options["parameters"] = []any{
		object{"name": "size", "value": oneOf(r, "12345678", "007", "true", "null", "1.5"), "forceString": r.IntN(3) == 0},
		object{"name": oneOf(r, "deep.a", "list[1]", `dotted\.key`), "value": oneOf(r, "a,b", `a\,b`, "{a,b}", "$HOME $$ $ARGOCD_APP_NAME", "")},
	}[:r.IntN(3)]
	return object{"path": overridden + "chart", "helm": options}
}

// sortedJSON returns the resources less the Application, each without the namespace of the destination.
// The controller adds that, and not the repo server.
func sortedJSON(t *testing.T, text string) (resources []string) {
	t.Helper()
	for _, item := range testkit.Items(t, text) {
		if metadata := tree.Get(item.YNode(), "metadata"); tree.Text(metadata, "namespace") == "team" {
			tree.Delete(metadata, "namespace")
		}
		if item.GetKind() != "Application" {
			resources = append(resources, tree.JSON(item.YNode()))
		}
	}
	slices.Sort(resources)
	return resources
}

func TestApplicationsGiveWhatTheRepoServerGives(t *testing.T) {
	const applications = 100
	dir := gitRepository(t, applicationFiles())
	url, server, refused := "file://"+dir, controlplane.StartRepoServer(t), 0
	for seed := range uint64(applications) {
		source := seededSource(rand.New(rand.NewPCG(seed, 27)))
		source["repoURL"], source["targetRevision"] = url, "HEAD"
		application := jsonOf(t, object{
			"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": object{"name": "app"},
			"spec": object{
				"project": "default", "destination": object{"name": "in-cluster", "namespace": "team"},
				"sources": []any{source, object{"repoURL": url, "ref": "all"}},
			},
		})
		root := testkit.WriteFiles(t, t.TempDir(), applicationFiles())
		testkit.WriteFiles(t, root, map[string]string{"root.json": application})
		got, _, err := try(t, root, "", "strata", "render", ".", "--argocd", "root.json", "--repo-url", url, "--kube-version", "1.33.0")
		want, theirs := manifestsOf(t, server, object{
			"repo": object{"repo": url}, "revision": "HEAD", "noCache": true, "appName": "app", "namespace": "team",
			"source": source, "kubeVersion": "1.33.0", "projectSourceRepos": []any{"*"}, "hasMultipleSources": true,
			"refSources": object{"$all": object{"repo": object{"repo": url}, "targetRevision": "HEAD"}},
		})
		if (err == nil) != (theirs == nil) {
			t.Errorf("%s\nStrata: %v\nArgo CD: %v", jsonOf(t, source), err, theirs)
		} else if err != nil {
			refused++
		} else if difference := cmp.Diff(sortedJSON(t, strings.Join(want, "\n---\n")), sortedJSON(t, got)); difference != "" {
			t.Errorf("%s\n-Argo CD +Strata:\n%s", jsonOf(t, source), difference)
		}
	}
	if t.Logf("%d of %d Applications were refused by both", refused, applications); refused == 0 || refused > applications/3 {
		t.Error("the seeds no longer give a useful mix")
	}
}

func TestThePluginExampleRunsInTheRepoServer(t *testing.T) {
	example := copyOfExample(t, "argocd")
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(example, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	testkit.WriteFiles(t, example, map[string]string{"plugin.yaml": strings.ReplaceAll(read("plugin.yaml"), "/etc/strata", example)})
	url := "file://" + gitRepository(t, map[string]string{
		"app/Chart.yaml": read("app/Chart.yaml"), "app/templates/about.yaml": read("app/templates/about.yaml"),
	})
	server := controlplane.StartRepoServer(t)
	server.StartPlugin(t, example, "strata")
	got, err := manifestsOf(t, server, object{
		"repo": object{"repo": url}, "revision": "HEAD", "appName": "shop", "kubeVersion": "1.33.2",
		"apiVersions": []any{"apps/v1", "monitoring.coreos.com/v1", "monitoring.coreos.com/v1/ServiceMonitor"},
		"source": object{"repoURL": url, "path": "app", "plugin": object{
			"name": "strata", "env": []any{object{"name": "CLUSTER", "value": "eu-1"}},
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, fmt.Sprint(sortedJSON(t, strings.Join(got, "\n---\n"))), fmt.Sprint(sortedJSON(t, read("output.yaml"))))
}
