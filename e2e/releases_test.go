//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/testkit/controlplane"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// atEachRelease runs test against the API server of each version that is installed for these tests.
func atEachRelease(t *testing.T, test func(*testing.T, *controlplane.ControlPlane, apis.Release)) {
	for _, r := range []struct {
		release apis.Release
		suffix  string
	}{{31, "-1.31"}, {34, ""}} {
		t.Run(r.release.String(), func(t *testing.T) {
			plane := controlplane.StartVersion(t, r.suffix)
			version, err := judgingServerOf(t, plane, nil).client.ServerVersion()
			if err != nil || !strings.HasPrefix(version.GitVersion, "v"+r.release.String()+".") {
				t.Fatalf("kube-apiserver%s is %v, not %s: %v", r.suffix, version, r.release, err)
			}
			test(t, plane, r.release)
		})
	}
}

func TestEachReleaseHasItsOwnVerdict(t *testing.T) {
	atEachRelease(t, func(t *testing.T, plane *controlplane.ControlPlane, release apis.Release) {
		cluster := serverFixture(t, "cluster.yaml")
		server, strata := judgingServerOf(t, plane, cluster), validate.New().With(cluster).At(release)
		for _, name := range []string{"default", "debug"} { // those that the pods here run as
			account := itemOf(t, object{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": object{"name": name}})
			server.require(server.create(account, "default").Do(t.Context()).Error())
		}
		compareFields(t, server, release)
		compareSensitive(t, server, strata, release)
		compareEdits(t, server, strata, release)
	})
}

// compareFields holds the table of added fields to the server's OpenAPI document.
func compareFields(t *testing.T, server *judgingServer, release apis.Release) {
	text, err := server.client.RESTClient().Get().AbsPath("/openapi/v2").DoRaw(t.Context())
	server.require(err)
	var served struct {
		Definitions map[string]struct{ Properties map[string]struct{} }
	}
	server.require(json.Unmarshal(text, &served))
	seen, compared := map[reflect.Type]bool{}, 0
	var visit func(holder, inner reflect.Type)
	visit = func(holder, inner reflect.Type) {
		group, version := path.Split(holder.PkgPath())
		name := path.Base(group) + "/" + version + "." + holder.Name()
		definition, known := served.Definitions["io.k8s.api."+strings.Replace(name, "/", ".", 1)]
		for field := range inner.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			value := field.Type
			for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, value.Kind()) {
				value = value.Elem()
			}
			_, has := definition.Properties[key]
			switch {
			case !known || key == "status" || key == "ephemeralContainers": // no manifest sets these
			case key == "":
				visit(holder, value)
			case has != (apis.FieldCame(name, key) <= release):
				t.Errorf("%s %s: the server has it: %v", name, key, has)
			case has:
				if compared++; value.Kind() == reflect.Struct && !seen[value] {
					seen[value] = true
					visit(value, value)
				}
			}
		}
	}
	for _, api := range release.Served() {
		apiVersion, kind := path.Split(api)
		gvk := schema.FromAPIVersionAndKind(path.Clean(apiVersion), kind)
		if goType := scheme.Scheme.AllKnownTypes()[gvk]; goType != nil && !strings.HasSuffix(kind, "Review") &&
			kind != "TokenRequest" {
			visit(goType, goType)
		}
	}
	if t.Logf("%d fields are as the table says", compared); compared < 1000 {
		t.Error("too few fields were compared")
	}
}

// compareSensitive sends resources whose fate depends on the version. Each is refused, kept, or kept less a field.
func compareSensitive(t *testing.T, server *judgingServer, strata validate.Server, release apis.Release) {
	// Kubernetes no longer has the code by which 1.31 refuses these.
	lostCode := []string{`"seconds":0`, `"_a.b"`, `"restartPolicy":"Never"}]`}
	fixture := serverFixture(t, "../admission/sensitive.yaml")[0].YNode()
	resources := tree.Items(fixture, "others")
	for _, patch := range tree.Items(fixture, "pods") {
		pod := testkit.Node(t,
			"{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}")
		for key, value := range tree.Pairs(patch) {
			tree.Set(tree.Get(pod, "spec"), key.Value, value)
		}
		resources = append(resources, pod)
	}
	agreed := 0
	for _, resource := range resources {
		item, want, got := yaml.NewRNode(resource), "keeps", "keeps"
		if stored, err := server.create(item, "default").Param("dryRun", "All").DoRaw(t.Context()); err != nil {
			want = "refuses"
		} else if lacksSome(testkit.Node(t, string(stored)), resource) {
			want = "drops"
		}
		if verdict := strata.Create(item); len(verdict.Problems) > 0 {
			got = "refuses"
		} else if len(verdict.Warnings) > 0 {
			got = "drops"
		}
		text, report := tree.JSON(tree.Get(resource, "spec")), t.Errorf
		if release < 34 && slices.ContainsFunc(lostCode, func(s string) bool { return strings.Contains(text, s) }) {
			report = t.Logf
		}
		if got == want {
			agreed++
		} else {
			report("the server %s, and Strata %s: %s", want, got, text)
		}
	}
	t.Logf("%d of %d resources that depend on the version get the server's verdict", agreed, len(resources))
}

// lacksSome reports whether a field of sent is not in stored.
func lacksSome(stored, sent *yaml.Node) bool {
	for key, value := range tree.Pairs(sent) {
		if lacksSome(tree.Get(stored, key.Value), value) {
			return true
		}
	}
	for i, element := range tree.Items(sent) {
		if kept := tree.Items(stored); i >= len(kept) || lacksSome(kept[i], element) {
			return true
		}
	}
	return stored == nil
}

// compareEdits sends seeded edits as new resources and, if the server takes one, by server-side apply too.
// These disagreements are known, beside those of TestVerdictOnCreateIsTheServers:
//   - Validation has become stricter since 1.31, with no gate: of a StatefulSet's pod and claims, an autoscaler's
//     target and a volume's node affinity. That server takes these resources, and they then do not work.
//   - The server creates a custom resource with a list for a date-time, as Strata says, but cannot apply it.
func compareEdits(t *testing.T, server *judgingServer, strata validate.Server, release apis.Release) {
	const editsOfEach = 60
	random := rand.New(rand.NewPCG(*editSeed, uint64(release)))
	sorts := []string{"dropped", "misspelt", "mistyped", "repeated", "repeated", "out of range"}
	var created, applied agreement
	for _, valid := range serverFixture(t, "resources.yaml") {
		if release.Unserved(manifest.APIVersion(valid), manifest.Kind(valid)) != "" {
			continue
		}
		seen := map[string]bool{}
		for range editsOfEach {
			item, edit := withSmallEdit(random, valid, sorts, "apiVersion", "kind")
			text := tree.JSON(item.YNode())
			if seen[text] {
				continue
			}
			seen[text] = true
			refusal, verdict := server.refusal(server.create(item, "default")), strata.Create(item)
			if strings.Contains(fmt.Sprint(refusal), "error looking up service account") { // a missing-target
				continue
			}
			created.add(item, refusal != nil, len(verdict.Problems) > 0)
			logDisagreement(t, item, edit, refusal, verdict)
			if refusal == nil && len(verdict.Problems) == 0 && manifest.Name(item) != "" {
				refusal, verdict.Problems = server.refusal(server.apply(item, "default")), verdict.Unapplied
				applied.add(item, refusal != nil, len(verdict.Problems) > 0)
				logDisagreement(t, item, fmt.Sprint(edit, ", by server-side apply"), refusal, verdict)
			}
		}
	}
	mostFlagged := 0.3
	if release < 34 {
		mostFlagged = 3
	}
	created.require(t, "edits", 25, 99, mostFlagged)
	t.Logf("server-side apply refuses %d that could be created, and %d are found; %d of the other %d are flagged",
		applied.refused, applied.caught, applied.flagged, applied.accepted)
	if applied.refused == 0 || applied.caught < applied.refused-1 || applied.flagged > 0 {
		t.Error("want the verdict of server-side apply on all but one")
	}
}
