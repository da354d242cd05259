//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// needKpt skips a test without kpt, the one tool that no package registry has.
func needKpt(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("kpt"); err != nil {
		t.Skip("kpt is not on PATH")
	}
}

func TestExamples(t *testing.T) {
	for _, example := range testkit.Examples(t, "../examples") {
		t.Run(example.Name, func(t *testing.T) {
			if slices.Contains(example.Needs, "kpt") {
				needKpt(t)
			}
			example.Check(t)
		})
	}
}

func TestExamplesPassAServerSideDryRun(t *testing.T) {
	kubeconfig := "--kubeconfig=" + controlplane.StartAPIServer(t).Kubeconfig
	for _, example := range testkit.Examples(t, "../examples") {
		if !strings.HasSuffix(example.Output(), ".yaml") {
			continue
		}
		t.Run(example.Name, func(t *testing.T) {
			resources := resourcesIn(t, readFile(t, example.Output()))
			for _, resource := range resources {
				if namespace := manifest.Namespace(resource); namespace != "" {
					run(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}", "kubectl", kubeconfig, "apply", "--server-side", "-f", "-")
				}
			}
			accepted := run(t, "", testkit.Text(t, resources), "kubectl", kubeconfig, "apply", "--dry-run=server", "--validate=strict", "-f", "-")
			if got := strings.Count(accepted, "(server dry run)"); got == 0 || got != len(resources) {
				t.Errorf("the server took %d of %d resources:\n%s", got, len(resources), accepted)
			}
		})
	}
}

// resourcesIn returns what is bound for a cluster in a stream or in a ResourceList.
func resourcesIn(t *testing.T, text string) []*yaml.RNode {
	t.Helper()
	items := testkit.Items(t, text)
	if len(items) == 1 && manifest.Kind(items[0]) == "ResourceList" {
		list := items[0].YNode()
		items = nil
		for _, item := range tree.Items(list, "items") {
			items = append(items, yaml.NewRNode(item))
		}
	}
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool { return !host.IsResource(item) })
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// replaceIn edits a file, which must hold the old text.
func replaceIn(t *testing.T, path, oldText, newText string) {
	t.Helper()
	text := readFile(t, path)
	if !strings.Contains(text, oldText) {
		t.Fatalf("%s lacks %q", path, oldText)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(text, oldText, newText, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
}
