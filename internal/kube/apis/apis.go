// Package apis knows which API versions and kinds each release of Kubernetes
// serves by default. Kubernetes' libraries cannot say: they forget removed
// kinds, and do not mark the betas that are off.
package apis

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Release is a minor version of Kubernetes: 34 for 1.34.
type Release int

// The releases that the table covers.
const (
	Oldest Release = 16
	Newest Release = 37
)

// ParseRelease reads a version such as 1.30 or v1.34.3+k3s1. One outside the table is taken for its nearest end.
func ParseRelease(kubeVersion string) (Release, error) {
	parsed, err := version.ParseGeneric(kubeVersion)
	if err != nil || parsed.Major() != 1 {
		return 0, fmt.Errorf("%q is not a version of Kubernetes, such as 1.34.3", kubeVersion)
	}
	return max(Oldest, Release(min(parsed.Minor(), uint(Newest)))), nil
}

func (r Release) String() string { return fmt.Sprintf("1.%d", int(r)) }

func (r Release) serves(row row) bool { return row.first <= r && r < row.removed }

// Served lists the APIs that are on by default, sorted, and spelled as in
// Helm's .Capabilities.APIVersions: both apps/v1 and apps/v1/Deployment.
func (r Release) Served() []string {
	var served []string
	for _, row := range table {
		if r.serves(row) {
			served = append(served, row.apiVersion)
			for kind := range strings.FieldsSeq(row.kinds) {
				served = append(served, row.apiVersion+"/"+strings.Trim(kind, "[]"))
			}
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}

// UsedBy returns the add-ons' APIs of which items have resources.
func UsedBy(items []*yaml.RNode) (used []string) {
	for _, item := range items {
		if apiVersion := manifest.APIVersion(item); !isOwn(apiVersion) {
			used = append(used, apiVersion, apiVersion+"/"+manifest.Kind(item))
		}
	}
	return used
}

// OfCRDs lists, as Served does, the APIs that the CRDs among items add.
func OfCRDs(items []*yaml.RNode) []string {
	var served []string
	for _, item := range manifest.CRDsAmong(items) {
		spec := tree.Get(item.YNode(), "spec")
		add := func(name string, subresources *yaml.Node) {
			apiVersion := tree.Text(spec, "group") + "/" + name
			served = append(served, apiVersion, apiVersion+"/"+tree.Text(spec, "names", "kind"))
			if !tree.IsNull(tree.Get(subresources, "scale")) {
				served = append(served, apiVersion+"/Scale")
			}
		}
		versions := tree.Items(spec, "versions")
		if only := tree.Text(spec, "version"); len(versions) == 0 && only != "" { // as v1beta1 allows
			add(only, tree.Get(spec, "subresources"))
		}
		for _, v := range versions {
			if tree.IsTrue(v, "served") {
				add(tree.Text(v, "name"), tree.Get(v, "subresources"))
			}
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}
