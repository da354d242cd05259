package bundle

import (
	"errors"
	"path"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/scope"
)

// failBundlesOf fails the bundles that err is about, or all if it is about none.
// It reports whether any is left to render.
func (c *clusterRun) failBundlesOf(err error) bool {
	byBundle := map[string]error{} // by directory
	for _, fault := range filters.Messages(err) {
		if at, known := c.indexAt(fault.Source); known {
			byBundle[c.bundles[at].dir] = errors.Join(byBundle[c.bundles[at].dir], fault)
		}
	}
	c.faults = append(c.faults, err)
	failedOne := false
	for i, b := range c.bundles {
		if byBundle[b.dir] != nil && c.isLive(i) {
			c.fail(i, byBundle[b.dir])
			failedOne = true
		}
	}
	left := false
	for i := range c.bundles {
		if !failedOne && c.isLive(i) {
			c.result.Bundles[i].Err = err
		}
		left = left || c.isLive(i)
	}
	return left
}

// refuseRepeatedConfigs fails a directory with configs that the cluster
// gets twice. A config reaches a directory, so each would act on both bundles.
func (c *clusterRun) refuseRepeatedConfigs() {
	for i, b := range c.bundles {
		last := c.byDir[b.dir]
		if last == i || c.recipes[i] == nil {
			continue
		}
		if slices.ContainsFunc(slices.Concat(c.builds[i].items, c.builds[last].items), host.IsConfig) {
			err := c.repo.folder.Messagef(b.dir, "the cluster gets this directory twice, as %s and as %s, and its "+
				"configs would act on both; move them to a directory above", b.describe(), c.bundles[last].describe())
			c.fail(i, err)
			c.fail(last, err)
		}
	}
}

func (c *clusterRun) isLive(i int) bool { return c.recipes[i] != nil && c.result.Bundles[i].Err == nil }

// fail marks a bundle, and with it those that its configs reach, which would be wrong without them.
func (c *clusterRun) fail(i int, err error) {
	if err == nil {
		return
	}
	c.faults, c.result.Bundles[i].Err = append(c.faults, err), err
	folder := c.repo.folder
	for _, f := range c.bundles[i].ordered {
		for _, item := range f.baseConfigs() {
			reach := scope.Of(f.Path)
			if host.HasGlobalScope(item) {
				reach = reach.Global()
			}
			for other, b := range c.bundles {
				if c.isLive(other) && c.builds[other].err == nil && reach.Contains(path.Join(b.dir, "-")) {
					c.result.Bundles[other].Err = folder.Messagef(b.dir,
						"is not rendered, because %s reaches it and its bundle has failed", folder.Source(f.Path))
				}
			}
		}
	}
}
