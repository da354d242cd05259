package cli

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/strata-krm/strata/internal/testkit"
)

// startProject makes the current directory a git repository with two clusters, each of which has a claim.
func startProject(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFiles(t, ".", map[string]string{
		"db/base/kustomization.yaml": "resources: [claim.yaml]",
		"db/base/claim.yaml": "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, " +
			"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
		"db/overlays/dev/kustomization.yaml":  "resources: [../../base]",
		"db/overlays/prod/kustomization.yaml": "resources: [../../base]",
	})
	runGitScript(t, "git init -q -b master; commit")
	expectRun(t, "init", exitDone, "2 clusters: dev, prod", "strata diff --base master")
}

func loseClaim(t *testing.T) {
	testkit.WriteFiles(t, "db/base", map[string]string{"kustomization.yaml": "{resources: [claim.yaml], namePrefix: x-}"})
}

func TestTheProjectFileGatesAPullRequest(t *testing.T) {
	startProject(t)
	expectRun(t, "diff --base master", exitDone, "No resource changes; .strata.yaml changed")
	runGitScript(t, "commit")
	expectRun(t, "diff --base master", exitDone, "No differences on 2 clusters")
	loseClaim(t)
	expectRun(t, "diff --base master", exitRefused, "--fail-on data-loss")
	testkit.WriteFiles(t, ".", map[string]string{".strata.yaml": "kustomize: db/overlays/*"})
	expectRun(t, "diff --base master", exitRefused, "--fail-on data-loss")
	runGitScript(t, "rm .strata.yaml")
	expectRun(t, "diff --base master", exitRefused, "--fail-on data-loss")
}

func TestARunBelowTheProjectIsOfTheProject(t *testing.T) {
	startProject(t)
	runGitScript(t, "commit; mkdir db/other; cp db/base/claim.yaml db/other; git init -q db/other")
	expectRun(t, "check db/base", exitDone, "note: .strata.yaml is not read")
	t.Chdir("db/other")
	expectRun(t, "init", exitDone, "wrote .strata.yaml")
	t.Chdir("../..")
	runGitScript(t, "rm -rf db/other")
	loseClaim(t)
	t.Chdir("db/overlays")
	expectRun(t, "check", exitDone, "of 2 clusters")
	expectRun(t, "diff --base master", exitRefused, "--fail-on data-loss")
	expectRun(t, "init", exitRefused, "../../.strata.yaml: exists already")
}

func TestTheProjectFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "# flags\nkustomize:\n- db/overlays/{cluster}\nfail-on: [data-loss]\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	startProject(t)
	testkit.WriteFiles(t, ".", map[string]string{".strata.yaml": clean})
	runGitScript(t, "commit")
	for _, saved := range []string{windows, "\ufeff" + clean, "\ufeff" + windows, wide} {
		testkit.WriteFiles(t, ".", map[string]string{".strata.yaml": saved})
		expectRun(t, "check", exitDone, "of 2 clusters")
		expectRun(t, "diff --base master --exit-code", exitDone, "No differences on 2 clusters")
	}
}
