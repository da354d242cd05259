package live

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

const namespaceList = `{"apiVersion": "v1", "kind": "NamespaceList", "metadata": {"continue": %q}, "items": [%s]}`

func namesOf(t *testing.T, snapshot *Snapshot) string {
	t.Helper()
	items, err := snapshot.Namespaces()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, item := range items {
		names = append(names, item.GetName())
	}
	return strings.Join(names, " ")
}

func TestATerminatingNamespaceIsLeftOut(t *testing.T) {
	cluster, _ := serve(t, map[string]string{"/api/v1/namespaces?limit=500": fmt.Sprintf(namespaceList, "",
		`{"metadata": {"name": "shop"}}, {"metadata": {"name": "old", "deletionTimestamp": "2031-05-01T00:00:00Z"}}`)})
	snapshot := cluster.Snapshot(t.Context())
	testkit.Same(t, namesOf(t, snapshot), "shop")
	if _, seen := snapshot.readings[allNamespaces()].versions["old"]; !seen {
		t.Error("a watch would take it for a new Namespace")
	}
}

// connectTo serves handle over TLS, for a user in whose text URL stands for the server.
func connectTo(t *testing.T, user string, handle http.HandlerFunc) (cluster *Cluster, file string) {
	server := httptest.NewTLSServer(handle)
	t.Cleanup(server.Close)
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	file = kubeconfig(t, strings.NewReplacer("URL", server.URL, "AUTHORITY", authority).Replace(`
clusters: [{name: c, cluster: {server: "URL", certificate-authority-data: AUTHORITY}}]
contexts: [{name: x, context: {cluster: c, user: u}}]
users: [{name: u, user: `+user+`}]`))
	cluster, err := Connect(file, "x")
	if err != nil {
		t.Fatal(err)
	}
	return cluster, file
}

func TestAListStartsAgainAfterAPassingFault(t *testing.T) {
	for _, code := range []int{http.StatusGone, http.StatusServiceUnavailable} {
		var failed atomic.Bool
		cluster, _ := connectTo(t, "{token: t}", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch {
			case !r.URL.Query().Has("continue"):
				fmt.Fprintf(w, namespaceList, "next", `{"metadata": {"name": "a"}}`)
			case !failed.Swap(true):
				w.WriteHeader(code)
			default:
				fmt.Fprintf(w, namespaceList, "", `{"metadata": {"name": "b"}}`)
			}
		})
		testkit.Same(t, namesOf(t, cluster.Snapshot(t.Context())), "a b")
	}
}

func TestOIDCRefreshesItsTokenAndSavesIt(t *testing.T) {
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 4102444800}`)) + ".x"
	const user = `{auth-provider: {name: oidc, config: {idp-issuer-url: "URL", idp-certificate-authority-data: AUTHORITY,
		client-id: c, refresh-token: first}}}`
	cluster, file := connectTo(t, strings.ReplaceAll(user, "\t", " "), func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/.well-known/openid-configuration":
			fmt.Fprintf(w, `{"token_endpoint": "https://%s/token"}`, r.Host)
		case r.URL.Path == "/token":
			fmt.Fprintf(w, `{"access_token": "a", "id_token": %q, "refresh_token": "second"}`, token)
		case r.Header.Get("Authorization") == "Bearer "+token:
			fmt.Fprintf(w, namespaceList, "", `{"metadata": {"name": "shop"}}`)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	testkit.Same(t, namesOf(t, cluster.Snapshot(t.Context())), "shop")
	if saved, err := os.ReadFile(file); err != nil || !strings.Contains(string(saved), "refresh-token: second") {
		t.Fatalf("the kubeconfig is\n%s%v", saved, err)
	}
}
