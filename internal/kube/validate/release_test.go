package validate_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func verdictsAt(t *testing.T, server validate.Server, release apis.Release) string {
	var text strings.Builder
	for behaviour, c := range tree.Pairs(read(t, "testdata/releases.yaml")[0].YNode()) {
		item := yaml.NewRNode(c)
		if found := describe(item, server.At(release).Create(item)); found != "" {
			fmt.Fprintf(&text, "%s: %s\n%s", release, behaviour.Value, found)
		}
	}
	return text.String()
}

// The feature gates are global to the process, so releases that are judged at once must take turns.
func TestEachReleaseKeepsItsVerdicts(t *testing.T) {
	releases := []apis.Release{29, 31, 34, apis.Newest}
	server := validate.New().With(nil)
	alone := make([]string, len(releases))
	for i, release := range releases {
		alone[i] = verdictsAt(t, server, release)
	}
	testkit.Golden(t, "testdata/releases.txt", strings.Join(alone, "\n"))

	var runs sync.WaitGroup
	for i := range 4 * len(releases) {
		runs.Go(func() {
			for range 5 {
				testkit.Same(t, verdictsAt(t, server, releases[i%len(releases)]), alone[i%len(releases)])
			}
		})
	}
	runs.Wait()
}

func TestPlainResourcesPassInEveryRelease(t *testing.T) {
	items := testkit.Items(t, `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {hostNetwork: false, containers: [{name: db, image: db, resources: {limits: {memory: 1Gi}}}]}
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 80}]}, status: {loadBalancer: {}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: b}}
`)
	for release := apis.Oldest; release <= apis.Newest; release++ {
		server := validate.New().With(nil).At(release)
		for _, item := range items {
			if got := describe(item, server.Create(item)); got != "" {
				t.Errorf("%s:\n%s", release, got)
			}
		}
		testkit.Same(t, admitted(server, items), "")
	}
}
