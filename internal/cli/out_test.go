package cli

import (
	"os"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestNoTwoClustersAreWrittenOnePassword(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFiles(t, ".", map[string]string{
		"r/Chart.yaml":       "{apiVersion: v2, name: db, version: 1.0.0}",
		"r/templates/a.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: x{{ randAlphaNum 30 }} }}",
		"clusters.yaml": "{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: a}}\n---\n" +
			"{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: b}}\n",
	})
	if _, stderr, code := runStrata("", "render", "r", "--clusters", "clusters.yaml", "--out", "out"); code != exitDone {
		t.Fatal(stderr)
	}
	texts := map[string]bool{}
	for _, cluster := range []string{"a", "b"} {
		text, err := os.ReadFile("out/" + cluster + "/manifests.yaml")
		if err != nil {
			t.Fatal(err)
		}
		texts[string(text)] = true
	}
	if len(texts) != 2 {
		t.Errorf("both clusters get %v", texts)
	}
}
