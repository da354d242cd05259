package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func inventoryOf(clusters int) string {
	var text strings.Builder
	for i := range clusters {
		fmt.Fprintf(&text, "---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: c%04d, labels: {env: %s}}}\n", i, []string{"prod", "dev"}[i%2])
	}
	return text.String()
}

func TestOneLineForAThousandClustersFitsAScreen(t *testing.T) {
	t.Chdir(t.TempDir())
	for side, patch := range map[string]string{"old": "3", "new": "5"} {
		testkit.WriteFiles(t, side, map[string]string{
			"fleet.yaml": "helm: {values: {name: '${ .ClusterName }'}}\n" +
				"targetCustomizations: [{clusterSelector: {matchLabels: {env: prod}}, yaml: {overlays: [prod]}}]",
			"templates/site.yaml":                     "{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {host: {{ .Values.name }}.example}}",
			"web.yaml":                                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1}}",
			"overlays/prod/web_patch.yaml":            "spec: {replicas: " + patch + "}",
			"overlays/prod/templates/site_patch.yaml": "data: {url: 'https://{{ .Values.name }}:" + patch + "'}",
		})
	}
	testkit.WriteFiles(t, ".", map[string]string{"clusters.yaml": inventoryOf(1000)})
	stdout, stderr, _ := runStrata("", "diff", "old", "new", "--clusters", "clusters.yaml")
	testkit.Same(t, stdout+stderr, `500 of 1000 clusters: 2 resources changed

On 500 clusters: c0000, c0002, c0004 and 497 more
  ~ Deployment/web
    ~ spec.replicas: 3 -> 5

On c0000
  ~ ConfigMap/site
    ~ data.url: https://c0000:3 -> https://c0000:5

On c0002
  ~ ConfigMap/site
    ~ data.url: https://c0002:3 -> https://c0002:5

On c0004
  ~ ConfigMap/site
    ~ data.url: https://c0004:3 -> https://c0004:5

More changes to the same fields, which -o json has
  ~ ConfigMap/site on 497 clusters
`)
}

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	options := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
	command := exec.CommandContext(t.Context(), testkit.Tool(t, "git"), append(options, args...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func commitAll(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	testkit.WriteFiles(t, dir, files)
	runGit(t, dir, "init", "-q")
	runGit(t, dir, "add", "-A")
	runGit(t, dir, "commit", "-qm", "Change")
}

func settings(name, value string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {a: %s}}", name, value)
}

func TestDiffAgainstARevision(t *testing.T) {
	library, temp := t.TempDir(), t.TempDir()
	commitAll(t, library, map[string]string{"shared.yaml": settings("shared", "old")})
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", temp)
	commitAll(t, ".", map[string]string{
		".gitattributes": "* export-ignore", "clusters.yaml": inventoryOf(1),
		"app/settings.yaml": settings("settings", "old"), "bad/settings.yaml": "kind: [",
	})
	runGit(t, ".", "submodule", "add", "-q", library, "app/library")
	runGit(t, ".", "commit", "-qm", "Add a library")
	testkit.WriteFiles(t, ".", map[string]string{
		"clusters.yaml": inventoryOf(2), "app/settings.yaml": settings("settings", "new"), "app/library/shared.yaml": settings("shared", "new"),
		"fresh/settings.yaml": settings("fresh", "new"), "bad/settings.yaml": settings("repaired", "new"),
	})
	status := runGit(t, ".", "status", "--short")

	var transcript string
	for _, line := range []string{"app --base HEAD --clusters clusters.yaml", "fresh --base HEAD", "bad --base HEAD", "app --base --output=x", "app --base HEAD~9"} {
		transcript += "$ " + line + "\n" + transcriptOf(t, "strata diff "+line)
	}
	testkit.Same(t, transcript, `$ app --base HEAD --clusters clusters.yaml
2 of 2 clusters: 2 resources added, 2 changed
  + new  c0001

On c0000
  ~ ConfigMap/shared
    ~ data.a: old -> new
  ~ ConfigMap/settings
    ~ data.a: old -> new

On c0001
  + ConfigMap/shared
  + ConfigMap/settings
$ fresh --base HEAD
1 resource added

  + ConfigMap/fresh
    + apiVersion: v1
    + data
      + a: new
$ bad --base HEAD
The bundles that render are unchanged

Not compared: cannot be rendered
  ! bundle .  before the change
    HEAD:bad/settings.yaml:1: invalid YAML: did not find expected node content
$ app --base --output=x
error: app: --base --output=x: git has no such revision; in a shallow clone, fetch it first
exit 1
$ app --base HEAD~9
error: app: --base HEAD~9: git has no such revision; in a shallow clone, fetch it first
exit 1
`)
	testkit.Same(t, runGit(t, ".", "status", "--short"), status)
	if left, _ := filepath.Glob(filepath.Join(temp, "strata-*")); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}
