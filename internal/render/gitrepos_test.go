package render_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// With one GitRepo every bundle is offered to every cluster, so that run takes none of the shortcuts of an estate.
func TestAnEstateIsTheSumOfItsGitRepos(t *testing.T) {
	const head = "---\napiVersion: fleet.cattle.io/v1alpha1\n"
	clusters := head + "kind: Cluster\nmetadata: {name: far, namespace: other, labels: {ring: r0}}\n"
	for i := range 6 {
		clusters += fmt.Sprintf(head+"kind: Cluster\nmetadata: {name: c%d, namespace: own, labels: {ring: r%d}}\n", i, i%3)
	}
	target := rapid.SampledFrom([]string{
		"clusterSelector: {}", "clusterName: c1", "clusterSelector: {matchLabels: {ring: r0}}", "clusterGroup: none",
	})
	testkit.Property(t, func(t *rapid.T) {
		files := map[string]string{}
		for _, dir := range []string{"a", "a/inner", "b", "c"} {
			settings := rapid.SampledFrom([]string{
				"# %s", "overrideTargets: [{%s}]", "targets: [{%s, doNotDeploy: true}]", "targets: [{%s, namespace: moved}]",
			})
			files[dir+"/fleet.yaml"] = fmt.Sprintf(settings.Draw(t, dir), target.Draw(t, "its target"))
			files[dir+"/templates/app.yaml"] = configMap("{{ .Release.Name }}-in-{{ .Release.Namespace }}")
		}
		var gitRepos, want []string
		for i := range rapid.IntRange(2, 4).Draw(t, "GitRepos") {
			paths := rapid.SampledFrom([]string{".", "a", "a/inner, b", "'*'", "c"}).Draw(t, "paths")
			gitRepos = append(gitRepos, fmt.Sprintf(head+"kind: GitRepo\nmetadata: {name: g%d, namespace: own}\n"+
				"spec: {paths: [%s], targets: [{%s}]}\n", i, paths, target.Draw(t, "target")))
			want = append(want, deployed(t, files, clusters+gitRepos[i])...)
		}
		got := deployed(t, files, clusters+strings.Join(gitRepos, ""))
		slices.Sort(got)
		slices.Sort(want)
		testkit.Same(t, strings.Join(got, "\n"), strings.Join(want, "\n"))
	})
}

// deployed returns a line for each resource of each cluster.
func deployed(t *rapid.T, files map[string]string, inventory string) (lines []string) {
	var reader fleetapi.InventoryReader
	documents, err := yamlio.Parse([]byte(inventory))
	if err == nil {
		err = reader.Add("clusters.yaml", documents)
	}
	if err != nil {
		t.Fatal(err)
	}
	repo, err := render.Open(fsOf(files), render.Options{SourceOptions: render.SourceOptions{Inventory: reader.Inventory()}})
	if err != nil {
		t.Fatal(err)
	}
	var mutex sync.Mutex
	repo.RenderAll(repo.Clusters(), func(result *render.Result, clusters []model.Cluster) {
		mutex.Lock()
		defer mutex.Unlock()
		if result.Err != nil {
			err = result.Err
		}
		for _, cluster := range clusters {
			for _, item := range result.Items() {
				lines = append(lines, cluster.String()+" "+manifest.Name(item))
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}
