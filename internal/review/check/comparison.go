package check

import (
	"slices"
	"sync"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// Comparison finds what a change brings by the rules that need all clusters. It is safe for concurrent use.
type Comparison struct {
	checker *Checker

	mutex        sync.Mutex
	old, current rules.Ledger
	// unknown has the IDs of the bundles that the old side could not render.
	unknown map[string]bool
}

// NewComparison returns a Comparison that has seen no cluster.
func (c *Checker) NewComparison() *Comparison {
	return &Comparison{checker: c, unknown: map[string]bool{}}
}

// Add looks at what some clusters get before and after the change.
func (c *Comparison) Add(old, current *rules.Inspection, clusters []model.Cluster) {
	settling := slices.DeleteFunc(slices.Clone(c.checker.Rules), func(rule rules.Rule) bool { return rule.Settle == nil })
	before, now := old.Run(settling, old.Deployed), current.Run(settling, current.Deployed)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.old.Add(old, before.Claims, clusters)
	c.current.Add(current, now.Claims, clusters)
	for _, b := range old.Result.Bundles {
		c.unknown[b.ID] = c.unknown[b.ID] || b.Err != nil
	}
}

// NewFindings returns, by the name of each cluster, what it has after the change and had not before.
func (c *Comparison) NewFindings() map[string][]finding.Finding {
	byCluster := func(ledger rules.Ledger) map[string][]finding.Finding {
		findings := map[string][]finding.Finding{}
		for _, claim := range ledger.Settle(c.checker.Rules) {
			for _, cluster := range claim.Clusters {
				if !claim.Accepted && !c.unknown[claim.Finding.Bundle] {
					findings[cluster.String()] = append(findings[cluster.String()], claim.Finding)
				}
			}
		}
		for _, list := range findings {
			slices.SortFunc(list, finding.Compare)
		}
		return findings
	}
	// What only a failed bundle has kept the old side from finding is not new.
	before, now := byCluster(c.old.AsWhole()), byCluster(c.current)
	for cluster := range now {
		now[cluster] = Brought(before[cluster], now[cluster])
	}
	return now
}
