package render

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// warnOfMissingAPIs names, for each chart, the APIs that the real cluster may have though the chart did not get them.
func (c *clusterRun) warnOfMissingAPIs() {
	advice := "say what the cluster has with --api-versions, or its annotation strata.krm/api-versions"
	// A bundle whose templates have run has at least told its crds/.
	isUnknown := func(b Bundle) bool { return b.Err != nil && b.Helm == nil }
	if at := slices.IndexFunc(c.result.Bundles, isUnknown); at >= 0 {
		advice = "a bundle that has failed, such as " + c.result.Bundles[at].ID + ", may bring them"
	} else if c.repo.options.CapabilitiesOf(c.clusters[0]).APIs != nil {
		return
	}
	parallel.Each(len(c.result.Bundles), func(i int) { // since each may take a trial render
		b := &c.result.Bundles[i]
		for _, run := range b.Helm.All() {
			if missing := run.MissingAddOns(); len(missing) > 0 {
				b.warnings = append(b.warnings, run.Source.Messagef(finding.ID{}, "",
					"the chart asks for APIs that it did not get: %s; %s", strings.Join(missing, ", "), advice,
				).WithCode(finding.MissingAPI))
			}
		}
	})
}
