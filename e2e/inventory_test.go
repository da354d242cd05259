//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/variant"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/inplace"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// kubelets stands in for those of all nodes: it makes bound pods ready, and ends deleted ones.
type kubelets struct {
	agentCluster
	events watch.Interface
	ready  map[string]corev1.Pod // by name
}

func (c agentCluster) startKubelets() *kubelets {
	ctx, cancel := context.WithTimeout(c.t.Context(), 8*time.Minute)
	c.t.Cleanup(cancel)
	pods := c.client.CoreV1().Pods(metav1.NamespaceDefault)
	none, err := pods.List(ctx, metav1.ListOptions{})
	c.must(err)
	// The server drops a watch that falls behind.
	events, err := watchtools.NewRetryWatcherWithContext(ctx, none.ResourceVersion,
		&cache.ListWatch{WatchFuncWithContext: pods.Watch})
	c.must(err)
	return &kubelets{c, events, map[string]corev1.Pod{}}
}

// runUntil goes on until count pods are ready with an image.
// It returns, by variant, the fewest that were ready meanwhile.
func (k *kubelets) runUntil(count int, image string) (fewest map[string]int) {
	fewest = map[string]int{}
	for {
		ready, done := map[string]int{}, 0
		for _, pod := range k.ready {
			if ready[pod.Labels[variant.Label]]++; pod.Spec.Containers[0].Image == image {
				done++
			}
		}
		for id := range fewest {
			fewest[id] = min(fewest[id], ready[id])
		}
		if len(fewest) == 0 {
			fewest = ready
		}
		if done == count {
			return fewest
		}
		k.handle(<-k.events.ResultChan())
	}
}

func (k *kubelets) handle(event watch.Event) {
	pod, isPod := event.Object.(*corev1.Pod)
	if !isPod {
		k.t.Fatalf("the watch ended with %d pods ready: %v", len(k.ready), event.Object)
	}
	var err error
	pods := k.client.CoreV1().Pods(pod.Namespace)
	delete(k.ready, pod.Name)
	switch {
	case event.Type == watch.Deleted || pod.Spec.NodeName == "":
	case pod.DeletionTimestamp != nil:
		err = pods.Delete(k.t.Context(), pod.Name, *metav1.NewDeleteOptions(0))
	case pod.Status.Phase == corev1.PodRunning:
		k.ready[pod.Name] = *pod
	default:
		const running = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
		_, err = pods.Patch(k.t.Context(), pod.Name, types.StrategicMergePatchType, []byte(running),
			metav1.PatchOptions{}, "status")
	}
	if !apierrors.IsNotFound(err) {
		k.must(err)
	}
}

// modeOf returns the mode in the file that a pod's volume has for its node.
func modeOf(pod corev1.Pod, secrets []corev1.Secret) string {
	volume, name, key := pod.Spec.Volumes[0], "", "agent.conf"
	if volume.Secret != nil {
		name = volume.Secret.SecretName
	} else {
		for _, source := range volume.Projected.Sources {
			for _, item := range source.Secret.Items {
				if item.Path == pod.Spec.NodeName+"/agent.conf" {
					name, key = source.Secret.Name, item.Key
				}
			}
		}
	}
	at := slices.IndexFunc(secrets, func(secret corev1.Secret) bool { return secret.Name == name })
	if at < 0 {
		return "no Secret"
	}
	return strings.TrimSpace(strings.TrimPrefix(string(secrets[at].Data[key]), "[main]\nmode = "))
}

func TestAnInventoryOf300HostsRollsWithinItsBudget(t *testing.T) {
	const listed, unlisted = 300, 12
	c := startAgentCluster(t)
	table, want := "name,mode\n", map[string]string{}
	for i := range listed + unlisted {
		name := fmt.Sprintf("node-%d.example", i) // its hostname label is node-N
		c.addNode(name, nil)
		if want[name] = "base"; i < listed {
			want[name] = fmt.Sprint("own-", i)
			table += name + "," + want[name] + "\n"
		}
	}
	dir := c.repository(`inventory: {from: hosts.csv, each: {conf: {agent: {main: {mode: "{{ .Host.mode }}"}}}}}`)
	testkit.WriteFiles(t, dir, map[string]string{"hosts.csv": table})
	replaceIn(t, filepath.Join(dir, "agent.yaml"), "25%", "10%")
	k := c.startKubelets()
	c.kubectl(run(t, dir, "", "strata", "render", "."), "apply", "--filename=-")
	testkit.Same(t, c.kubectl("", "get", "daemonsets", "--output=name"),
		"daemonset.apps/agent\ndaemonset.apps/agent-inventory\n")
	k.runUntil(listed+unlisted, "example.com/agent:1")

	replaceIn(t, filepath.Join(dir, "agent.yaml"), "agent:1", "agent:2")
	c.kubectl(run(t, dir, "", "strata", "render", "."), "apply", "--filename=-")
	fewest := k.runUntil(listed+unlisted, "example.com/agent:2")
	for id, pods := range map[string]int{"inventory": listed, "": unlisted} {
		stopped, allowed := pods-fewest[id], (pods+9)/10
		if t.Logf("%d of the %d pods of %q were stopped at once", stopped, pods, id); stopped < 1 || stopped > allowed {
			t.Errorf("want 1 to %d", allowed)
		}
	}

	secrets, err := c.client.CoreV1().Secrets(metav1.NamespaceDefault).List(t.Context(), metav1.ListOptions{})
	c.must(err)
	pods, got := c.pods(), map[string]string{}
	for _, pod := range pods {
		got[pod.Spec.NodeName] = modeOf(pod, secrets.Items)
	}
	if len(pods) != len(want) || !maps.Equal(got, want) {
		t.Fatalf("%d pods have the modes %v, want %v", len(pods), got, want)
	}
}

// withoutMetadata spells what a stream's resources hold, whatever their order and their hosts' annotations.
func withoutMetadata(t *testing.T, text string) string {
	var lines []string
	for _, item := range resourcesIn(t, text) {
		name := manifest.Name(item)
		tree.Delete(item.YNode(), "metadata")
		lines = append(lines, name+" "+tree.JSON(item.YNode()))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestAnInventoryGivesTheSameUnderEveryHost(t *testing.T) {
	const function = `metadata: {name: nodes, annotations: {config.kubernetes.io/function: "exec: {path: strata}"}}`
	want := withoutMetadata(t, run(t, copyOfExample(t, "inventory/manifests"), "", "strata", "render", "."))
	start := func(t *testing.T, files map[string]string, edits ...string) string {
		dir := testkit.WriteFiles(t, copyOfExample(t, "inventory/manifests"), files)
		for edit := range slices.Chunk(edits, 2) {
			replaceIn(t, filepath.Join(dir, "strata.yaml"), edit[0], edit[1])
		}
		return dir
	}
	const generator = "resources: [router.yaml]\ntransformers: [strata.yaml]\nconfigMapGenerator:\n" +
		"- {name: hosts, files: [hosts.csv], options: {annotations: {config.kubernetes.io/local-config: 'true', %s}}}\n"
	for name, c := range map[string][3]string{
		"a ConfigMap": {fmt.Sprintf(generator, ""), "hosts.csv", "ConfigMap/hosts/hosts.csv"},
		"a carrier":   {fmt.Sprintf(generator, "strata.krm/files: 'true'"), "hosts.csv", "hosts.csv"},
		"spec.source": {"generators: [strata.yaml]\n", "spec:\n", "spec:\n  source: source\n"},
	} {
		t.Run("kustomize with "+name, func(t *testing.T) {
			dir := start(t, map[string]string{"kustomization.yaml": c[0]},
				"metadata: {name: nodes}", function, c[1], c[2])
			if name == "spec.source" {
				run(t, dir, "", "sh", "-c", "mkdir source && mv router.yaml hosts.csv source")
			}
			built := run(t, dir, "", "kustomize", "build", "--enable-alpha-plugins", "--enable-exec")
			testkit.Same(t, withoutMetadata(t, built), want)
			testkit.Same(t, withoutMetadata(t, run(t, dir, "", "strata", "render", ".", "--kustomize", ".")), want)
		})
	}
	t.Run("a post-renderer's stream", func(t *testing.T) {
		dir := start(t, nil)
		stream := run(t, dir, "", "cat", "router.yaml")
		rendered := run(t, ".", stream, "strata", "render", "-", "--config", filepath.Join(dir, "strata.yaml"))
		testkit.Same(t, withoutMetadata(t, rendered), want)
	})
	t.Run("kpt in place", func(t *testing.T) {
		needKpt(t)
		table := run(t, start(t, nil), "", "sed", "s/^/    /", "hosts.csv")
		dir := start(t, map[string]string{
			"Kptfile": "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: router}\n" +
				"pipeline:\n  mutators:\n  - {exec: strata, configPath: strata.yaml}\n",
			"hosts.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: hosts\n" +
				"  annotations: {config.kubernetes.io/local-config: 'true'}\ndata:\n  hosts.csv: |\n" +
				table + "    gone,192.0.2.9,1,\n",
		}, "hosts.csv", "ConfigMap/hosts/hosts.csv")
		render := func() string {
			run(t, dir, "", "kpt", "fn", "render", "--allow-exec")
			return inplace.Snapshot(t, dir)
		}
		render()
		replaceIn(t, filepath.Join(dir, "hosts.yaml"), "    gone,192.0.2.9,1,\n", "")
		first := render()
		testkit.Same(t, render(), first)
		testkit.Same(t, withoutMetadata(t, run(t, dir, "", "kpt", "fn", "source")), want)
		testkit.Same(t, withoutMetadata(t, run(t, dir, "", "strata", "render", ".")), want)
	})
}
