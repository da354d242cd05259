package render

import (
	"slices"

	"github.com/strata-krm/strata/internal/kube/apis"
)

// apisInUse returns the add-ons' APIs that a cluster's plain resources use, and that no bundle brings. Something outside
// the repository must bring them. Charts' own resources prove nothing, since they follow what the chart is told.
func (c *clusterRun) apisInUse(last round) (used []string) {
	if !c.settled.InfersAPIs || c.repo.options.CapabilitiesOf(c.clusters[0]).APIs != nil {
		return nil
	}
	brought := map[string]bool{}
	for _, output := range last {
		for _, api := range output.APIs {
			brought[api] = true
		}
		if output.Helm == nil {
			used = append(used, apis.UsedBy(output.Items)...)
		}
	}
	slices.Sort(used)
	return slices.DeleteFunc(slices.Compact(used), func(api string) bool { return brought[api] })
}
