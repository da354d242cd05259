//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/testkit/inplace"
)

func TestKptInPlace(t *testing.T) {
	needKpt(t)
	inplace.Run(t, "../fn/testdata/in-place.yaml", func(dir string) error {
		_, _, err := try(t, dir, "", "kpt", "fn", "render", "--allow-exec", "--truncate-output=false")
		return err
	})
}

func TestKptUpdateFromAnUpstream(t *testing.T) {
	needKpt(t)
	t.Setenv("KPT_CACHE_DIR", t.TempDir())
	upstream, work := filepath.Join(t.TempDir(), "upstream.git"), t.TempDir()
	release := func(tag, data string) {
		testkit.WriteFiles(t, upstream, map[string]string{
			"pkg/Kptfile": "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: pkg\n" +
				"pipeline:\n  mutators:\n  - {exec: strata, configPath: strata.yaml}\n",
			"pkg/strata.yaml": `apiVersion: strata.krm/v1alpha1
kind: Strata
metadata:
  name: site
spec:
  overlays: [site]
  files: {overlays/site/etc_patch.yaml: "data: {mtu: jumbo}"}
  conf: {ConfigMap/etc/nic: bond0, ConfigMap/etc/opts: {$append: " -z"}}
  renames: [{kind: ConfigMap, hash: true}]
`,
			"pkg/etc.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: etc\ndata: " + data + "\n",
		})
		run(t, upstream, "", "sh", "-c", "git init -q -b main && git add -A && "+
			"git -c user.name=test -c user.email=test@example.com commit -qm release && git tag "+tag)
	}
	rendered := func(dir string) string {
		run(t, work, "", "kpt", "fn", "render", dir, "--allow-exec")
		run(t, work, "", "strata", "check", dir, "--strict")
		return inplace.Resources(t, filepath.Join(work, dir))
	}
	release("v1", "{nic: eth0, mtu: small, opts: -a}")
	release("v2", "{nic: eth9, mtu: large, opts: -b}")
	run(t, work, "", "git", "init", "-q")
	run(t, work, "", "kpt", "pkg", "get", "file://"+upstream+"/pkg@v1", "updated")
	run(t, work, "", "kpt", "pkg", "get", "file://"+upstream+"/pkg@v2", "fresh")
	rendered("updated")
	run(t, work, "", "kpt", "pkg", "update", "updated@v2")
	got := rendered("updated")
	testkit.Same(t, got, rendered("fresh"))
	if want := `{"mtu":"jumbo","nic":"bond0","opts":"-b -z"}`; !strings.Contains(got, want) {
		t.Errorf("got %s, want the data %s", got, want)
	}
}

// deployed lists the resources of a package that kpt would apply.
func deployed(t *testing.T, dir string) string {
	t.Helper()
	var ids []string
	for _, item := range resourcesIn(t, run(t, dir, "", "kpt", "fn", "source")) {
		ids = append(ids, manifest.IDOf(item).String())
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestKptWithSelectors(t *testing.T) {
	needKpt(t)
	dir := copyOfExample(t, "kpt/package")
	replaceIn(t, filepath.Join(dir, "Kptfile"), "    configPath:", "    selectors: [{kind: DaemonSet}, {kind: ConfigMap}]\n    configPath:")
	run(t, dir, "", "kpt", "fn", "render", "--allow-exec")
	testkit.Same(t, deployed(t, dir), "ConfigMap/agent-etc ConfigMap/agent-etc-big DaemonSet/agent DaemonSet/agent-big")
	first := inplace.Snapshot(t, dir)
	run(t, dir, "", "kpt", "fn", "render", "--allow-exec")
	testkit.Same(t, inplace.Snapshot(t, dir), first)

	replaceIn(t, filepath.Join(dir, "strata.yaml"), "name: big", "name: large")
	run(t, dir, "", "kpt", "fn", "render", "--allow-exec")
	testkit.Same(t, deployed(t, dir), "ConfigMap/agent-etc ConfigMap/agent-etc-large DaemonSet/agent DaemonSet/agent-large")
}

func TestKptEvalWithArguments(t *testing.T) {
	needKpt(t)
	dir := copyOfExample(t, "kpt/package")
	testkit.WriteFiles(t, dir, map[string]string{
		"overlays/prod/agent_patch.yaml": "apiVersion: apps/v1\nkind: DaemonSet\nmetadata:\n  name: agent\nspec:\n  minReadySeconds: 30\n",
	})
	eval := []string{"fn", "eval", "--exec", "strata", "--", "overlays=prod"}
	run(t, dir, "", "kpt", eval...)
	first := inplace.Snapshot(t, dir)
	if got := strings.Count(first, "minReadySeconds: 30"); got != 3 {
		t.Errorf("got the patch's field %d times, want it in the patch, the base and the variant:\n%s", got, first)
	}
	run(t, dir, "", "kpt", eval...)
	testkit.Same(t, inplace.Snapshot(t, dir), first)
}

func TestKptSourceAndSinkOnAFleetBundle(t *testing.T) {
	needKpt(t)
	dir := copyOfExample(t, "overlays")
	t.Setenv("API_CONFIG", "{apiVersion: strata.krm/v1alpha1, kind: Strata, spec: {cluster: {labels: {env: prod}}, dropInputs: true}}")
	run(t, dir, "", "sh", "-c", "kpt fn source bundle | strata | kpt fn sink out")
	testkit.Same(t, deployed(t, filepath.Join(dir, "out")), "ConfigMap/shop/web Deployment/shop/web PodDisruptionBudget/shop/web")
	if web := readFile(t, filepath.Join(dir, "out", "web.yaml")); !strings.Contains(web, "replicas: 3") {
		t.Errorf("the patch was not applied:\n%s", web)
	}
}

func TestKptLiveApplyPrunesOnlyStaleVariants(t *testing.T) {
	needKpt(t)
	t.Setenv("KUBECONFIG", controlplane.Start(t).Kubeconfig)
	dir := copyOfExample(t, "kpt/package")
	replaceIn(t, filepath.Join(dir, "strata.yaml"), "spec:\n", "spec:\n  overlays: [prod]\n")
	testkit.WriteFiles(t, dir, map[string]string{
		"overlays/prod/agent_patch.yaml": "apiVersion: apps/v1\nkind: DaemonSet\nmetadata:\n  name: agent\nspec:\n  minReadySeconds: 30\n",
	})
	run(t, dir, "", "kpt", "live", "install-resource-group")
	run(t, dir, "", "kpt", "live", "init", "--namespace", "default")
	renderAndApply := func(want string) {
		t.Helper()
		run(t, dir, "", "kpt", "fn", "render", "--allow-exec")
		run(t, dir, "", "kpt", "live", "apply", "--reconcile-timeout=2m")
		live := run(t, dir, "", "kubectl", "get", "daemonsets,configmaps", "-o", "jsonpath={.items[*].metadata.name}")
		testkit.Same(t, live, want)
	}
	renderAndApply("agent agent-big agent-etc agent-etc-big")
	renderAndApply("agent agent-big agent-etc agent-etc-big")
	replaceIn(t, filepath.Join(dir, "strata.yaml"), "name: big", "name: large")
	renderAndApply("agent agent-large agent-etc agent-etc-large")
}
