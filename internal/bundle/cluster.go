package bundle

import (
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// clusterRun is the state of one cluster's render. Its slices have an entry for each bundle of the group.
type clusterRun struct {
	group
	repo   *Repository
	builds []*built
	around []surroundings
	result Result
	faults []error
	// byDir has the index of a bundle for each directory, and builtIn that of the bundle that each item was built in.
	byDir   map[string]int
	builtIn map[*yaml.RNode]int
	// finished is set in a second render, to the objects that the first has ended with. See outdatedValues.
	finished valuesObjects
}

func (r *Repository) newClusterRun(g group) *clusterRun {
	c := &clusterRun{group: g, repo: r, byDir: map[string]int{}}
	c.builds, c.around = slices.Repeat([]*built{{}}, len(g.bundles)), make([]surroundings, len(g.bundles))
	c.result.Bundles = g.describe()
	r.warnOfConflicts(c.result.Bundles)
	for i, b := range g.bundles {
		if _, known := c.byDir[b.dir]; !known || g.recipes[i] != nil {
			c.byDir[b.dir] = i
		}
	}
	return c
}

// indexOf returns that of the innermost bundle that holds a file of the repository.
func (c *clusterRun) indexOf(name string) (int, bool) {
	at, known := c.byDir[innermost(c.byDir, name)]
	return at, known
}

// indexAt is indexOf for the place of a message.
func (c *clusterRun) indexAt(source filters.Source) (int, bool) {
	if name, inside := c.repo.folder.PathOf(source); inside && source.File != "" {
		return c.indexOf(name)
	}
	return 0, false
}

// render builds each bundle, and then runs Strata's later stages over all of them. After a
// fault it runs those again without the bundles that had it, so that the others still render.
func (c *clusterRun) render() *Result {
	c.buildBundles()
	var items []*yaml.RNode
	for again := true; again; {
		record := &filters.Record{Policy: c.repo.options.Policy}
		record.Accept(c.repo.options.Accept...)
		var err error
		items, err = runStages(c.gather(record), record, c.repo.options.pipeline(record).AfterOverlays)
		if finished, outdated := c.outdatedValues(items); err == nil && len(outdated) > 0 {
			if c.finished == nil {
				second := c.repo.newClusterRun(c.group)
				second.finished = finished
				return second.render()
			}
			if err = c.refuseOutdated(outdated); err != nil {
				items = nil
			}
		}
		again = err != nil && c.failBundlesOf(err)
	}
	c.narrow()
	c.sortIntoBundles(items)
	c.result.Err = foldUnfetched(finding.Join(append(c.faults, c.result.Record.Verdict())...), c.unfetched)
	return &c.result
}

// buildBundles builds each bundle through the overlay stage.
func (c *clusterRun) buildBundles() {
	parallel.Each(len(c.recipes), func(i int) {
		if c.recipes[i] != nil && !c.hasTemplates(i) {
			c.builds[i] = c.recipes[i].builtIn(surroundings{}, "")
		}
	})
	c.settleCharts()
	c.rescope()
	for i, b := range c.bundles {
		c.result.Bundles[i].describeChart(c.builds[i].helm)
		if c.recipes[i] == nil || c.builds[i].err != nil {
			c.fail(i, finding.Join(b.settingsErr, b.configFaults(), c.builds[i].err))
		}
	}
	c.refuseRepeatedConfigs()
	c.warnOfMissingAPIs()
}

// gather makes record the result's, and returns copies of the items of the bundles that have not failed.
func (c *clusterRun) gather(record *filters.Record) []*yaml.RNode {
	c.result.Record, c.builtIn = record, map[*yaml.RNode]int{}
	c.repo.selector.Settle(record)
	for _, warning := range c.repo.warnings {
		record.Warn(warning)
	}
	var items []*yaml.RNode
	inCRDsDir := map[*yaml.RNode]bool{}
	for i, b := range c.builds {
		described := &c.result.Bundles[i]
		for _, warning := range described.warnings {
			record.Warn(warning)
		}
		if b.record == nil {
			continue
		}
		if described.Err != nil {
			b = &built{record: &filters.Record{Warnings: b.record.Warnings}}
		}
		start := len(record.Changes)
		for at, item := range record.Adopt(b.record, b.items) {
			items, c.builtIn[item] = append(items, item), i
			if b.helm != nil && at < len(b.helm.crds) && manifest.IsCRD(item) { // a build starts with them
				inCRDsDir[item] = true
			}
		}
		described.Changes = slices.Clip(record.Changes[start:])
	}
	return withoutSkippedCRDs(items, inCRDsDir, record)
}

// sortIntoBundles gives each item back to its bundle. What a config from outside made belongs to the root.
func (c *clusterRun) sortIntoBundles(items []*yaml.RNode) {
	bundles := c.result.Bundles
	var withoutBundle []*yaml.RNode
	for _, item := range items {
		at, known := c.builtIn[item]
		if !known {
			at, known = c.indexOf(path.Clean(c.result.Record.Origin(item).Path))
		}
		if known {
			bundles[at].Items = append(bundles[at].Items, item)
		} else {
			withoutBundle = append(withoutBundle, item)
		}
	}
	if len(withoutBundle) == 0 {
		return
	}
	if len(bundles) == 0 || bundles[0].Dir != "." {
		c.result.Bundles = slices.Insert(bundles, 0, plainRoot())
	}
	c.result.Bundles[0].Items = append(c.result.Bundles[0].Items, withoutBundle...)
}

func plainRoot() Bundle {
	root := Bundle{Dir: ".", Style: Plain}
	root.Resolution.Deploy = true
	return root
}
