package nodes

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestAHostIsOfferedTheNodeThatDiffersInItsDomain(t *testing.T) {
	set := NewSet(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a.example"}},
		&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "b"}})
	for host, want := range map[string]string{
		"a": "; there is one named a.example", "b.example": "; there is one named b", "a.other": "", "c": "",
	} {
		testkit.Same(t, set.hintFor(host), want)
	}
}

func TestAnObjectionNamesTheLabelThatEachTermNeeds(t *testing.T) {
	const linux = "{matchExpressions: [{key: os, operator: In, values: [linux]}]}"
	for terms, want := range map[string]string{
		linux + ", " + linux: "the node affinity needs the label os",
		linux + ", {matchExpressions: [{key: gpu, operator: Exists}]}": "the node affinity does not match",
	} {
		placement, err := PlacementOf(testkit.Node(t, "spec: {template: {spec: {affinity: {nodeAffinity: "+
			"{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["+terms+"]}}}}}}"))
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, placement.Objection(&corev1.Node{}), want)
	}
}
