package live

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/pager"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Snapshot is the managed.Lookup of one render. It reads each thing once, when
// it is first asked for, so that all bundles see the same. It is safe for concurrent use.
type Snapshot struct {
	cluster *Cluster
	ctx     context.Context // a Lookup's methods take none

	mutex    sync.Mutex
	readings map[managed.Ref]*reading
}

// reading is what the cluster answered for one ref.
type reading struct {
	items    []*yaml.RNode
	versions versions
	at       address
	err      error
	watched  bool
}

// versions holds the resourceVersion of each object by its name.
type versions map[string]string

// Snapshot starts a new reading of the cluster.
func (c *Cluster) Snapshot(ctx context.Context) *Snapshot {
	return &Snapshot{cluster: c, ctx: quiet(ctx), readings: map[managed.Ref]*reading{}}
}

// Namespaces implements managed.Lookup.
func (s *Snapshot) Namespaces() ([]*yaml.RNode, error) { return s.read(allNamespaces(), true) }

// Get implements managed.Lookup.
func (s *Snapshot) Get(ref managed.Ref, watch bool) (*yaml.RNode, error) {
	items, err := s.read(ref, watch)
	if len(items) == 0 {
		return nil, err
	}
	return items[0], err
}

func (s *Snapshot) read(ref managed.Ref, watch bool) ([]*yaml.RNode, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r := s.readings[ref]
	if r == nil {
		err := retry.OnError(wait.Backoff{Steps: tries, Duration: firstWait, Factor: 2}, willPass, func() error {
			r = &reading{versions: versions{}}
			return s.fetch(ref, r)
		})
		if err != nil && !errors.Is(err, errNotServed) {
			r.items = nil
			r.err = fmt.Errorf("reading %s from the cluster at %s: %w", describe(ref), s.cluster.host, err)
		}
		s.readings[ref] = r
	}
	r.watched = r.watched || watch
	return r.items, r.err
}

const (
	tries     = 4
	firstWait = 250 * time.Millisecond
)

// willPass reports whether a fault is a list that expired between pages (410), or a restarting server (503).
func willPass(err error) bool {
	return apierrors.IsResourceExpired(err) || apierrors.IsGone(err) || apierrors.IsServiceUnavailable(err)
}

func (s *Snapshot) fetch(ref managed.Ref, r *reading) (err error) {
	ctx, cancel := context.WithTimeout(s.ctx, requestTimeout)
	defer cancel()
	if r.at, err = s.cluster.locate(ctx, ref); err != nil {
		return err
	}
	client := s.cluster.objects.Resource(r.at.resource).Namespace(r.at.namespace)
	if ref == allNamespaces() {
		return eachListed(s.ctx, client.List, func(object runtime.Object) error {
			return r.addNamespace(object.(*unstructured.Unstructured))
		})
	}
	object, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	return r.add(object)
}

// eachListed reads a list in pages of 500, each with a timeout of its own.
func eachListed[List runtime.Object](
	ctx context.Context, list func(context.Context, metav1.ListOptions) (List, error), visit func(runtime.Object) error,
) error {
	return pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		return list(ctx, options)
	}).EachListItem(ctx, metav1.ListOptions{}, visit)
}

// addNamespace leaves out one that is being deleted, since the server refuses anything new in it.
func (r *reading) addNamespace(object *unstructured.Unstructured) error {
	phase, _, _ := unstructured.NestedString(object.Object, "status", "phase")
	if object.GetDeletionTimestamp() == nil && phase != "Terminating" {
		return r.add(object)
	}
	r.versions[object.GetName()] = object.GetResourceVersion() // a watch still sees it
	return nil
}

func (r *reading) add(object *unstructured.Unstructured) error {
	object.SetManagedFields(nil)
	text, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	documents, err := yamlio.Parse(text)
	if err != nil {
		return err
	}
	r.items = append(r.items, yaml.NewRNode(documents[0]))
	r.versions[object.GetName()] = object.GetResourceVersion()
	return nil
}
