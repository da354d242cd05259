package bundle

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// surroundings is what a build gets from its cluster, and from its siblings: the cluster's other bundles.
type surroundings struct {
	cluster    chart.Cluster
	valuesFrom []valuesText
	// definitions are the siblings' CRDs, which tell the kinds that have no namespace.
	definitions []*yaml.RNode
}

// settleCharts builds the bundles that have templates, in rounds, until none changes. In each round all of them see
// their siblings as the round before left them, so the order of the bundles cannot matter.
func (c *clusterRun) settleCharts() {
	cluster := c.repo.capabilitiesOf(c.clusters[0])
	cluster.APIs = slices.Concat(cluster.APIs, apis.OfCRDs(c.repo.options.Inventory.Objects))
	var rounds [][]*built
	for {
		c.survey(cluster)
		before := slices.Clone(c.builds)
		rounds = append(rounds, before)
		parallel.Each(len(c.recipes), func(i int) {
			if c.hasTemplates(i) {
				c.builds[i] = c.recipes[i].builtIn(c.around[i], "")
			}
		})
		repeated := slices.IndexFunc(rounds, func(round []*built) bool { return slices.Equal(round, c.builds) })
		switch {
		case repeated == len(rounds)-1:
			return
		case repeated >= 0:
			c.refuseUnsettled(rounds[repeated:])
			return
		case len(rounds) > len(c.recipes)+spareRounds:
			c.refuseUnsettled(rounds[len(rounds)-2:])
			return
		}
	}
}

// A chain of charts, each of which waits for the one before, needs a round for each. These rounds are
// allowed beyond that.
const spareRounds = 10

func (c *clusterRun) hasTemplates(i int) bool {
	return c.recipes[i] != nil && c.recipes[i].values != nil
}

// survey works out each chart's surroundings from the builds as they are.
func (c *clusterRun) survey(cluster chart.Cluster) {
	providers := map[string]int{}
	for _, api := range cluster.APIs {
		providers[api]++
	}
	objects, needsObjects := valuesObjects{}, c.readsValuesFrom()
	for i, b := range c.builds {
		for _, api := range b.apis {
			providers[api]++
		}
		for at := 0; needsObjects && at < len(b.items); at++ {
			objects.add(i, releaseNamespace(c.recipes[i].Key), b.items[at], b.record)
		}
	}
	all := slices.Sorted(maps.Keys(providers))
	for i, b := range c.builds {
		if !c.hasTemplates(i) {
			continue
		}
		seen := all
		if len(b.apis) > 0 { // what its own templates make is not there yet when they run
			seen = slices.DeleteFunc(slices.Clone(all), func(api string) bool {
				_, own := slices.BinarySearch(b.apis, api)
				return own && providers[api] == 1
			})
		}
		c.around[i] = surroundings{
			cluster:    chart.Cluster{KubeVersion: cluster.KubeVersion, APIs: seen},
			valuesFrom: c.recipes[i].valuesFrom(i, c.finished, objects),
		}
	}
}

func (c *clusterRun) readsValuesFrom() bool {
	return slices.ContainsFunc(c.recipes, func(r *recipe) bool {
		return r != nil && r.values != nil && len(r.choice.Resolution.Helm.ValuesFrom) > 0
	})
}

// rescope builds again the bundles that have given a namespace to a kind which, by a sibling's CRD, has none.
func (c *clusterRun) rescope() {
	var definitions []*yaml.RNode
	for _, b := range c.builds {
		definitions = append(definitions, b.definitions...)
	}
	parallel.Each(len(c.recipes), func(i int) {
		r := c.recipes[i]
		if r == nil || len(definitions) == 0 || r.Namespace+r.DefaultNamespace == "" && len(r.choice.Parts) == 0 {
			return
		}
		if rescoped := c.builds[i].rescopedBy(definitions); rescoped != "" {
			c.around[i].definitions = definitions
			c.builds[i] = r.builtIn(c.around[i], rescoped)
		}
	})
}

// refuseUnsettled fails the bundles that change among rounds.
func (c *clusterRun) refuseUnsettled(rounds [][]*built) {
	var unsettled []int
	var names []string
	for i, first := range rounds[0] {
		if slices.ContainsFunc(rounds, func(round []*built) bool { return round[i] != first }) {
			unsettled, names = append(unsettled, i), append(names, c.result.Bundles[i].Dir)
		}
	}
	for _, i := range unsettled {
		c.builds[i] = &built{err: c.recipes[i].bundle.selected.Source.Messagef(filters.ID{}, "",
			"the charts of %s never settle: each render changes the CRDs or the values that the next one sees; "+
				"let one bundle bring each CRD whatever the cluster has", strings.Join(names, ", "))}
	}
}

// warnOfMissingAPIs names, for each chart, the APIs that the real cluster may have though the chart did not get them.
func (c *clusterRun) warnOfMissingAPIs() {
	var failed []int
	for i, b := range c.result.Bundles {
		if b.Err != nil {
			failed = append(failed, i)
		}
	}
	parallel.Each(len(c.builds), func(i int) { // since each may take a trial render
		b := c.builds[i]
		if b.helm == nil {
			return
		}
		advice := "say what the cluster has with --api-versions, or its annotation strata.krm/api-versions"
		// One whose templates have run has at least told its crds/.
		isUnknown := func(other int) bool { return other != i && c.builds[other].helm == nil }
		if at := slices.IndexFunc(failed, isUnknown); at >= 0 {
			advice = "a bundle that has failed, such as " + c.result.Bundles[failed[at]].Dir + ", may bring them"
		} else if c.repo.capabilitiesOf(c.clusters[0]).APIs != nil {
			return
		}
		if missing := b.helm.missingAddOns(); len(missing) > 0 {
			warning := b.helm.source.Messagef(filters.ID{}, "",
				"the chart asks for APIs that it did not get: %s; %s", strings.Join(missing, ", "), advice)
			c.result.Bundles[i].warnings = append(c.result.Bundles[i].warnings, warning.WithCode(finding.MissingAPI))
		}
	})
}

// outdatedValues finds the bundles whose helm.valuesFrom would read something else from the cluster's finished
// items, since a stage after the overlays has made, changed or renamed the object.
func (c *clusterRun) outdatedValues(items []*yaml.RNode) (finished valuesObjects, outdated []int) {
	if !c.readsValuesFrom() {
		return nil, nil
	}
	finished = valuesObjects{}
	for _, item := range items {
		if i, known := c.builtIn[item]; known {
			finished.add(i, releaseNamespace(c.recipes[i].Key), item, c.result.Record)
		} else {
			finished.add(-1, "", item, c.result.Record)
		}
	}
	for i, r := range c.recipes {
		if c.hasTemplates(i) && !sameValues(r.valuesFrom(i, finished), c.around[i].valuesFrom) {
			outdated = append(outdated, i)
		}
	}
	return finished, outdated
}

func (c *clusterRun) refuseOutdated(outdated []int) error {
	var faults []error
	for _, i := range outdated {
		if r := c.recipes[i]; c.isLive(i) {
			faults = append(faults, r.bundle.messagef(r.choice.Resolution.Helm.ValuesFrom[0].Place, "helm.valuesFrom",
				"reads an object that is not in the result as it was read: it is renamed, or its bundle has failed"))
		}
	}
	return errors.Join(faults...)
}
