//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestImageRendersAKustomizationThatListsStrata(t *testing.T) {
	dir, err := filepath.Abs("../examples/kustomize-transformer")
	if err != nil {
		t.Fatal(err)
	}
	for _, user := range []string{"nobody", "1234"} {
		got := run(t, dir, "", "docker", "run", "--pull=never", "--rm", "--network", "none", "--user", user,
			"--volume", dir+":/repo:ro", image(t), "render", "/repo", "--kustomize", "outer")
		testkit.Same(t, got, readFile(t, filepath.Join(dir, "output.yaml")))
	}
}

func TestImageLabelsAgreeWithTheCatalogEntry(t *testing.T) {
	var labels map[string]string
	text := run(t, ".", "", "docker", "image", "inspect", "--format", "{{json .Config.Labels}}", image(t))
	if err := json.Unmarshal([]byte(text), &labels); err != nil {
		t.Fatal(err)
	}
	const prefix = "org.opencontainers.image."
	entry := testkit.Node(t, readFile(t, "../image/metadata.yaml"))
	for label, key := range map[string]string{"description": "description", "source": "sourceURL", "licenses": "license"} {
		testkit.Same(t, labels[prefix+label], tree.Text(entry, key))
	}
	version := run(t, ".", "", "docker", "run", "--pull=never", "--rm", "--network", "none", image(t), "version")
	if label := labels[prefix+"version"]; label == "" || !strings.Contains(version, label) {
		t.Errorf("the version label is %q, and the program says %q", label, version)
	}
}

// Only image/Dockerfile can be built without a network, so the other must say the same.
func TestBothDockerfilesEndAlike(t *testing.T) {
	end := func(file string) string {
		_, after, found := strings.Cut(readFile(t, file), "/strata /strata\n")
		if !found {
			t.Fatalf("%s does not copy the program", file)
		}
		return after
	}
	testkit.Same(t, end("../Dockerfile"), end("../image/Dockerfile"))
}
