package live

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/internal/testkit"
)

// These tests pin the requests that are sent. e2e/live_test.go has the real API server.

func kubeconfig(t *testing.T, text string) string {
	return filepath.Join(testkit.WriteFiles(t, t.TempDir(), map[string]string{"config": text}), "config")
}

// serve answers with the bodies by path and query, or 404, and reports each request.
func serve(t *testing.T, bodies map[string]string) (*Cluster, chan string) {
	requests := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := r.URL.RequestURI()
		if strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadata") {
			request += " (metadata)"
		}
		requests <- request
		w.Header().Set("Content-Type", "application/json")
		body, found := bodies[request]
		if !found {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, body)
		if found && r.URL.Query().Has("watch") {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	cluster, err := Connect(kubeconfig(t, `
clusters: [{name: c, cluster: {server: "`+server.URL+`"}}]
contexts: [{name: x, context: {cluster: c}}]`), "x")
	if err != nil {
		t.Fatal(err)
	}
	return cluster, requests
}

func drain(requests chan string) string {
	var all []string
	for len(requests) > 0 {
		all = append(all, <-requests)
	}
	return strings.Join(all, "\n")
}

func TestNamespacesAreListedOnceInPages(t *testing.T) {
	const page = `{"apiVersion": "v1", "kind": "NamespaceList", "metadata": {"continue": %q}, "items": [{"metadata": {"name": %q, "managedFields": [{}]}}]}`
	cluster, requests := serve(t, map[string]string{
		"/api/v1/namespaces?limit=500":               fmt.Sprintf(page, "next", "a"),
		"/api/v1/namespaces?continue=next&limit=500": fmt.Sprintf(page, "", "b"),
	})
	snapshot := cluster.Snapshot(t.Context())
	for range 2 {
		items, err := snapshot.Namespaces()
		if err != nil {
			t.Fatal(err)
		}
		const namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: "
		testkit.Same(t, testkit.Text(t, items), namespace+"a\n---\n"+namespace+"b\n")
	}
	testkit.Same(t, drain(requests), "/api/v1/namespaces?limit=500\n/api/v1/namespaces?continue=next&limit=500")
}

func TestAbsenceIsNoErrorButAMissingNamespaceIs(t *testing.T) {
	cluster, _ := serve(t, nil)
	snapshot := cluster.Snapshot(t.Context())
	for _, ref := range []managed.Ref{{Kind: "Secret", Namespace: "a", Name: "b"}, {Group: "example.com", Kind: "Thing", Name: "b"}} {
		if item, err := snapshot.Get(ref, false); item != nil || err != nil {
			t.Errorf("%v: got %v, %v", ref, item, err)
		}
	}
	_, err := snapshot.Get(managed.Ref{Kind: "Secret", Name: "b"}, false)
	testkit.Refused(t, err, "Secret/b", "ref.namespace is missing")
}

func TestAChangeBeforeTheWatchOpensCounts(t *testing.T) {
	const secret = "/api/v1/namespaces/a/secrets"
	cluster, requests := serve(t, map[string]string{
		secret + "/b":            `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "b", "resourceVersion": "1"}}`,
		secret + "/b (metadata)": `{"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata", "metadata": {"name": "b", "resourceVersion": "2"}}`,
		secret + "?fieldSelector=metadata.name%3Db&resourceVersion=0&watch=true (metadata)": "",
	})
	snapshot := cluster.Snapshot(t.Context())
	for name, watch := range map[string]bool{"b": true, "unwatched": false} {
		if _, err := snapshot.Get(managed.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "a", Name: name}, watch); err != nil {
			t.Fatal(err)
		}
	}
	drain(requests)
	events := make(chan string, 10)
	watcher := cluster.NewWatcher(t.Context(), func() { events <- "changed" }, func(message string) { events <- message })
	defer watcher.Close()
	watcher.Follow(snapshot, true)
	testkit.Same(t, <-events, "changed")
	testkit.Same(t, drain(requests), secret+"?fieldSelector=metadata.name%3Db&resourceVersion=0&watch=true (metadata)\n"+secret+"/b (metadata)")
}

func TestAStreamThatEndsInAFaultIsReported(t *testing.T) {
	const secret = "/api/v1/namespaces/a/secrets"
	cluster, _ := serve(t, map[string]string{
		secret + "?fieldSelector=metadata.name%3Db&resourceVersion=0&watch=true (metadata)": `{"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 504, "message": "too slow"}}`,
	})
	snapshot := cluster.Snapshot(t.Context())
	if _, err := snapshot.Get(managed.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "a", Name: "b"}, true); err != nil {
		t.Fatal(err)
	}
	messages := make(chan string, 10)
	watcher := cluster.NewWatcher(t.Context(), func() {}, func(message string) { messages <- message })
	defer watcher.Close()
	watcher.Follow(snapshot, true)
	testkit.Same(t, <-messages, "warning: cannot watch Secret/a/b, and will keep trying: too slow")
}

func TestNothingCanBeWritten(t *testing.T) {
	cluster, requests := serve(t, nil)
	err := cluster.objects.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}).Delete(t.Context(), "a", metav1.DeleteOptions{})
	testkit.Refused(t, err, "only reads")
	testkit.Same(t, drain(requests), "")
}

func TestANamedKubeconfigHasNoFallback(t *testing.T) {
	_, err := Connect(kubeconfig(t, ""), "")
	testkit.Refused(t, err, "names none")
	_, err = Connect(kubeconfig(t, ""), "prod")
	testkit.Refused(t, err, `no context "prod"`)
	_, err = Connect(filepath.Join(t.TempDir(), "absent"), "")
	testkit.Refused(t, err, "reading the kubeconfig", "absent")
}
