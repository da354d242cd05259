package cli

import (
	"fmt"
	"os"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

const teamMirror = " --chart-mirror https://git.example.com/team=team"

func TestOneFetchFollowsWhatRemoteBasesName(t *testing.T) {
	server := startChartServer(t)
	server.publish(t, "shop", "1.0.0", "")
	server.files["/charts/extra.yaml"] = []byte("{apiVersion: v1, kind: Service, metadata: {name: extra}, spec: {ports: [{port: 70000}]}}")
	testkit.WriteFiles(t, ".", map[string]string{
		"repo/prod/kustomization.yaml":         "resources: ['https://me:" + chartPassword + "@git.example.com/team/addon/deploy?ref=main']",
		"repo/broken/kustomization.yaml":       "resources: [gone.yaml]",
		"team/addon/deploy/kustomization.yaml": "resources: ['https://git.example.com/team/lib.git']",
		"team/lib/kustomization.yaml": fmt.Sprintf("resources: ['%[1]s/charts/extra.yaml']\n"+
			"helmCharts: [{name: shop, repo: '%[1]s/charts', releaseName: r}]", server.URL),
	})
	runGitScript(t, "for r in team/*; do (cd $r; git init -q -b main; commit); done")
	expectRun(t, "render repo --kustomize prod", exitRefused, "repo/prod/kustomization.yaml:1: resources: the repository",
		"run `strata fetch repo --kustomize prod --charts CACHE`", "not-fetched")
	expectRun(t, "fetch repo --kustomize * --charts cache --chart-mirror https://git.example.com/team=nowhere", exitRefused,
		"repo/prod/kustomization.yaml:1", "the mirror has no repository")
	expectRun(t, "fetch repo --kustomize * --charts cache"+teamMirror, exitDone, "1 chart and 3 other sources in cache, 4 downloaded")
	server.Close()
	if err := os.RemoveAll("team"); err != nil {
		t.Fatal(err)
	}
	expectRun(t, "fetch repo --kustomize prod --charts cache"+teamMirror, exitDone, "0 downloaded")
	expectRun(t, "render repo --kustomize prod --charts cache", exitDone, "name: r-shop-1.0.0", "name: extra")
	expectRun(t, "check repo --kustomize prod --charts cache", exitRefused, "/charts/extra.yaml:1: Service/extra")
}

func TestARemoteBaseCannotReadTheRepositoryThatNamesIt(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{
		"repo/private.env":                      "A=b",
		"repo/private/kustomization.yaml":       "configMapGenerator: [{name: a, literals: [a=b]}]",
		"team/addon/base/kustomization.yaml":    "resources: [../../private]",
		"team/addon/file/kustomization.yaml":    "configMapGenerator: [{name: a, envs: [../../private.env]}]",
		"team/addon/builtin/kustomization.yaml": "generators: [a.yaml]",
		"team/addon/builtin/a.yaml":             "{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: a}, envs: [../../private.env]}",
		"team/addon/chart/kustomization.yaml":   "{helmGlobals: {chartHome: ../..}, helmCharts: [{name: private}]}",
		"team/addon/cycle/kustomization.yaml":   "resources: ['https://git.example.com/team/addon//cycle']",
	}
	const outside = "leads out of what a remote kustomization may read"
	want := map[string]string{
		"base": outside, "file": outside, "builtin": outside, "chart": outside, "cycle": "cycle detected",
		"gone": "there is no directory gone in https://git.example.com/team/addon",
	}
	for dir := range want {
		files["repo/"+dir+"/kustomization.yaml"] = "resources: ['https://git.example.com/team/addon//" + dir + "']"
	}
	testkit.WriteFiles(t, ".", files)
	runGitScript(t, "cd team/addon; git init -q; commit")
	expectRun(t, "fetch repo --kustomize * --charts cache"+teamMirror, exitDone, "1 downloaded")
	for dir, cause := range want {
		expectRun(t, "render repo --charts cache --load-restrictor LoadRestrictionsNone --kustomize "+dir, exitRefused, cause)
	}
}

func TestAFleetBundleGetsRemoteFilesButNoBase(t *testing.T) {
	server := startChartServer(t)
	server.files["/charts/extra.yaml"] = []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}")
	testkit.WriteFiles(t, "in", map[string]string{
		"fleet.yaml": "defaultNamespace: shop", "kustomization.yaml": "resources: ['" + server.URL + "/charts/extra.yaml']",
	})
	expectRun(t, "fetch in --charts cache", exitDone, "1 downloaded")
	expectRun(t, "render in --charts cache", exitDone, "name: extra")
	testkit.WriteFiles(t, "in", map[string]string{"kustomization.yaml": "resources: ['" + server.URL + "/team/addon.git']"})
	expectRun(t, "fetch in --charts cache", exitDone, "Fleet cannot build a remote base", "fetch may have missed")
	expectRun(t, "render in --charts cache", exitRefused, "Fleet cannot build a remote base")
}
