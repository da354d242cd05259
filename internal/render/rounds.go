package render

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// A chain of bundles, each of which waits for the one before, needs a round for each. These rounds are
// allowed beyond that.
const spareRounds = 10

// round has the build of each bundle that has one, by its ID.
type round map[string]*build.Output

// settle builds the bundles in rounds, until none changes. In each round all of them see their siblings as the
// round before left them, so their order cannot matter. Charts, which cost most and ask most, wait until the
// other bundles have settled.
func (c *clusterRun) settle() {
	c.settled = c.plan
	last, withCharts := round{}, false
	var history []round
	for {
		next := c.buildRound(last, withCharts)
		history = append(history, last)
		repeated := slices.IndexFunc(history, func(earlier round) bool { return maps.Equal(earlier, next) })
		switch isStable := repeated == len(history)-1; {
		case isStable && !withCharts:
			withCharts, history = true, nil
			continue
		case isStable && len(c.inferred) == 0:
			if c.inferred = c.apisInUse(last); len(c.inferred) > 0 {
				history = nil
				continue
			}
		case isStable:
		case repeated >= 0:
			c.refuseUnsettled(next, history[repeated:])
		case len(history) > len(c.settled.Bundles)+spareRounds:
			c.refuseUnsettled(next, history[len(history)-1:])
		default:
			if last = next; c.plan.Revise != nil {
				c.settled = c.plan.Revise(c.builtOf(last))
			}
			continue
		}
		for _, b := range c.settled.Bundles {
			c.result.Bundles = append(c.result.Bundles, bundleOf(b, next[b.ID]))
		}
		return
	}
}

func (c *clusterRun) buildRound(last round, withCharts bool) round {
	around, bundles := c.surroundings(last), c.settled.Bundles
	outputs := make([]*build.Output, len(bundles))
	parallel.Each(len(bundles), func(i int) {
		b := bundles[i]
		if b.Inputs == nil || !withCharts && b.Inputs.HasChart() {
			return
		}
		own := around(b)
		if outputs[i] = last[b.ID]; outputs[i] == nil || !c.repo.builder.Holds(outputs[i], b.Inputs, own) {
			outputs[i] = c.repo.builder.Build(b.Inputs, own)
		}
	})
	next := round{}
	for i, output := range outputs {
		if output != nil {
			next[bundles[i].ID] = output
		}
	}
	return next
}

// builtOf returns the builds of a round as a source sees them.
func (c *clusterRun) builtOf(outputs round) (built []source.Built) {
	for _, b := range c.settled.Bundles {
		output := outputs[b.ID]
		if finished, isKnown := c.finished[output]; isKnown {
			built = append(built, finished)
		} else if output != nil {
			built = append(built, source.Built{Bundle: b, Items: output.Items, Record: output.Record, Failed: output.Err != nil})
		}
	}
	if rest, isKnown := c.finished[nil]; isKnown {
		built = append(built, rest)
	}
	return built
}

// surroundings returns what each bundle may ask of the cluster, after a round.
func (c *clusterRun) surroundings(last round) func(*source.Bundle) build.Surroundings {
	cluster, providers := c.repo.options.CapabilitiesOf(c.clusters[0]), map[string]int{}
	served := slices.Concat(cluster.APIs, c.inferred, apis.OfCRDs(c.repo.options.Inventory.Objects))
	var crds []*yaml.RNode
	for _, b := range c.settled.Bundles {
		if output := last[b.ID]; output != nil {
			served, crds = append(served, output.APIs...), append(crds, output.Definitions...)
		}
	}
	for _, api := range served {
		providers[api]++
	}
	all, definitions, lookup := slices.Sorted(maps.Keys(providers)), build.DefinitionsOf(crds), c.lookupIn(last)
	return func(b *source.Bundle) build.Surroundings {
		seen := all
		if own := last[b.ID]; own != nil && len(own.APIs) > 0 { // what its own templates make is not there when they run
			seen = slices.DeleteFunc(slices.Clone(all), func(api string) bool {
				_, isOwn := slices.BinarySearch(own.APIs, api)
				return isOwn && providers[api] == 1
			})
		}
		draw := chart.Draw{Second: c.redraw[b.ID]}
		if c.repo.options.OwnRandomness {
			draw.Cluster = "/" + c.clusters[0].String()
		}
		return build.Surroundings{
			Cluster:     chart.Cluster{KubeVersion: cluster.KubeVersion, APIs: seen, Lookup: lookup(b), Draw: draw},
			Definitions: definitions,
		}
	}
}

// refuseUnsettled fails the bundles whose builds in final are not those of the earlier rounds.
func (c *clusterRun) refuseUnsettled(final round, earlier []round) {
	var unsettled []*source.Bundle
	var names []string
	for _, b := range c.settled.Bundles {
		if slices.ContainsFunc(earlier, func(r round) bool { return r[b.ID] != final[b.ID] }) {
			unsettled, names = append(unsettled, b), append(names, b.ID)
		}
	}
	for _, b := range unsettled {
		final[b.ID] = &build.Output{Record: &filters.Record{}, Err: b.Source.Messagef(finding.ID{}, "",
			"the charts of %s never settle: each render changes the CRDs or the values that the next one sees; "+
				"let one bundle bring each CRD whatever the cluster has", strings.Join(names, ", "))}
	}
}
