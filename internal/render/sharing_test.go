package render_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/testkit"
)

// Each customization differs from none in one option, so a shared render that forgets an option shows.
func TestRenderAllGivesEachClusterWhatRenderDoes(t *testing.T) {
	plain := map[string]string{
		"app.yaml": configMap("app"), "overlays/a/app_patch.yaml": "data: {k: a}", "overlays/b/app_patch.yaml": "data: {k: b}",
	}
	built := map[string]string{
		"kustomization.yaml": "resources: [app.yaml]", "app.yaml": configMap("app"),
		"other/kustomization.yaml": "resources: [app.yaml]", "other/app.yaml": configMap("other"),
	}
	const template = "{{ .Release.Name }}-{{ .Release.Namespace }}-{{ .Values.v }}"
	chart := map[string]string{
		"Chart.yaml": chartYAML, "values.yaml": "v: base", "file.yaml": "v: file", "templates/app.yaml": configMap(template),
		"values.schema.json": `{"properties": {"v": {"type": "string"}}}`,
		"other/Chart.yaml":   chartYAML, "other/templates/app.yaml": configMap("other"),
	}
	for name, c := range map[string]struct {
		files   map[string]string
		options []string
	}{
		"plain": {plain, []string{
			"defaultNamespace: a", "defaultNamespace: b", "yaml: {overlays: [a]}", "yaml: {overlays: [a, b]}",
			"yaml: {overlays: [absent]}", "namespace: moved", "doNotDeploy: true",
		}},
		"kustomize": {built, []string{"kustomize: {dir: other}", "defaultNamespace: a"}},
		"helm": {chart, []string{
			"helm: {values: {v: set}}", "helm: {values: {v: 'of-${ .ClusterName }'}}", "helm: {valuesFiles: [file.yaml]}",
			"helm: {releaseName: named}", "helm: {chart: other}", "defaultNamespace: a",
			"helm: {values: {v: 1}}", "helm: {values: {v: 1}, skipSchemaValidation: true}",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			files := maps.Clone(c.files)
			files["fleet.yaml"] = "targetCustomizations:\n"
			clusters := []model.Cluster{{Name: "unmatched"}}
			for i, option := range c.options {
				files["fleet.yaml"] += fmt.Sprintf("- {clusterSelector: {matchLabels: {option: o%d}}, %s}\n", i, option)
				for _, twin := range []string{"a", "b"} {
					clusters = append(clusters, model.Cluster{
						Name: fmt.Sprint(twin, i), Labels: map[string]string{"option": fmt.Sprint("o", i)},
					})
				}
			}
			alone := compareSharedWithAlone(t, open(t, files), clusters)
			if distinct := len(slices.Compact(slices.Sorted(maps.Values(alone)))); distinct <= len(c.options) {
				t.Errorf("%d options give only %d results:\n%v", len(c.options), distinct, alone)
			}
		})
	}
}

// compareSharedWithAlone returns what each cluster gets.
func compareSharedWithAlone(t *testing.T, repo *render.Repository, clusters []model.Cluster) map[string]string {
	whole := func(result *render.Result) string {
		return strings.Join([]string{testkit.Text(t, result.Items()), fmt.Sprint(result.Record.Warnings, result.Err)}, "\n")
	}
	var mutex sync.Mutex
	shared := map[string]string{}
	repo.RenderAll(clusters, func(result *render.Result, clusters []model.Cluster) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, cluster := range clusters {
			shared[cluster.Name] = whole(result)
		}
	})
	for _, cluster := range clusters {
		testkit.Same(t, cluster.Name+"\n"+shared[cluster.Name], cluster.Name+"\n"+whole(repo.Render(cluster)))
	}
	return shared
}
