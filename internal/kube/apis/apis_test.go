package apis_test

import (
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestParseRelease(t *testing.T) {
	for text, want := range map[string]apis.Release{
		"1.30": 30, "v1.34.3+k3s1": 34, "v1.29.4-eks-036c24b": 29, "1.9.0": apis.Oldest, "1.99": apis.Newest,
		"": 0, "1": 0, "latest": 0, "2.0": 0,
	} {
		if got, err := apis.ParseRelease(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v, want %d", text, got, err, want)
		}
	}
}

func TestUnserved(t *testing.T) {
	const anyRelease = 0
	for _, c := range []struct {
		release    apis.Release
		kind, want string
	}{
		{24, "policy/v1beta1 PodDisruptionBudget", ""},
		{25, "policy/v1beta1 PodDisruptionBudget",
			"policy/v1beta1 PodDisruptionBudget was removed in Kubernetes 1.25; use policy/v1"},
		{25, "policy/v1beta1 PodSecurityPolicy", "policy/v1beta1 PodSecurityPolicy was removed in Kubernetes 1.25"},
		{20, "batch/v1 CronJob",
			"Kubernetes 1.20 does not serve batch/v1 CronJob, which came in 1.21; use batch/v1beta1"},
		{34, "resource.k8s.io/v1beta1 DeviceClass",
			"Kubernetes 1.34 does not serve resource.k8s.io/v1beta1 DeviceClass by default; use resource.k8s.io/v1"},
		{34, "apps/v1 Scale", "Kubernetes has no kind Scale in apps/v1; " +
			"there are: ControllerRevision, DaemonSet, Deployment, ReplicaSet, StatefulSet"},
		{34, "gateway.networking.k8s.io/v1 Gateway", ""},
		{anyRelease, "policy/v1beta1 PodDisruptionBudget", ""},
		{anyRelease, "resource.k8s.io/v1beta1 DeviceClass", ""},
		{anyRelease, "example.com/v1 Deployment", ""},
		{anyRelease, "extensions/v1beta1 Deployment",
			"extensions/v1beta1 Deployment was removed in Kubernetes 1.16; use apps/v1"},
		{anyRelease, "apps/v1 Deploymnet", `Kubernetes has no kind Deploymnet in apps/v1; did you mean "Deployment"?`},
		{anyRelease, "app/v1 Deployment", "Kubernetes has no kind Deployment in app/v1; use apps/v1"},
		{anyRelease, "v1 Job", "Kubernetes has no kind Job in v1; use batch/v1"},
	} {
		apiVersion, kind, _ := strings.Cut(c.kind, " ")
		if c.release == anyRelease {
			testkit.Same(t, apis.Unknown(apiVersion, kind), c.want)
		} else {
			testkit.Same(t, c.release.Unserved(apiVersion, kind), c.want)
		}
	}
}

func TestOfCRDs(t *testing.T) {
	got := apis.OfCRDs(testkit.Items(t, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec:
  group: example.com
  names: {kind: A}
  versions: [{name: v1, served: false}, {name: v2, served: true, subresources: {scale: {}}}]
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: bs.example.com}
spec: {group: example.com, names: {kind: B}, version: v2}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
`))
	testkit.Same(t, strings.Join(got, " "), "example.com/v2 example.com/v2/A example.com/v2/B example.com/v2/Scale")
}
