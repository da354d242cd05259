package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestSubmodules(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFiles(t, ".", map[string]string{
		"sub/s.yaml":      "{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}",
		"repo/app/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: own}}",
	})
	git := func(script string) { runGitScript(t, script) }
	git("cd sub; git init -q; commit; cd ../repo; git init -q; git submodule -q add ../sub app/s; commit; mkdir app/empty")
	expectRun(t, "render repo/app --strict", exitDone, "name: shared")

	git("cd repo; git submodule -q deinit -f app/s")
	expectRun(t, "render repo/app --strict", exitRefused, "repo/app/s: this git submodule is empty")
	expectRun(t, "diff repo/app --base HEAD --strict", exitRefused, "git submodule update --init")
	testkit.WriteFiles(t, "repo/app", map[string]string{".fleetignore": "s\n"})
	expectRun(t, "render repo/app --strict", exitDone, "name: own")

	git("cd repo; rm app/.fleetignore; git submodule -q update --init; git rm -q app/s; commit")
	expectRun(t, "diff repo/app --base HEAD~1", exitDone, "ConfigMap/shared", "removed")
}

func TestBothSidesHaveWhatGitIgnores(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFiles(t, ".", map[string]string{
		".gitignore": ".env\nprivate/\n", "app/.env": "A=1\n", "app/private/deep/key": "k",
		"app/claim.yaml":         "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}",
		"app/kustomization.yaml": "{resources: [claim.yaml], configMapGenerator: [{name: c, envs: [.env], files: [private/deep/key]}]}",
	})
	runGitScript(t, "git init -q; commit")
	expectRun(t, "diff app --kustomize . --base HEAD --exit-code", exitDone, "No differences")
	testkit.WriteFiles(t, "app", map[string]string{"claim.yaml": "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: other}}"})
	for _, args := range []string{"app --kustomize .", ". --kustomize app"} {
		expectRun(t, "diff "+args+" --base HEAD --fail-on data-loss", exitRefused, "--fail-on data-loss: PersistentVolumeClaim/data")
	}
}

func TestTheBaseIsWhereTheBranchParted(t *testing.T) {
	t.Chdir(t.TempDir())
	runGitScript(t, `add() { echo "{apiVersion: v1, kind: ConfigMap, metadata: {name: $1}}" > $1.yaml; commit; }
		git init -q -b main; add first; git branch topic; add of-main; git checkout -q topic; add of-topic`)
	const onlyTheBranch = "1 resource added\n"
	expectRun(t, "diff . --base main", exitDone, onlyTheBranch, "+ ConfigMap/of-topic")
	expectRun(t, "diff . --base main^{tree}", exitDone, "- ConfigMap/of-main")
	runGitScript(t, "git merge -q --no-commit main")
	expectRun(t, "diff . --base main", exitDone, onlyTheBranch, "+ ConfigMap/of-topic")
	runGitScript(t, "git merge --abort; git checkout -q --orphan alone; echo > README; commit")
	expectRun(t, "diff . --base main", exitRefused, "no commit that it shares with HEAD")
}

func TestOnlyATouchedChartMustBeFetched(t *testing.T) {
	t.Chdir(t.TempDir())
	const remote = "helm: {repo: 'https://charts.example.com', chart: "
	testkit.WriteFiles(t, ".", map[string]string{
		"clusters.yaml": inventoryOf(1), "a/fleet.yaml": remote + "same}", "b/fleet.yaml": remote + "bumped}",
	})
	runGitScript(t, "git init -q; commit")
	const line = "diff . --base HEAD --clusters clusters.yaml --fail-on data-loss"
	expectRun(t, line, exitDone, "bundle b")
	testkit.WriteFiles(t, ".", map[string]string{"b/fleet.yaml": remote + "bumped, version: 2.0.0}"})
	stdout, stderr, code := runStrata("", strings.Fields(line)...)
	if code != exitRefused || !strings.Contains(stderr, "bumped 2.0.0") || strings.Contains(stderr, "chart same") ||
		strings.Contains(stdout+stderr, "strata-base-") {
		t.Errorf("exit %d, which must be for the bumped chart alone, and name no temporary file:\n%s%s", code, stdout, stderr)
	}
}

func runGitScript(t *testing.T, script string) {
	t.Helper()
	const setUp = `export GIT_CONFIG_GLOBAL=/dev/null
		git() { command git -c user.name=t -c user.email=t@example.invalid -c protocol.file.allow=always "$@"; }
		commit() { git add -A; git commit -qm x; }
		`
	if output, err := exec.CommandContext(t.Context(), "sh", "-ec", setUp+script).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
