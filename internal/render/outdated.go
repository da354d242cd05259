package render

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/source"
)

// findOutdated asks the source what it makes of the finished resources, since a stage after the builds may have made,
// changed or renamed an object that a bundle reads. Rest are those of no bundle. It returns what each build has
// become, and a test for the bundles that would get other inputs, which is nil if the plan stands.
func (c *clusterRun) findOutdated(rest []*yaml.RNode) (map[*build.Output]source.Built, func(*Bundle) bool) {
	failedLate := func(b Bundle) bool { return b.Err != nil && b.output != nil && b.output.Err == nil }
	if c.plan.Revise == nil || len(c.result.Later) == 0 && !slices.ContainsFunc(c.result.Bundles, failedLate) {
		return nil, nil
	}
	record := c.result.Record
	finished := map[*build.Output]source.Built{nil: {Bundle: plainRoot().planned, Items: rest, Record: record}}
	var built []source.Built
	for b := range c.bundles {
		if b.output == nil {
			continue
		}
		built = append(built, source.Built{Bundle: b.planned, Items: b.Items, Record: record, Failed: b.Err != nil})
		if b.Err == nil {
			finished[b.output] = built[len(built)-1]
		}
	}

	revised, keys := c.plan.Revise(append(built, finished[nil])).Bundles, map[string]build.Key{}
	for _, b := range revised {
		if b.Inputs != nil {
			keys[b.ID] = b.Inputs.Key()
		}
	}
	isOutdated := func(b *Bundle) bool { return b.planned.Inputs != nil && keys[b.ID] != b.planned.Inputs.Key() }
	for b := range c.bundles {
		if isOutdated(b) || len(revised) > len(c.result.Bundles) {
			return finished, isOutdated
		}
	}
	return nil, nil
}

// refuseOutdated fails the bundles that a second render has not brought up to date. It reports whether there are any.
func (c *clusterRun) refuseOutdated(isOutdated func(*Bundle) bool) (found bool) {
	for b := range c.bundles {
		if b.isLive() && isOutdated(b) {
			c.fail(b, readsOutdated(b))
			found = true
		}
	}
	return found
}

// outdatedFault explains why a bundle fails in a second render, if it did not in the first.
func (c *clusterRun) outdatedFault(failed *Bundle) error {
	for _, earlier := range c.finished {
		if earlier.ID == failed.ID && earlier.Inputs != nil {
			return readsOutdated(failed)
		}
	}
	return nil
}

func readsOutdated(b *Bundle) error {
	return b.Source.Messagef(finding.ID{}, "",
		"reads an object that is not in the result as it was read: it is renamed, or its bundle has failed")
}
