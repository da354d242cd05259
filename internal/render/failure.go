package render

import (
	"errors"
	"path"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
)

func (b *Bundle) isLive() bool { return b.output != nil && b.Err == nil }

// IsNotFollowed reports whether the bundle has no resources only because Strata cannot know them.
func (b *Bundle) IsNotFollowed() bool {
	return b.Err != nil && !slices.ContainsFunc(finding.Split(b.Err), isFault)
}

func isFault(found finding.Finding) bool { return found.Code != finding.NotFollowed }

// buildFaults returns those of a bundle that has no resources to give.
func (b *Bundle) buildFaults() (err error) {
	if b.planned.ConfigFaults != nil {
		err = b.planned.ConfigFaults()
	}
	if b.output != nil && !b.Deployed { // its settings cannot be read, which comes first
		return finding.Join(b.output.Err, err)
	} else if b.output != nil {
		return finding.Join(err, b.output.Err)
	}
	return finding.Join(err)
}

// failBundlesOf fails the bundles that err is about, or all if it is about none.
// It reports whether any is left to render.
func (c *clusterRun) failBundlesOf(err error) (left bool) {
	own := map[*Bundle]error{}
	for _, fault := range finding.Split(err) {
		for _, b := range c.bundlesAbout(fault) {
			own[b] = errors.Join(own[b], fault)
		}
	}
	c.faults = append(c.faults, err)
	failedOne := false
	for b := range c.bundles {
		if own[b] != nil && b.isLive() {
			c.fail(b, own[b])
			failedOne = true
		}
	}
	for b := range c.bundles {
		if !failedOne && b.isLive() {
			b.Err = err
		}
		left = left || b.isLive()
	}
	return left
}

// bundlesAbout returns the bundles whose directory holds the place of a fault, or else those with a resource from there.
func (c *clusterRun) bundlesAbout(fault finding.Finding) (about []*Bundle) {
	if holder := c.bundleAt(fault.Source); holder != nil {
		for b := range c.bundles {
			if b.planned.Dir == holder.planned.Dir {
				about = append(about, b)
			}
		}
		return about
	}
	for item, b := range c.builtIn {
		if c.result.Record.Origin(item).Source.File == fault.Source.File && manifest.IDOf(item) == fault.Resource {
			about = append(about, b)
		}
	}
	return about
}

// refuseRepeatedConfigs fails a directory with configs that the cluster
// gets twice. A config reaches a directory, so each would act on both bundles.
func (c *clusterRun) refuseRepeatedConfigs() {
	for b := range c.bundles {
		last := c.byDir[b.planned.Dir]
		if last == nil || last == b || b.output == nil || last.output == nil {
			continue
		}
		if slices.ContainsFunc(slices.Concat(b.output.Items, last.output.Items), host.IsConfig) {
			err := c.repo.folder.Messagef(b.planned.Dir, "the cluster gets this directory twice, as %s and as %s, and "+
				"its configs would act on both; move them to a directory above", b.ID, last.ID)
			c.fail(b, err)
			c.fail(last, err)
		}
	}
}

// needsMending is false for a part that the user knows to be out of reach, such as a private repository or a plugin.
// Only the code itself accepts that, and never for output that is going to be applied.
func (c *clusterRun) needsMending(fault finding.Finding) bool {
	return c.repo.options.ForApplying || !slices.ContainsFunc(c.repo.options.Accept, func(a filters.Acceptance) bool {
		return (a.Code == finding.NotFetched || a.Code == finding.ForeignPlugin) && a.Matches(fault)
	})
}

// fail marks a bundle, and with it those that its configs reach, which would be wrong without them.
func (c *clusterRun) fail(failed *Bundle, err error) {
	if err == nil {
		return
	}
	if faults := finding.Split(err); !slices.ContainsFunc(faults, c.needsMending) {
		failed.warnings = append(failed.warnings, faults...)
		err = source.NotFollowed(failed.Source, finding.ID{}, faults[0].Code+" is accepted for the bundle "+failed.ID)
	}
	failed.Err = err
	if faults := finding.Split(err); !slices.ContainsFunc(faults, isFault) {
		failed.warnings = append(failed.warnings, faults...)
		return
	}
	c.faults = append(c.faults, err)
	for _, config := range failed.planned.Configs {
		for b := range c.bundles {
			if b.isLive() && b.output.Err == nil && config.Scope.Contains(path.Join(b.planned.Dir, "-")) {
				b.Err = b.Home.Messagef(finding.ID{}, "",
					"is not rendered, because %s reaches it and its bundle has failed", config.Source)
			}
		}
	}
}
