//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var workloads = flag.Int("workloads", 1000, "how many workloads each control plane is given")

// TestAdmissionIsTheServers gives each seeded workload a namespace of its own, with seeded settings.
// The cluster refuses a workload if the server does, or if its controller fails to create something for it.
func TestAdmissionIsTheServers(t *testing.T) {
	atEachRelease(t, func(t *testing.T, plane *controlplane.ControlPlane, release apis.Release) {
		cluster := serverFixture(t, "../admission/policies.yaml")
		var policies []string
		var stream strings.Builder
		for _, item := range cluster {
			if stream.WriteString("---\n" + item.MustString()); manifest.Kind(item) == "ValidatingAdmissionPolicy" {
				policies = append(policies, manifest.Name(item))
			}
		}
		d := dice{rand.New(rand.NewPCG(*editSeed, uint64(release)))}
		trials := make([]trial, *workloads)
		for i := range trials {
			trials[i] = d.trial(fmt.Sprint("trial-", i), policies)
			for _, item := range append(slices.Clone(trials[i].settings), trials[i].workload) {
				stream.WriteString("---\n" + tree.JSON(itemOf(t, item).YNode()) + "\n")
			}
		}
		flagged := errorsByNamespace(t, stream.String(), release)

		server := judgingServerOf(t, plane, append(cluster, itemOf(t, withSpec("v1", "Node", "", "node", object{}))))
		plane.StartControllers(t,
			"cronjob", "daemonset", "deployment", "job", "replicaset", "resourcequota", "serviceaccount", "statefulset")
		server.awaitPolicies()
		refusals, slots := make([]string, len(trials)), make(chan struct{}, 16)
		var running sync.WaitGroup
		for i, tr := range trials {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				refusals[i] = server.try(tr)
			})
		}
		running.Wait()

		var all agreement
		byCode := map[string]int{}
		for i, tr := range trials {
			item := itemOf(t, tr.workload)
			found, isFlagged := flagged[tr.namespace]
			all.add(item, refusals[i] != "", isFlagged)
			if byCode[found.Code]++; isFlagged != (refusals[i] != "") {
				t.Logf("the cluster: %q\nStrata: %q\n%s", refusals[i], found.Text, tree.JSON(item.YNode()))
			}
		}
		t.Logf("the first error's code: %v", byCode)
		all.require(t, "workloads", 6, 99, 0.3)
	})
}

func itemOf(t *testing.T, value object) *yaml.RNode {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Items(t, string(text))[0]
}

// errorsOf runs strata check, and returns its errors.
func errorsOf(t *testing.T, dir, stdin string, args ...string) []finding.Finding {
	stdout, _, failure := try(t, dir, stdin, "strata", append([]string{"check", "-o", "json"}, args...)...)
	var report struct{ Findings []finding.Finding }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatal(err, failure)
	}
	return slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Severity != finding.Error })
}

func errorsByNamespace(t *testing.T, stream string, release apis.Release) map[string]finding.Finding {
	first := map[string]finding.Finding{}
	for _, found := range slices.Backward(errorsOf(t, ".", stream, "-", "--kube-version", release.String())) {
		if found.Resource.Namespace == "" {
			t.Errorf("the settings are wrong: %v", found)
		}
		first[found.Resource.Namespace] = found
	}
	return first
}

// await asks for an object, or a list, until it is there and ready.
func (s *judgingServer) await(path string, ready func(*yaml.Node) bool) {
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		text, err := s.client.RESTClient().Get().AbsPath(path).DoRaw(s.t.Context())
		if err == nil && ready(testkit.Node(s.t, string(text))) {
			return
		}
	}
	s.t.Errorf("%s is not ready", path)
}

// awaitPolicies returns when the server applies a policy with parameters, which it is the last to be able to.
func (s *judgingServer) awaitPolicies() {
	items := testkit.Items(s.t, `
{apiVersion: v1, kind: Namespace, metadata: {name: canary, labels: {few-replicas: "on"}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: canary}
spec:
  replicas: 9
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
`)
	s.require(s.create(items[0], "").Do(s.t.Context()).Error())
	s.await("/api/v1/namespaces/canary", func(*yaml.Node) bool {
		return strings.Contains(fmt.Sprint(s.refusal(s.create(items[1], "canary"))), "at most 2")
	})
	time.Sleep(2 * time.Second) // it compiles what has changed once a second
}

// refusedToController matches the events that tell of a refusal, and not of a conflict that a second try gets past.
var refusedToController = regexp.MustCompile(
	`is forbidden: \[?(violates|minimum|maximum|memory max|failed quota|exceeded|Validating)|is invalid`)

// try returns why the cluster refuses a trial's workload or something that is made for it, or "".
func (s *judgingServer) try(tr trial) (refusal string) {
	ctx, prefix := s.t.Context(), "/api/v1/namespaces/"+tr.namespace
	for _, setting := range tr.settings {
		if err := s.create(itemOf(s.t, setting), tr.namespace).Do(ctx).Error(); err != nil {
			s.t.Error(err)
		}
		if setting["kind"] == "ResourceQuota" {
			s.await(prefix+"/resourcequotas/cap", func(quota *yaml.Node) bool {
				used := tree.Get(quota, "status", "used")
				return used != nil && len(used.Content) == len(tree.Get(quota, "spec", "hard").Content)
			})
		}
	}
	s.await(prefix+"/serviceaccounts/default", func(*yaml.Node) bool { return true })
	time.Sleep(200 * time.Millisecond) // for admission's caches
	workload := itemOf(s.t, tr.workload)
	if err := s.create(workload, tr.namespace).Do(ctx).Error(); err != nil {
		return err.Error()
	}
	collection := s.collection(workload, tr.namespace)
	if manifest.Kind(workload) == "CronJob" { // a run that it has missed starts at once
		missed := fmt.Sprintf(`{"status": {"lastScheduleTime": %q}}`,
			time.Now().Add(-2*time.Minute).Format(time.RFC3339))
		if err := s.client.RESTClient().Patch(types.MergePatchType).AbsPath(collection, "web", "status").
			Body([]byte(missed)).Do(ctx).Error(); err != nil {
			s.t.Error(err)
		}
	}
	s.await(prefix+"/pods", func(pods *yaml.Node) bool {
		if len(tree.Items(pods, "items")) >= tr.pods {
			return true
		}
		events, _ := s.client.RESTClient().Get().AbsPath(prefix, "events").DoRaw(ctx) // it is asked again
		for _, event := range tree.Items(testkit.Node(s.t, "list: "+string(events)), "list", "items") {
			if message := tree.Text(event, "message"); refusedToController.MatchString(message) {
				refusal = message
			}
		}
		return refusal != ""
	})
	if refusal != "" { // or its controllers would go on trying
		for _, path := range []string{
			collection, "/apis/apps/v1/namespaces/" + tr.namespace + "/replicasets",
			"/apis/batch/v1/namespaces/" + tr.namespace + "/jobs",
		} {
			if err := s.client.RESTClient().Delete().AbsPath(path).Param("propagationPolicy", "Background").
				Do(ctx).Error(); err != nil {
				s.t.Error(err)
			}
		}
	}
	return refusal
}
