//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
)

const changedReleases = 45

// TestDiffSaysWhatHelmAndTheControllersDo installs releases, changes them as Fleet would,
// and holds data-loss to the uids that go, and rolls to the revisions that come.
func TestDiffSaysWhatHelmAndTheControllersDo(t *testing.T) {
	plane := controlplane.Start(t, "deployment", "statefulset", "pvc-protection")
	var lock sync.Mutex
	counts := map[string]int{}
	t.Run("releases", func(t *testing.T) {
		for seed := range uint64(changedReleases) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				change := drawReleaseChange(seed)
				release := liveRelease{t, dynamic.NewForConfigOrDie(plane.Config), plane.Kubeconfig, change}
				outcomes := release.judge()
				lock.Lock()
				defer lock.Unlock()
				for _, outcome := range outcomes {
					counts[outcome]++
				}
			})
		}
	})
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%4d %s", counts[outcome], outcome)
	}
}

// liveRelease is a release in a namespace of its own.
type liveRelease struct {
	t          *testing.T
	client     *dynamic.DynamicClient
	kubeconfig string
	releaseChange
}

// judge makes the change, and returns what it has found of each subject.
func (r liveRelease) judge() (outcomes []string) {
	name := "first"
	if r.renamed {
		name = "second"
	}
	old := testkit.WriteFiles(r.t, r.t.TempDir(), r.files("first", r.old))
	current := testkit.WriteFiles(r.t, r.t.TempDir(), r.files(name, r.current))
	said := r.diff(old, current)

	r.install("first", old)
	before := r.settled()
	if r.renamed {
		r.helm("uninstall", "first")
		r.settled()
		r.install(name, current)
	} else {
		r.helm("upgrade", name, current, "--take-ownership", "--disable-openapi-validation")
	}
	after := r.settled()

	for i, s := range r.old {
		lost := hasMore(before, after, s.family, "PersistentVolumeClaim", "CustomResourceDefinition")
		stays := !r.current[i].gone && r.current[i].name() == s.name()
		revised := stays && hasMore(after, before, s.family, "ReplicaSet", "ControllerRevision")
		outcome := fmt.Sprintf("data lost: %v, new revision: %v", lost, revised)
		if revised && s.strategy == "OnDelete" && said[s.family+" held"] {
			revised, outcome = false, outcome+", which OnDelete gives to no pod"
		}
		if said[s.family+" data-loss"] != lost || said[s.family+" rolls"] != revised {
			r.t.Errorf("%s of %s (release renamed: %v): on the cluster, %s; diff says data-loss: %v, rolls: %v\n%+v\n%+v",
				r.edits[i], s.kind, r.renamed, outcome, said[s.family+" data-loss"], said[s.family+" rolls"], s, r.current[i])
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// diff returns the kinds of notes that the report has, each after the family of its resource.
func (r liveRelease) diff(old, current string) map[string]bool {
	var report struct {
		Groups []struct {
			Changes []struct {
				Resource struct{ Name string }
				Rolls    bool
				Notes    []struct{ Kind string }
			}
		}
	}
	r.must(json.Unmarshal([]byte(run(r.t, ".", "", "strata", "diff", old, current, "-o", "json")), &report))
	said := map[string]bool{}
	for _, group := range report.Groups {
		for _, change := range group.Changes {
			family := change.Resource.Name[:strings.Index(change.Resource.Name, "x")+1]
			said[family+" rolls"] = said[family+" rolls"] || change.Rolls
			for _, note := range change.Notes {
				said[family+" "+note.Kind] = true
			}
		}
	}
	return said
}

func (r liveRelease) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r liveRelease) helm(args ...string) {
	run(r.t, ".", "", "helm", append(args, "--kubeconfig", r.kubeconfig, "--namespace", r.namespace)...)
}

func (r liveRelease) install(name, chart string) {
	r.helm("install", name, chart, "--create-namespace", "--disable-openapi-validation",
		fmt.Sprint("--take-ownership=", r.clientSide), fmt.Sprint("--server-side=", !r.clientSide))
}

type liveObjects map[types.UID]unstructured.Unstructured

// hasMore reports whether some has an object of a family and of one of kinds that others lacks.
func hasMore(some, others liveObjects, family string, kinds ...string) bool {
	for uid, object := range some {
		if _, shared := others[uid]; !shared && strings.Contains(object.GetName(), family) &&
			slices.Contains(kinds, object.GetKind()) {
			return true
		}
	}
	return false
}

// settled returns the release's objects once the controllers have nothing left to do.
func (r liveRelease) settled() (objects liveObjects) {
	var waiting string
	err := wait.PollUntilContextTimeout(r.t.Context(), 200*time.Millisecond, 2*time.Minute, true,
		func(ctx context.Context) (bool, error) {
			earlier := objects
			objects = r.list(ctx)
			waiting = objects.unsettled()
			// The lists are not of one moment, so it takes two that agree.
			return waiting == "" && earlier.unsettled() == "" && earlier != nil &&
				maps.EqualFunc(earlier, objects, func(_, _ unstructured.Unstructured) bool { return true }), nil
		})
	if err != nil {
		r.t.Fatalf("%v, waiting for %s", err, waiting)
	}
	return objects
}

func (r liveRelease) list(ctx context.Context) liveObjects {
	objects := liveObjects{}
	for group, resources := range map[string][]string{
		"":                     {"persistentvolumeclaims", "pods"},
		"apps":                 {"deployments", "statefulsets", "daemonsets", "replicasets", "controllerrevisions"},
		"apiextensions.k8s.io": {"customresourcedefinitions"},
	} {
		for _, resource := range resources {
			namespace := r.namespace
			if resource == "customresourcedefinitions" {
				namespace = ""
			}
			list, err := r.client.Resource(schema.GroupVersionResource{Group: group, Version: "v1", Resource: resource}).
				Namespace(namespace).List(ctx, metav1.ListOptions{})
			r.must(err)
			for _, object := range list.Items {
				if slices.ContainsFunc(r.old, func(s subject) bool { return strings.Contains(object.GetName(), s.family) }) {
					objects[object.GetUID()] = object
				}
			}
		}
	}
	return objects
}

// unsettled names an object that a controller has yet to act on, or returns "".
func (objects liveObjects) unsettled() string {
	for _, object := range objects {
		number := func(keys ...string) int64 {
			n, _, _ := unstructured.NestedInt64(object.Object, keys...)
			return n
		}
		isOrphan := slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			return objects[owner.UID].Object == nil
		})
		isBehind := subject{kind: object.GetKind()}.isWorkload() &&
			number("status", "observedGeneration") != object.GetGeneration()
		if isOrphan || isBehind || object.GetDeletionTimestamp() != nil || object.GetKind() == "StatefulSet" &&
			!objects.hasPods(object.GetName(), number("spec", "ordinals", "start"), number("spec", "replicas")) {
			return object.GetKind() + "/" + object.GetName()
		}
	}
	return ""
}

// hasPods reports whether a StatefulSet has exactly the pods of its ordinals.
func (objects liveObjects) hasPods(set string, start, replicas int64) bool {
	pods, wanted := map[string]bool{}, map[string]bool{}
	for _, object := range objects {
		if object.GetKind() == "Pod" && strings.HasPrefix(object.GetName(), set+"-") {
			pods[object.GetName()] = true
		}
	}
	for i := range replicas {
		wanted[fmt.Sprint(set, "-", start+i)] = true
	}
	return maps.Equal(pods, wanted)
}
