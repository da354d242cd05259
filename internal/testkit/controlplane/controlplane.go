// Package controlplane starts a Kubernetes control plane on 127.0.0.1 for a test,
// from the etcd and kube-* programs on PATH.
//
// It has no kubelet: a bound pod stays Pending, and a deleted one stays until
// it is deleted with no grace period.
package controlplane

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/strata-krm/strata/internal/testkit"
)

// User names the second user, who may do only what a test grants through RBAC,
// and that user's context in the kubeconfig.
const User = "limited"

const (
	admin        = "admin"
	loopback     = "127.0.0.1"
	startTimeout = 3 * time.Minute // generous, for machines that are busy with other work
)

// ControlPlane is a running control plane.
type ControlPlane struct {
	// Kubeconfig is the path of a file whose current context is the administrator's.
	Kubeconfig string
	// Config connects as the administrator, with no client-side rate limit to speak of.
	Config *rest.Config

	dir       string
	suffix    string
	apiFlags  []string
	apiServer *process
}

// Start starts etcd, the API server, the scheduler, the DaemonSet and garbage
// collection controllers, and any others that are named. They stop when the test ends.
func Start(t testing.TB, controllers ...string) *ControlPlane {
	t.Helper()
	c := StartAPIServer(t)
	c.StartControllers(t, append([]string{"daemonset", "garbagecollector"}, controllers...)...)
	c.startClient(t, "kube-scheduler")
	return c
}

// StartControllers starts the controller manager with the controllers that are named.
func (c *ControlPlane) StartControllers(t testing.TB, names ...string) {
	t.Helper()
	c.startClient(t, "kube-controller-manager", "--controllers="+strings.Join(names, ","))
}

func (c *ControlPlane) startClient(t testing.TB, name string, flags ...string) {
	t.Helper()
	p := start(t, c.dir, name+c.suffix, append(flags, "--kubeconfig", c.Kubeconfig, "--secure-port=0",
		"--leader-elect=false", "--kube-api-qps=1000", "--kube-api-burst=2000")...)
	t.Cleanup(func() { p.finish(t) })
}

// StartAPIServer starts etcd and the API server alone, for tests that need no pods.
func StartAPIServer(t testing.TB) *ControlPlane {
	t.Helper()
	// These two wait for a controller and a kubelet that are not there.
	return startAPIServer(t, "", "ServiceAccount,TaintNodesByCondition")
}

// StartVersion is StartAPIServer for the programs whose names end in suffix, as kube-apiserver-1.31 does.
// As in a cluster, a pod needs its ServiceAccount there.
func StartVersion(t testing.TB, suffix string) *ControlPlane {
	t.Helper()
	return startAPIServer(t, suffix, "TaintNodesByCondition")
}

func startAPIServer(t testing.TB, suffix, disabledAdmission string) *ControlPlane {
	t.Helper()
	c := &ControlPlane{dir: t.TempDir(), suffix: suffix}
	ports := freePorts(t, 3)
	server := "https://" + net.JoinHostPort(loopback, ports[0])
	client, peer := "http://"+net.JoinHostPort(loopback, ports[1]), "http://"+net.JoinHostPort(loopback, ports[2])
	c.writeCredentials(t, server)

	etcd := start(t, c.dir, "etcd", "--data-dir", c.path("etcd"), "--unsafe-no-fsync",
		"--listen-client-urls", client, "--advertise-client-urls", client,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	t.Cleanup(func() { etcd.finish(t) })

	c.apiFlags = []string{
		"--etcd-servers", client, "--bind-address", loopback, "--advertise-address", loopback, "--secure-port",
		ports[0],
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--allow-privileged",
		"--tls-cert-file", c.path("tls.crt"), "--tls-private-key-file", c.path("tls.key"),
		"--token-auth-file", c.path("tokens.csv"), "--authorization-mode=RBAC", "--service-account-issuer", server,
		"--service-account-key-file", c.path("accounts.key"),
		"--service-account-signing-key-file", c.path("accounts.key"),
		"--disable-admission-plugins", disabledAdmission,
	}
	c.apiServer = start(t, c.dir, "kube-apiserver"+c.suffix, c.apiFlags...)
	t.Cleanup(func() { c.apiServer.finish(t) })
	c.awaitReady(t)
	return c
}

// RestartAPIServer kills the API server, calls whileDown if it is not nil, and
// returns when a new one is ready at the same address with the same data.
func (c *ControlPlane) RestartAPIServer(t testing.TB, whileDown func()) {
	t.Helper()
	c.apiServer.kill()
	if whileDown != nil {
		whileDown()
	}
	c.apiServer = start(t, c.dir, "kube-apiserver"+c.suffix, c.apiFlags...)
	c.awaitReady(t)
}

func (c *ControlPlane) path(name string) string { return filepath.Join(c.dir, name) }

func (c *ControlPlane) writeCredentials(t testing.TB, server string) {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	must(t, err)
	accountsKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	must(t, err)
	adminToken, userToken := rand.Text(), rand.Text()
	testkit.WriteFiles(t, c.dir, map[string]string{
		"tls.crt": string(certificate), "tls.key": string(key), "accounts.key": string(accountsKey),
		"tokens.csv": fmt.Sprintf("%s,%s,1,system:masters\n%s,%s,2\n", adminToken, admin, userToken, User),
	})
	must(t, os.Chmod(c.dir, 0o700))

	c.Kubeconfig = c.path("kubeconfig")
	must(t, clientcmd.WriteToFile(api.Config{
		Clusters:  map[string]*api.Cluster{"test": {Server: server, CertificateAuthorityData: certificate}},
		AuthInfos: map[string]*api.AuthInfo{admin: {Token: adminToken}, User: {Token: userToken}},
		Contexts: map[string]*api.Context{admin: {Cluster: "test", AuthInfo: admin},
			User: {Cluster: "test", AuthInfo: User}},
		CurrentContext: admin,
	}, c.Kubeconfig))
	c.Config = &rest.Config{
		Host: server, BearerToken: adminToken, TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		QPS: 1000, Burst: 2000,
	}
}

// awaitReady waits for the default namespace too, which the API server makes after it reports ready.
func (c *ControlPlane) awaitReady(t testing.TB) {
	t.Helper()
	client, err := kubernetes.NewForConfig(c.Config)
	must(t, err)
	deadline := time.After(startTimeout)
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		for {
			err := client.RESTClient().Get().AbsPath(path).Timeout(10 * time.Second).Do(t.Context()).Error()
			if err == nil {
				break
			}
			select {
			case <-c.apiServer.exited:
				t.Fatal("the API server exited")
			case <-deadline:
				t.Fatalf("the API server is not ready: %v", err)
			case <-time.After(100 * time.Millisecond):
			}
		}
	}
}

// freePorts holds all its listeners open until it returns, so that the ports differ.
func freePorts(t testing.TB, count int) []string {
	t.Helper()
	var ports []string
	for range count {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
		must(t, err)
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
