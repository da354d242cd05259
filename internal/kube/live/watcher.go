package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"

	"github.com/strata-krm/strata/filters/managed"
)

const (
	openTimeout   = 10 * time.Second
	reopenDelay   = time.Second
	refusedDelay  = 5 * time.Second // after a refusal, which is unlikely to pass soon
	maxRetryDelay = 30 * time.Second
)

// Watcher tells when the cluster no longer holds what the last render read.
// It asks for metadata only, and keeps only names and versions.
type Watcher struct {
	cluster *Cluster
	ctx     context.Context
	cancel  context.CancelFunc
	changed func()
	say     func(message string)

	watches map[managed.Ref]*resourceWatch
	retry   *time.Timer
	delay   time.Duration // before the last retry
	running sync.WaitGroup
}

// resourceWatch is the watch of one resource, or of all Namespaces.
type resourceWatch struct {
	*Watcher
	ref  managed.Ref
	stop context.CancelFunc

	mutex sync.Mutex
	seen  versions
}

// NewWatcher returns a Watcher of nothing yet. It calls changed and say from its own goroutines.
func (c *Cluster) NewWatcher(ctx context.Context, changed func(), say func(message string)) *Watcher {
	ctx, cancel := context.WithCancel(quiet(ctx))
	return &Watcher{
		cluster: c, ctx: ctx, cancel: cancel, changed: changed, say: say, watches: map[managed.Ref]*resourceWatch{},
	}
}

// Follow watches what a finished render has read; a change since the reading
// counts. A render that failed may have stopped early, so it ends no watch.
// If the cluster could not be read, that counts as a change a little later.
func (w *Watcher) Follow(snapshot *Snapshot, succeeded bool) {
	if w.retry != nil {
		w.retry.Stop()
	}
	wanted, unread := map[managed.Ref]bool{}, false
	for ref, r := range snapshot.readings {
		if unread = unread || r.err != nil; r.err != nil || !r.watched {
			continue
		}
		// Two spellings of one resource share a watch.
		key := managed.Ref{Group: ref.Group, Kind: ref.Kind, Namespace: r.at.namespace, Name: ref.Name}
		if r.at == (address{}) {
			key = ref // its kind is not served yet
		}
		wanted[key] = true
		if existing := w.watches[key]; existing != nil {
			existing.replace(r.versions)
			continue
		}
		if ref != allNamespaces() {
			ref.APIVersion = "" // any version reports the same changes, and this one may be retired
		}
		ctx, stop := context.WithCancel(w.ctx)
		started := &resourceWatch{Watcher: w, ref: ref, stop: stop, seen: r.versions}
		w.watches[key] = started
		w.running.Go(func() { started.keepOpen(ctx) })
	}
	for key, existing := range w.watches {
		if succeeded && !wanted[key] {
			existing.stop()
			delete(w.watches, key)
		}
	}
	if !unread {
		w.delay = 0
		return
	}
	w.delay = min(max(2*w.delay, reopenDelay), maxRetryDelay)
	w.retry = time.AfterFunc(w.delay, w.changed)
}

// Close ends all watches and waits for them.
func (w *Watcher) Close() {
	if w.cancel(); w.retry != nil {
		w.retry.Stop()
	}
	w.running.Wait()
}

// keepOpen says once that a watch is down, and once that it is back.
func (r *resourceWatch) keepOpen(ctx context.Context) {
	down := false
	for {
		err := r.watch(ctx, func() {
			if down {
				r.say("watching " + describe(r.ref) + " again")
			}
			down = false
		})
		delay := reopenDelay
		switch {
		case ctx.Err() != nil:
			return
		case errors.Is(err, errNotServed):
			r.update(versions{})
			delay = refusedDelay
		case apierrors.IsForbidden(err):
			if delay = refusedDelay; !down {
				r.say(fmt.Sprintf("warning: no permission to watch %s, so a change there starts no render; "+
					"going on without: %v", describe(r.ref), err))
			}
			down = true
		case err != nil && !down:
			r.say(fmt.Sprintf("warning: cannot watch %s, and will keep trying: %v", describe(r.ref), err))
			down = true
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

// watch runs until the server ends the stream. It opens the stream before it
// reads the present state, so that no change falls between the two.
func (r *resourceWatch) watch(ctx context.Context, opened func()) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := time.AfterFunc(openTimeout, func() { cancel(fmt.Errorf("no answer in %v", openTimeout)) })
	defer patience.Stop()
	at, err := r.cluster.locate(ctx, r.ref)
	if err != nil {
		return err
	}
	client := r.cluster.metadata.Resource(at.resource).Namespace(at.namespace)
	// Any version will do as a start. For the newest, the server waits for its cache,
	// which with an older etcd lags for ever.
	options := metav1.ListOptions{ResourceVersion: "0"}
	if r.ref.Name != "" {
		// A rule's resourceNames match only a watch with this selector.
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", r.ref.Name).String()
	}
	stream, err := client.Watch(ctx, options)
	if err != nil {
		return err
	}
	defer stream.Stop()
	patience.Stop()
	present, err := r.present(ctx, client)
	if err != nil {
		return err
	}
	opened()
	r.update(present)
	for event := range stream.ResultChan() {
		object, ok := event.Object.(*metav1.PartialObjectMetadata)
		if ok {
			r.apply(event.Type, object)
		} else if err := apierrors.FromObject(event.Object); !apierrors.IsResourceExpired(err) {
			return err
		}
	}
	return nil
}

func (r *resourceWatch) present(ctx context.Context, client metadata.ResourceInterface) (versions, error) {
	present := versions{}
	note := func(object runtime.Object) error {
		partial := object.(*metav1.PartialObjectMetadata)
		present[partial.Name] = partial.ResourceVersion
		return nil
	}
	if r.ref.Name == "" {
		return present, eachListed(ctx, client.List, note)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	object, err := client.Get(ctx, r.ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return present, nil
	} else if err != nil {
		return nil, err
	}
	return present, note(object)
}

func (r *resourceWatch) replace(now versions) (differed bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	differed, r.seen = !maps.Equal(r.seen, now), now
	return differed
}

func (r *resourceWatch) update(now versions) {
	if r.replace(now) {
		r.changed()
	}
}

// apply passes over the events with which a new stream repeats the present state.
func (r *resourceWatch) apply(event watch.EventType, object *metav1.PartialObjectMetadata) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	version, known := r.seen[object.Name]
	switch {
	case event == watch.Deleted && known:
		delete(r.seen, object.Name)
	case (event == watch.Added || event == watch.Modified) && version != object.ResourceVersion:
		r.seen[object.Name] = object.ResourceVersion
	default:
		return
	}
	r.changed()
}
