package rules

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// unfollowedReleases returns the namespace of each Helm release that a resource has a controller install, and that
// is no bundle.
func (in *Inspection) unfollowedReleases() (namespaces []string) {
	isBundle := map[string]bool{}
	for _, b := range in.Result.Bundles {
		isBundle[b.Name] = true
	}
	for _, r := range in.Deployed {
		switch spec := r.Get("spec"); {
		case r.Is("helm.cattle.io", "HelmChart"), r.Is("helm.toolkit.fluxcd.io", "HelmRelease") && !isBundle[r.ID.String()]:
			namespaces = append(namespaces, cmp.Or(tree.Text(spec, "targetNamespace"), r.Namespace))
		case r.Is("helm.k0sproject.io", "Chart"):
			namespaces = append(namespaces, tree.Text(spec, "namespace"))
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}
