package cli

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestHelpOpensWithExamples(t *testing.T) {
	lines := [][]string{{"--help"}}
	for _, command := range commands() {
		lines = append(lines, []string{command.Name(), "--help"})
	}
	for _, args := range lines {
		if stdout, _, code := runStrata("", args...); code != exitDone || !strings.HasPrefix(stdout, "Examples:\n  ") {
			t.Errorf("%v: exit %d:\n%s", args, code, stdout)
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{"clusters.yaml": "{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: eu-1}}"}))
	expectRun(t, "version", exitDone, "strata "+versionText()+"\n")
	expectRun(t, "completion bash", exitDone, "__start_strata")
	expectRun(t, "__complete render --clusters clusters.yaml --cluster e", exitDone, "eu-1\n")
}

func TestTheEnvironmentSetsTheLimitOnInput(t *testing.T) {
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{"in/app.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}\n" + strings.Repeat("#\n", 600)}))
	for limit, code := range map[string]int{"1000": exitRefused, "1KiB": exitRefused, "2Ki": exitDone, "1 MB": exitDone, "1.5GiB": exitDone, "much": exitUsage, "-1": exitUsage} {
		t.Setenv("STRATA_MAX_INPUT", limit)
		if _, stderr, got := runStrata("", "render", "in"); got != code || code != exitDone && !strings.Contains(stderr, "STRATA_MAX_INPUT") {
			t.Errorf("%s: exit %d, want %d: %s", limit, got, code, stderr)
		}
	}
}

func TestTheFunctionTakesItsConfigFromTheEnvironment(t *testing.T) {
	t.Setenv("API_CONFIG", "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: c}, spec: {renames: [{kind: ConfigMap, name: a, to: renamed}]}}")
	stdout, stderr, code := runStrata("{apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}]}")
	if code != exitDone || !strings.Contains(stdout, "name: renamed") {
		t.Fatalf("exit %d:\n%s%s", code, stdout, stderr)
	}
	expectRun(t, "", exitRefused, "error: stdin")
}

func TestOutKeepsSecretsFromOtherUsers(t *testing.T) {
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{"in/app.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: app}}"}))
	expectRun(t, "render in --out out", exitDone, "1 file written")
	if info, err := os.Stat("out/manifests.yaml"); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		t.Fatalf("got %v, %v", info, err)
	}
}
