package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// lossOf says what data goes when a resource is deleted, or returns "".
func (c comparison) lossOf(e entry) string {
	spec := tree.Get(e.item.YNode(), "spec")
	kind := strings.TrimSuffix(e.id.Kind+"."+e.id.Group, ".")
	switch {
	case slices.ContainsFunc(c.DataKinds, func(k string) bool { return strings.EqualFold(k, kind) }):
		return "is deleted with its data"
	case isKind(e.item, "", "PersistentVolumeClaim"):
		return "is deleted with its data, unless its volume's reclaim policy is Retain"
	case isKind(e.item, "", "PersistentVolume"):
		return "is deleted, and the cluster loses its data"
	case isKind(e.item, "", "Namespace"):
		return "is deleted with all the resources and data in it"
	case manifest.IsCRD(e.item):
		return "is deleted with every " + tree.Text(spec, "names", "kind") + " and its data"
	case deletesClaims(e.item, "whenDeleted"):
		return "is deleted with its claims and their data"
	case operatorDeletesData(kind, e.item.YNode()):
		return "is deleted, and its operator deletes its data"
	default:
		return ""
	}
}

// deletesClaims reports whether a resource is a StatefulSet whose claims go at an event of its retention policy.
func deletesClaims(item *yaml.RNode, event string) bool {
	spec := tree.Get(item.YNode(), "spec")
	return isKind(item, "apps", "StatefulSet") && len(tree.Items(spec, "volumeClaimTemplates")) > 0 &&
		tree.Text(spec, "persistentVolumeClaimRetentionPolicy", event) == "Delete"
}

// lossByScaling says what data goes with the replicas that an update takes from a StatefulSet, or returns "".
// The new policy counts, since it arrives with the new number.
func lossByScaling(old, current *yaml.RNode) string {
	if !deletesClaims(current, "whenScaled") {
		return ""
	}
	ordinalsOf := func(item *yaml.RNode) (start, end int) {
		spec := tree.Get(item.YNode(), "spec")
		start, _ = strconv.Atoi(tree.Text(spec, "ordinals", "start")) // the rules report what is no number
		replicas, _ := strconv.Atoi(cmp.Or(tree.Text(spec, "replicas"), "1"))
		return start, start + replicas
	}
	oldStart, oldEnd := ordinalsOf(old)
	start, end := ordinalsOf(current)
	lost := oldEnd - oldStart - max(min(oldEnd, end)-max(oldStart, start), 0)
	if lost <= 0 {
		return ""
	}
	return fmt.Sprintf("loses %s, whose claims and data are deleted under whenScaled: Delete",
		view.Count(lost, "replica"))
}
