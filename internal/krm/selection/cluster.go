package selection

import (
	"maps"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The keys of withCluster that are no directories.
const (
	givenCluster  = "/given"
	globalCluster = "/global"
)

func (s *Selector) noteCluster(c *Config, given bool) {
	if c.spec.Cluster == nil {
		return
	}
	key := c.dir()
	if given && c.isEverywhere() {
		key = givenCluster
	}
	s.withCluster[key] = append(s.withCluster[key], c)
	if c.spec.GlobalScope {
		s.withCluster[globalCluster] = append(s.withCluster[globalCluster], c)
	}
}

// nearestCluster returns the config whose cluster holds for b, or nil: a given
// one, or else the first on the way up from b, or else one with globalScope.
func (s *Selector) nearestCluster(b *Bundle) *Config {
	for _, key := range slices.Concat([]string{givenCluster}, slices.Collect(dirsAbove(b.Dir+"/-")),
		[]string{globalCluster}) {
		configs := s.withCluster[key]
		if len(configs) == 0 {
			continue
		}
		for _, c := range configs[1:] {
			if !c.hasSameCluster(configs[0]) {
				b.clusterWarnings = append(b.clusterWarnings,
					c.sourceOf(tree.Get(c.node, "cluster")).Messagef(filters.ID{}, "spec.cluster",
						"is passed over for the one in %s, which is as near; keep one",
						configs[0].Origin.Source).WithCode(finding.CompetingClusters))
			}
		}
		return configs[0]
	}
	return nil
}

// Cluster returns the cluster that the configs describe, which has no name if they describe several.
// It reports whether they describe any.
func (s *Selector) Cluster() (model.Cluster, bool) {
	configs := s.withCluster[givenCluster]
	if len(configs) == 0 {
		configs = slices.Concat(slices.Collect(maps.Values(s.withCluster))...)
	}
	if len(configs) == 0 ||
		slices.ContainsFunc(configs, func(c *Config) bool { return !c.hasSameCluster(configs[0]) }) {
		return model.Cluster{}, len(configs) > 0
	}
	return configs[0].cluster(), true
}
