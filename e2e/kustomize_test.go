//go:build e2e

package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/runtime/container"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const byExec = "exec: {path: strata}"

// image is what `make image` built. It fails the test if that is missing, since kustomize would try to pull it.
func image(t *testing.T) string {
	t.Helper()
	name := cmp.Or(os.Getenv("STRATA_IMAGE"), "localhost/strata:dev")
	if _, _, err := try(t, "", "", "docker", "image", "inspect", name); err != nil {
		t.Fatalf("this test needs the image that `make image` builds: %v", err)
	}
	return name
}

func TestTransformerInAContainer(t *testing.T) {
	dir := copyOfExample(t, "kustomize-transformer")
	replaceIn(t, filepath.Join(dir, "base", "strata.yaml"), byExec, "container: {image: "+image(t)+"}")
	testkit.Same(t, run(t, dir, "", "kustomize", "build", "--enable-alpha-plugins", "outer"), readFile(t, filepath.Join(dir, "output.yaml")))
}

func TestGeneratorInAContainer(t *testing.T) {
	dir := copyOfExample(t, "kustomize-generator")
	if err := os.CopyFS(filepath.Join(dir, "bundle"), os.DirFS("../examples/overlays/bundle")); err != nil {
		t.Fatal(err)
	}
	config := filepath.Join(dir, "strata.yaml")
	replaceIn(t, config, byExec, "container: {image: "+image(t)+", mounts: [{type: bind, src: bundle, dst: /bundle}]}")
	replaceIn(t, config, "../overlays/bundle", "/bundle")
	testkit.Same(t, run(t, dir, "", "kustomize", "build", "--enable-alpha-plugins", "."), readFile(t, filepath.Join(dir, "output.yaml")))
}

func TestRenderEqualsKustomizeBuild(t *testing.T) {
	const root = "../examples"
	compared := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "kustomization.yaml" {
			return err
		}
		compared++
		dir := path.Dir(name)
		t.Run(dir, func(t *testing.T) {
			want := run(t, root, "", "kustomize", "build", "--enable-alpha-plugins", "--enable-exec", dir)
			testkit.Same(t, run(t, root, "", "strata", "render", ".", "--kustomize", dir), want)
		})
		return nil
	})
	if err != nil || compared < 9 {
		t.Fatalf("compared %d kustomizations: %v", compared, err)
	}
}

func TestKyamlContainerFilter(t *testing.T) {
	input := readFile(t, "../examples/docker/list.yaml")
	filter := container.NewContainer(runtimeutil.ContainerSpec{Image: image(t)}, "nobody")
	filter.Exec.FunctionConfig = yaml.NewRNode(tree.Get(testkit.Node(t, input), "functionConfig"))
	items, err := filter.Filter(resourcesIn(t, input))
	if err != nil {
		t.Fatal(err)
	}
	used := tree.Items(tree.Items(items[1].YNode(), "spec", "containers")[0], "envFrom")[0]
	testkit.Same(t, manifest.Name(items[0])+" "+tree.Text(used, "configMapRef", "name"), "bob bob")
}

// The golden file holds the bytes. This holds what they must mean.
func TestTransformerLeavesNothingDangling(t *testing.T) {
	output := run(t, "../examples/kustomize-transformer", "", "sh", "run.sh")
	files := map[string]string{}
	var daemonSets []*yaml.RNode
	for _, item := range resourcesIn(t, output) {
		if manifest.Kind(item) == "DaemonSet" {
			daemonSets = append(daemonSets, item)
		}
		files[manifest.Name(item)] = tree.Text(item.YNode(), "data", "agent.conf")
	}
	if len(daemonSets) != 2 {
		t.Fatalf("got %d DaemonSets, want 2", len(daemonSets))
	}
	for _, daemonSet := range daemonSets {
		want := "[main]\nworkers = 2\n"
		if tree.Text(daemonSet.YNode(), "spec", "selector", "matchLabels", "strata.krm/variant") == "big" {
			want = "[main]\nworkers = 16\n"
		}
		mounted := tree.Text(tree.Items(daemonSet.YNode(), "spec", "template", "spec", "volumes")[0], "configMap", "name")
		testkit.Same(t, files[mounted], want)
		if !regexp.MustCompile(`^eu-node-agent-etc(-big)?-\w{10}$`).MatchString(mounted) {
			t.Errorf("%s lacks a prefix or its hash", mounted)
		}
	}
	for _, key := range regexp.MustCompile(`[\w.]*(strata\.krm|config\.k\w+\.io)/[\w-]+`).FindAllString(output, -1) {
		if key != "strata.krm/variant" && key != "strata.krm/content-hash" {
			t.Errorf("%s leaks into the output", key)
		}
	}
}

func TestTransformerRefusesAFileThatWouldMissThePrefix(t *testing.T) {
	dir := copyOfExample(t, "kustomize-transformer")
	replaceIn(t, filepath.Join(dir, "base", "strata.yaml"), "spec:\n",
		"spec:\n  files: {overlays/prod/new.yaml: '{apiVersion: v1, kind: ServiceAccount, metadata: {name: new}}'}\n")
	_, _, err := try(t, dir, "", "kustomize", "build", "--enable-alpha-plugins", "--enable-exec", "outer")
	testkit.Refused(t, err, "overlays/prod/new.yaml", "generators:")
}

func TestOriginsPlaceANamelessPatch(t *testing.T) {
	dir := copyOfExample(t, "kustomize-transformer")
	replaceIn(t, filepath.Join(dir, "base", "overlays", "prod", "agent_patch.yaml"), "kind: DaemonSet\nmetadata:\n  name: agent\n", "")
	build := []string{"build", "--enable-alpha-plugins", "--enable-exec", "outer"}
	_, _, err := try(t, dir, "", "kustomize", build...)
	testkit.Refused(t, err, "agent_patch.yaml", "buildMetadata")

	replaceIn(t, filepath.Join(dir, "outer", "kustomization.yaml"), "resources:", "buildMetadata: [originAnnotations]\nresources:")
	if output := run(t, dir, "", "kustomize", build...); len(regexp.MustCompile("minReadySeconds: 30").FindAllString(output, -1)) != 2 {
		t.Errorf("the patch did not reach both DaemonSets:\n%s", output)
	}
}
