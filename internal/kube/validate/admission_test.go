package validate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// admitted spells what admission makes of the valid ones among a cluster's items.
func admitted(server validate.Server, items []*yaml.RNode) string {
	var text strings.Builder
	var valid []*yaml.RNode
	for _, item := range items {
		if problems := server.Create(item).Problems; len(problems) > 0 {
			fmt.Fprintf(&text, "  invalid: %s: %s\n", manifest.IDOf(item), problems[0].Field)
		} else {
			valid = append(valid, item)
		}
	}
	admission := server.Admission(validate.Surroundings{Objects: items})
	valid = slices.DeleteFunc(valid, func(item *yaml.RNode) bool { return !admission.Concerns(item) })
	for i, findings := range admission.Admit(valid) {
		for _, found := range findings {
			found.Resource = manifest.IDOf(valid[i])
			fmt.Fprintf(&text, "  %s: %v\n", found.Severity, found)
		}
	}
	return text.String()
}

// TestAdmission takes each list of a file for a cluster. All share one validator, and so its caches.
func TestAdmission(t *testing.T) {
	validator := validate.New()
	for _, name := range []string{"pods", "policies"} {
		var got strings.Builder
		for behaviour, c := range tree.Pairs(read(t, "testdata/"+name+".yaml")[0].YNode()) {
			var items []*yaml.RNode
			for _, n := range tree.Items(c) {
				items = append(items, yaml.NewRNode(n))
			}
			before := tree.JSON(c)
			first := admitted(validator.With(items), items)
			testkit.Same(t, admitted(validator.With(items), items), first)
			testkit.Same(t, tree.JSON(c), before)
			got.WriteString(behaviour.Value + "\n" + first)
		}
		if strings.Contains(got.String(), "hunter2") || strings.Contains(got.String(), "aHVudGVyMg") {
			t.Errorf("a Secret's value is shown:\n%s", &got)
		}
		testkit.Golden(t, "testdata/"+name+".txt", got.String())
	}
}

func TestPodSecurityIsThatOfTheRelease(t *testing.T) {
	items := testkit.Items(t, `
{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
apiVersion: v1
kind: Pod
metadata: {name: p, namespace: a}
spec: {containers: [{name: c, image: c, livenessProbe: {tcpSocket: {host: example.com, port: 80}}}]}
`)
	server := validate.New().With(items)
	for release, refuses := range map[apis.Release]bool{33: false, 34: true} {
		if got := admitted(server.At(release), items); strings.Contains(got, "probe") != refuses {
			t.Errorf("a probe's host in %s: %q", release, got)
		}
	}
}

func TestACostlyPolicyIsRunOnce(t *testing.T) {
	text := `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: slow}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  validations: [{expression: "object.data.all(a, object.data.all(b, !object.data[a].matches(object.data[b] + 'y')))"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: slow}
spec: {policyName: slow, validationActions: [Deny]}
`
	for i := range 3 {
		long := strings.Repeat("x", 3000)
		text += fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}, "+
			"data: {a: %[2]s, b: %[2]s, c: %[2]s}}\n", i, long)
	}
	items := testkit.Items(t, text)
	testkit.Golden(t, "testdata/costly-policy.txt", admitted(validate.New().With(items), items))
}
