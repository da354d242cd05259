//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// TestWhatHelmCannotInstallIsAnError installs each chart in a namespace of its own, which is its API group too.
func TestWhatHelmCannotInstallIsAnError(t *testing.T) {
	atEachRelease(t, func(t *testing.T, plane *controlplane.ControlPlane, release apis.Release) {
		plane.StartControllers(t, "job", "serviceaccount")
		runPods(t, kubernetes.NewForConfigOrDie(plane.Config))
		charts := chartsToInstall(t)
		var running sync.WaitGroup
		refused, slots := make([]bool, len(charts)), make(chan struct{}, 4)
		for i, name := range slices.Sorted(maps.Keys(charts)) {
			dir, namespace := t.TempDir(), fmt.Sprint("chart-", i)
			files := map[string]string{
				"Chart.yaml": "{apiVersion: v2, name: a, version: 1.0.0}",
				"fleet.yaml": "defaultNamespace: " + namespace,
			}
			for file, text := range charts[name] {
				files[file] = strings.ReplaceAll(text, "GROUP", namespace+".example.com")
			}
			testkit.WriteFiles(t, dir, files)
			running.Go(func() {
				slots <- struct{}{}
				defer func() { <-slots }()
				_, why, err := try(t, dir, "", "helm", "install", "a", ".", "--kubeconfig", plane.Kubeconfig,
					"--namespace", namespace, "--create-namespace", "--timeout", "20s")
				found := errorsOf(t, dir, "", ".", "--kube-version", release.String())
				refused[i] = err != nil
				if refused[i] != (len(found) > 0) || refused[i] != strings.HasPrefix(name, "not ") {
					t.Errorf("%s: helm: %.300q\nStrata: %v", name, why, found)
				}
			})
		}
		running.Wait()
		refused = slices.DeleteFunc(refused, func(r bool) bool { return !r })
		t.Logf("helm refuses %d of %d charts", len(refused), len(charts))
	})
}

// chartsToInstall returns files by chart. The name of one that cannot be installed starts with "not".
func chartsToInstall(t *testing.T) map[string]map[string]string {
	charts := map[string]map[string]string{}
	for name, files := range tree.Pairs(serverFixture(t, "../admission/charts.yaml")[0].YNode()) {
		charts[name.Value] = map[string]string{}
		for file, documents := range tree.Pairs(files) {
			for _, document := range tree.Items(documents) {
				charts[name.Value][file.Value] += "---\n" + itemOf(t, tree.Value(document).(object)).MustString()
			}
		}
	}
	noise := func(size int) string {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
		return base64.StdEncoding.EncodeToString(data)
	}
	const store = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: "
	for percent, prefix := range map[int]string{92: "", 108: "not "} {
		charts[prefix+"with a large file"] = map[string]string{
			"templates/a.yaml": store + "a", "big": noise(6200 * percent),
		}
		charts[prefix+"with a large file that is rendered"] = map[string]string{
			"templates/a.yaml": store + `{{ .Files.Get "big" | quote }}`, "big": noise(3450 * percent),
		}
		charts[prefix+"with large values"] = map[string]string{
			"templates/a.yaml": store + "{{ .Values.a | quote }}", "values.yaml": "a: " + noise(3900*percent),
		}
	}
	return charts
}

// runPods stands for a kubelet: each pod succeeds once the ConfigMaps and Secrets of its volumes are there.
func runPods(t *testing.T, client kubernetes.Interface) {
	ctx, core := t.Context(), client.CoreV1()
	lacks := func(namespace string, v corev1.Volume) bool {
		var err error
		switch {
		case v.ConfigMap != nil:
			_, err = core.ConfigMaps(namespace).Get(ctx, v.ConfigMap.Name, metav1.GetOptions{})
		case v.Secret != nil && v.Secret.Optional == nil:
			_, err = core.Secrets(namespace).Get(ctx, v.Secret.SecretName, metav1.GetOptions{})
		}
		return err != nil
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			// What fails is tried again in the next round.
			pods, _ := core.Pods("").List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Pending"})
			for _, pod := range pods.Items {
				isLacking := func(v corev1.Volume) bool { return lacks(pod.Namespace, v) }
				if !slices.ContainsFunc(pod.Spec.Volumes, isLacking) {
					pod.Status.Phase = corev1.PodSucceeded
					_, _ = core.Pods(pod.Namespace).UpdateStatus(ctx, &pod, metav1.UpdateOptions{})
				}
			}
		}
	})
}
