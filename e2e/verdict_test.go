//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var editSeed = flag.Uint64("edit-seed", 1, "the seed of the edits that the API server judges")

// agreement counts how often Strata gave the server's verdict.
type agreement struct {
	refused, caught, accepted, flagged int
	kinds                              []string
}

func (a *agreement) add(item *yaml.RNode, refused, flagged bool) {
	if !slices.Contains(a.kinds, manifest.Kind(item)) {
		a.kinds = append(a.kinds, manifest.Kind(item))
	}
	total, hits := &a.accepted, &a.flagged
	if refused {
		total, hits = &a.refused, &a.caught
	}
	*total++
	if flagged {
		*hits++
	}
}

// require takes its bounds in percent.
func (a *agreement) require(t *testing.T, what string, leastKinds int, leastCaught, mostFlagged float64) {
	caught, flagged := 100*float64(a.caught)/float64(a.refused), 100*float64(a.flagged)/float64(a.accepted)
	t.Logf("%d %s of %d kinds: caught %d of %d refused (%.2f%%), flagged %d of %d accepted (%.2f%%)",
		a.refused+a.accepted, what, len(a.kinds), a.caught, a.refused, caught, a.flagged, a.accepted, flagged)
	if a.refused+a.accepted < 1000 || len(a.kinds) < leastKinds || !(caught >= leastCaught && flagged <= mostFlagged) {
		t.Errorf("want 1000 %s of %d kinds, at least %v%% caught and at most %v%% flagged",
			what, leastKinds, leastCaught, mostFlagged)
	}
}

// logDisagreement also fails the test if Strata gave no verdict.
func logDisagreement(t *testing.T, item *yaml.RNode, edit string, refusal error, verdict validate.Verdict) {
	switch {
	case !verdict.Checked:
		t.Errorf("unchecked: %s, %s: %v", manifest.Kind(item), edit, verdict.Problems)
	case refusal != nil && len(verdict.Problems) == 0:
		t.Logf("missed: %s, %s: %.400s", manifest.Kind(item), edit, refusal)
	case refusal == nil && len(verdict.Problems) > 0:
		first := verdict.Problems[0]
		t.Logf("false alarm: %s, %s: %s: %.300s", manifest.Kind(item), edit, first.Field, first.Text)
	}
}

// TestVerdictOnCreateIsTheServers edits each resource, one field at a time. These disagreements are known:
//   - A dry run takes any nodePort, while a real request with one past 65535 is refused, as Strata says.
//   - This server has no admission that gives a Pod the default service account, as clusters have.
//   - Kubernetes 1.34 does not hold a custom resource's integer to its format, such as int32. Strata's version does.
func TestVerdictOnCreateIsTheServers(t *testing.T) {
	const editsOfEach = 100
	cluster := serverFixture(t, "cluster.yaml")
	server, strata := startJudgingServer(t, cluster), validate.New().With(cluster)
	random := rand.New(rand.NewPCG(*editSeed, 0))
	sorts := []string{"dropped", "misspelt", "mistyped", "repeated", "out of range"}
	var all agreement
	for _, valid := range serverFixture(t, "resources.yaml") {
		server.require(server.refusal(server.create(valid, "default")))
		if verdict := strata.Create(valid); !verdict.Checked || len(verdict.Problems) > 0 {
			t.Errorf("%s does not pass: %v", manifest.Kind(valid), verdict)
		}
		seen := map[string]bool{}
		for range editsOfEach {
			item, edit := withSmallEdit(random, valid, sorts, "apiVersion", "kind")
			if text := tree.JSON(item.YNode()); !seen[text] {
				seen[text] = true
				refusal, verdict := server.refusal(server.create(item, "default")), strata.Create(item)
				all.add(item, refusal != nil, len(verdict.Problems) > 0)
				logDisagreement(t, item, edit, refusal, verdict)
			}
		}
	}
	all.require(t, "edits", 25, 99, 0.3)
}

// TestVerdictOnUpdateIsTheServers makes each resource live several times: as it is, and
// with a field dropped or changed, so that the updates also add fields and change them back.
//
// These disagreements are known, beside those on create:
//   - When an update leaves a map empty, as in preStop: {}, server-side apply removes it. Strata judges the empty map.
//   - Server-side apply cuts a number to 32 bits in silence. Strata refuses it, as the server does on create.
//   - A headless Service with no selector becomes dual-stack, so this single-stack server refuses to give it one.
func TestVerdictOnUpdateIsTheServers(t *testing.T) {
	const livesOfEach, editsOfEach = 8, 10
	cluster := serverFixture(t, "cluster.yaml")
	server, strata := startJudgingServer(t, cluster), validate.New().With(cluster)
	random := rand.New(rand.NewPCG(*editSeed, 0))
	sorts := []string{
		"changed", "changed", "changed", "changed", "dropped", "dropped", "repeated", "out of range", "mistyped",
	}
	identity := []tree.Path{"apiVersion", "kind", "metadata", "metadata.name"}
	var all, creatable agreement
	for i, resource := range serverFixture(t, "resources.yaml") {
		for life := range livesOfEach {
			namespace := fmt.Sprintf("live-%d-%d", i, life)
			valid, old, made := resource, resource, "as it is"
			if life > 0 {
				valid = resource.Copy()
				server.require(valid.SetName(fmt.Sprintf("%s-%d", manifest.Name(resource), life)))
				old, made = withSmallEdit(random, valid, []string{"dropped", "changed"}, identity...)
			}
			if err := server.makeLive(old, namespace); life == 0 {
				server.require(err)
			} else if err != nil {
				continue
			}
			seen := map[string]bool{tree.JSON(old.YNode()): true}
			for n := range editsOfEach {
				item, edit := valid, "as it is"
				if n > 0 {
					item, edit = withSmallEdit(random, valid, sorts, identity...)
				}
				if text := tree.JSON(item.YNode()); !seen[text] {
					seen[text] = true
					refusal, verdict := server.refusal(server.apply(item, namespace)), strata.Update(old, item)
					all.add(item, refusal != nil, len(verdict.Problems) > 0)
					logDisagreement(t, item, fmt.Sprintf("from %s to %s", made, edit), refusal, verdict)
					if server.refusal(server.create(item, "default")) == nil {
						creatable.add(item, refusal != nil, slices.ContainsFunc(verdict.Problems, isRefusedUpdate))
					}
				}
			}
			server.require(server.client.RESTClient().Delete().
				AbsPath(server.collection(old, namespace), manifest.Name(old)).Do(t.Context()).Error())
		}
	}
	all.require(t, "updates", 20, 97, 0.5)
	creatable.require(t, "updates to a resource that could be created", 20, 97, 0.5)
}

func isRefusedUpdate(problem finding.Finding) bool { return problem.Code == finding.RefusedUpdate }

// makeLive applies item in a new namespace, and does to it what a controller would.
func (s *judgingServer) makeLive(item *yaml.RNode, namespace string) error {
	holder := testkit.Items(s.t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}")[0]
	s.require(s.apply(holder, "").Do(s.t.Context()).Error())
	if err := s.apply(item, namespace).Do(s.t.Context()).Error(); err != nil {
		return err
	}
	switch manifest.Kind(item) {
	case "PersistentVolumeClaim":
		bound := testkit.Items(s.t, fmt.Sprintf(
			"{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s}, status: {phase: Bound, capacity: %s}}",
			manifest.Name(item), tree.JSON(tree.Get(item.YNode(), "spec", "resources", "requests"))))[0]
		s.require(s.apply(bound, namespace, "status").Do(s.t.Context()).Error())
	case "CustomResourceDefinition":
		s.awaitCRD(item)
	}
	return nil
}

func TestServedAPIsAreTheServers(t *testing.T) {
	cluster := serverFixture(t, "cluster.yaml")
	server := startJudgingServer(t, cluster)
	version, err := server.client.ServerVersion()
	server.require(err)
	release, err := apis.ParseRelease(version.GitVersion)
	server.require(err)
	_, lists, err := server.client.ServerGroupsAndResources()
	server.require(err)
	var discovered []string
	for _, list := range lists {
		discovered = append(discovered, list.GroupVersion)
		for _, resource := range list.APIResources {
			discovered = append(discovered, list.GroupVersion+"/"+resource.Kind)
		}
	}
	lines := func(list []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(list))), "\n")
	}
	t.Logf("Kubernetes %s", version.GitVersion)
	testkit.Same(t, lines(append(release.Served(), apis.OfCRDs(cluster)...)), lines(discovered))
}
