//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
)

// liveTemplate copies from the namespace SRC into the namespaces that start with SRC-.
const liveTemplate = `
apiVersion: automation.kubensync.com/v1alpha1
kind: ManagedResource
metadata: {name: copy}
spec:
  namespaceSelector: {regex: ^SRC-}
  template:
    data:
    - {name: login, type: Secret, ref: {name: login, namespace: SRC}, watch: true}
    - {name: again, type: KubernetesResource, ref: {apiVersion: v1, kind: Secret, name: login, namespace: SRC}, watch: true}
    - {name: settings, type: ConfigMap, ref: {name: settings, namespace: SRC}}
    - {name: thing, type: KubernetesResource, ref: {group: SRC.example.com, apiVersion: v1, kind: Thing, name: one}, watch: true}
    literal: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: copy, namespace: {{ .Namespace.Name }}}
      data:
        password: {{ .Data.login.password | quote }}
        colour: {{ .Data.settings.colour }}
        tier: {{ .Namespace.Labels.tier | default "none" }}
        size: {{ dig "spec" "size" .Data.thing | default "none" }}
`

const liveSources = `
{apiVersion: v1, kind: Namespace, metadata: {name: SRC}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: SRC-a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: SRC}, stringData: {password: "first #1"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: SRC}, data: {colour: red}}
`

const liveDefinition = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.SRC.example.com}
spec:
  group: SRC.example.com
  scope: Cluster
  names: {kind: Thing, plural: things}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

// liveRights lets the second user use verbs on Namespaces, and on the template's sources by name only.
const liveRights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules:
- {apiGroups: [""], resources: [namespaces], verbs: [list, VERB]}
- {apiGroups: [""], resources: [secrets], resourceNames: [login], verbs: [get, VERB]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: User, name: ` + controlplane.User + `}]
`

// liveSite is one test's namespaces in a shared cluster, and its directory.
type liveSite struct {
	t         *testing.T
	plane     *controlplane.ControlPlane
	name, dir string
}

func newLiveSite(t *testing.T, plane *controlplane.ControlPlane, name string) *liveSite {
	s := &liveSite{t: t, plane: plane, name: name, dir: t.TempDir()}
	s.write("src/copy.yaml", liveTemplate)
	s.apply(liveSources)
	return s
}

func (s *liveSite) write(name, text string) {
	testkit.WriteFiles(s.t, s.dir, map[string]string{name: strings.ReplaceAll(text, "SRC", s.name)})
}

func (s *liveSite) kubectl(stdin string, args ...string) string {
	s.t.Helper()
	args = append([]string{"--kubeconfig", s.plane.Kubeconfig, "--cache-dir", filepath.Join(s.dir, "cache"), "-n", s.name}, args...)
	return run(s.t, s.dir, strings.ReplaceAll(stdin, "SRC", s.name), "kubectl", args...)
}

// apply starts with a document marker, since kubectl takes a leading brace for JSON.
func (s *liveSite) apply(text string) { s.kubectl("---\n"+text, "apply", "--server-side", "-f", "-") }

func (s *liveSite) setPassword(password string) {
	s.apply(`{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: SRC}, stringData: {password: ` + password + `}}`)
}

func (s *liveSite) args(more ...string) []string {
	return append([]string{"render", "src", "--live", "--kubeconfig", s.plane.Kubeconfig}, more...)
}

// openWatches asks the API server how many watches of single Secrets it is serving.
func (s *liveSite) openWatches() string {
	metrics := s.kubectl("", "get", "--raw", "/metrics")
	count := regexp.MustCompile(`apiserver_longrunning_requests\{.*resource="secrets",scope="resource".*verb="WATCH".*\} (\d+)`).FindStringSubmatch(metrics)
	if count == nil {
		return "0"
	}
	return count[1]
}

func TestLive(t *testing.T) {
	plane := controlplane.StartAPIServer(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *liveSite)
	}{
		{"once", liveOnce}, {"rights", liveWithFewRights}, {"changes", liveChanges}, {"restart", liveRestart}, {"pages", livePages},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newLiveSite(t, plane, test.name)) })
	}
}

func liveOnce(t *testing.T, s *liveSite) {
	s.write("src/input.yaml", `
{apiVersion: v1, kind: Namespace, metadata: {name: SRC-b, labels: {tier: gold}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: SRC}, data: {colour: blue}}`)
	got := testkit.Items(t, run(t, s.dir, "", "strata", s.args()...))
	var copies []string
	for _, item := range got[2:] {
		copies = append(copies, fmt.Sprint(item.GetNamespace(), " ", item.GetDataMap()))
	}
	testkit.Same(t, strings.Join(copies, "\n"), `once-a map[colour:blue password:first #1 size:none tier:none]
once-b map[colour:blue password:first #1 size:none tier:gold]`)
	testkit.Same(t, s.kubectl("", "get", "configmaps", "-n", "once-a", "-o", "name"), "")

	_, _, err := try(t, s.dir, "", "strata", s.args("--context", controlplane.User)...)
	testkit.Refused(t, err, "exit status 1", "ManagedResource/copy", "reading Namespaces from the cluster", "forbidden")

	s.write("src/copy.yaml", strings.Replace(liveTemplate, "group: SRC.example.com, apiVersion: v1, kind: Thing", "group: apps, apiVersion: v9, kind: Deployment", 1))
	s.kubectl("", "delete", "secret", "login")
	_, _, err = try(t, s.dir, "", "strata", s.args()...)
	testkit.Refused(t, err, "Secret/once/login is in neither the input nor the cluster", "serves Deployment as v1, not as v9")
}

func liveWithFewRights(t *testing.T, s *liveSite) {
	s.apply(strings.ReplaceAll(liveRights, "VERB", "get"))
	w := startWatch(t, s.dir, s.args("--context", controlplane.User)...)
	w.awaitLog("no permission to watch Secret/rights/login")
	w.awaitLog("no permission to watch Namespaces")
	w.awaitOutput("first #1")
	s.write("src/copy.yaml", liveTemplate+"        edited: here\n")
	w.awaitOutput("edited: here")

	s.apply(strings.ReplaceAll(liveRights, "VERB", "watch"))
	w.awaitLog("watching Secret/rights/login again")
	s.setPassword("second")
	w.awaitOutput("second")
	w.stop(os.Interrupt)
	if count := strings.Count(w.log(), "no permission"); count != 2 {
		t.Errorf("got %d warnings, want one for each watch:\n%s", count, w.log())
	}
}

func liveChanges(t *testing.T, s *liveSite) {
	w := startWatch(t, s.dir, s.args()...)
	w.awaitOutput("namespace: changes-a")
	w.await("one watch for two entries", func() bool { return s.openWatches() == "1" })

	s.setPassword("second")
	w.awaitOutput("second")
	s.kubectl("", "create", "namespace", "changes-b")
	w.awaitOutput("namespace: changes-b")
	s.kubectl("", "label", "namespace", "changes-b", "tier=gold")
	w.awaitOutput("tier: gold")
	s.kubectl("", "delete", "namespace", "changes-b", "--wait=false")
	s.kubectl(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "changes-b"}}`, "replace", "--raw", "/api/v1/namespaces/changes-b/finalize", "-f", "-")
	w.await("the namespace to go", func() bool { return w.output() != "" && !strings.Contains(w.output(), "changes-b") })

	s.apply(liveDefinition)
	s.kubectl("", "wait", "--for=condition=Established", "crd/things.changes.example.com")
	s.apply(`{apiVersion: SRC.example.com/v1, kind: Thing, metadata: {name: one}, spec: {size: 3}}`)
	w.awaitOutput(`size: "3"`)

	good := w.output()
	s.kubectl("", "delete", "secret", "login")
	w.awaitLog("the last good output stays")
	testkit.Same(t, w.output(), good)
	s.setPassword("third")
	w.awaitOutput("third")

	s.write("src/copy.yaml", strings.ReplaceAll(liveTemplate, ", watch: true", ""))
	w.await("the watch to end", func() bool { return s.openWatches() == "0" })
	w.stop(syscall.SIGTERM)
	if log := w.log(); strings.Contains(log, "second") || strings.Contains(log, "third") {
		t.Errorf("the log holds a password:\n%s", log)
	}
}

func liveRestart(t *testing.T, s *liveSite) {
	w := startWatch(t, s.dir, s.args()...)
	w.awaitOutput("first #1")
	good := w.output()
	s.plane.RestartAPIServer(t, func() {
		w.awaitLog("cannot watch Secret/restart/login")
		s.write("src/copy.yaml", liveTemplate+"        edited: meanwhile\n")
		w.awaitLog("the last good output stays")
		testkit.Same(t, w.output(), good)
	})
	w.awaitOutput("edited: meanwhile")
	w.awaitLog("watching Secret/restart/login again")
	s.setPassword("second")
	w.awaitOutput("second")
	w.stop(syscall.SIGTERM)
}

func livePages(t *testing.T, s *liveSite) {
	var namespaces strings.Builder
	for i := range 520 {
		fmt.Fprintf(&namespaces, "---\n{apiVersion: v1, kind: Namespace, metadata: {name: SRC-%d}}\n", i)
	}
	s.kubectl(namespaces.String(), "create", "--validate=false", "-f", "-")
	if got := len(testkit.Items(t, run(t, s.dir, "", "strata", s.args()...))); got != 521 {
		t.Errorf("got %d results, want 521", got)
	}
}
