package controlplane

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// RepoServer is Argo CD's repo server, from the programs argocd and redis-server on PATH.
type RepoServer struct {
	// Address takes gRPC without TLS.
	Address string

	dir string
}

// StartRepoServer starts it on 127.0.0.1. It runs the git, helm and kustomize on PATH, and stops when the test ends.
func StartRepoServer(t testing.TB) *RepoServer {
	t.Helper()
	dir, err := os.MkdirTemp("", "argocd") //nolint:usetesting // the test's own directory is too long for a socket
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	must(t, os.Mkdir(filepath.Join(dir, "plugins"), 0o700))
	ports := freePorts(t, 3)
	s := &RepoServer{Address: net.JoinHostPort(loopback, ports[1]), dir: dir}

	redis := start(t, dir, "redis-server", "--bind", loopback, "--port", ports[0], "--save", "")
	t.Cleanup(func() { redis.finish(t) })
	redis.await(t, "tcp", net.JoinHostPort(loopback, ports[0]))
	s.start(t, "argocd-repo-server", "--disable-tls", "--redis", net.JoinHostPort(loopback, ports[0]),
		"--address", loopback, "--port", ports[1], "--metrics-address", loopback, "--metrics-port", ports[2],
	).await(t, "tcp", s.Address)
	return s
}

// StartPlugin starts the sidecar of the config management plugin whose plugin.yaml is in dir.
func (s *RepoServer) StartPlugin(t testing.TB, dir, name string) {
	t.Helper()
	s.start(t, "argocd-cmp-server", "--config-dir-path", dir).
		await(t, "unix", filepath.Join(s.dir, "plugins", name+".sock"))
}

// StartApplicationSets starts the ApplicationSet controller for a namespace of c, which must have Argo CD's
// CRDs and settings.
func (s *RepoServer) StartApplicationSets(t testing.TB, c *ControlPlane, namespace string) {
	t.Helper()
	anyPort := net.JoinHostPort(loopback, "0")
	must(t, os.Symlink(c.Kubeconfig, filepath.Join(s.dir, "kubeconfig")))
	s.start(t, "argocd-applicationset-controller", "--namespace", namespace,
		"--argocd-repo-server", s.Address, "--repo-server-plaintext", "--loglevel", "warn",
		"--concurrent-reconciliations", "1", // its slugify keeps the options of a call in global variables
		"--metrics-addr", anyPort, "--probe-addr", anyPort, "--webhook-addr", anyPort)
}

// start runs one of the components that the program argocd holds.
func (s *RepoServer) start(t testing.TB, component string, args ...string) *process {
	t.Helper()
	p := startWith(t, s.dir, "argocd", component, []string{
		"ARGOCD_BINARY_NAME=" + component, "PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "TMPDIR=" + s.dir,
		"ARGOCD_GPG_ENABLED=false", "ARGOCD_ASK_PASS_SOCK=" + filepath.Join(s.dir, "askpass.sock"),
		"ARGOCD_PLUGINSOCKFILEPATH=" + filepath.Join(s.dir, "plugins"),
		"KUBECONFIG=" + filepath.Join(s.dir, "kubeconfig"), "ARGOCD_K8S_CLIENT_QPS=1000",
		"ARGOCD_K8S_CLIENT_BURST=2000",
	}, args...)
	t.Cleanup(func() { p.finish(t) })
	return p
}

// await returns when the process listens.
func (p *process) await(t testing.TB, network, address string) {
	t.Helper()
	deadline := time.After(startTimeout)
	for {
		connection, err := net.Dial(network, address)
		if err == nil {
			must(t, connection.Close())
			return
		}
		select {
		case <-p.exited:
			t.Fatalf("%s exited", p.command.Path)
		case <-deadline:
			t.Fatalf("%s does not listen: %v", p.command.Path, err)
		case <-time.After(100 * time.Millisecond):
		}
	}
}
