package render

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// clusterRun is the state of one cluster's render.
type clusterRun struct {
	group
	// settled is the last revision of the group's plan. The result has a bundle for each of its own.
	settled source.Plan
	result  Result
	faults  []error
	// byDir has the bundle of each directory, and builtIn the one that each item was built in.
	byDir   map[string]*Bundle
	builtIn map[*yaml.RNode]*Bundle
	// finished is set in a second render, to what Strata's stages have made of each build in the first.
	finished map[*build.Output]source.Built
	// redraw has the IDs of the bundles whose random values are to be made up anew.
	redraw map[string]bool
	// inferred are the APIs that the cluster is taken to serve, once its charts have brought theirs.
	inferred []string
	// lookedUp has, as its keys, the items that a chart's lookup has found.
	lookedUp sync.Map
}

func (g group) newRun() *clusterRun { return &clusterRun{group: g, result: Result{Estate: g.repo}} }

// render builds each bundle, and then runs Strata's later stages over all of them. After a
// fault it runs those again without the bundles that had it, so that the others still render.
func (c *clusterRun) render() *Result {
	c.buildBundles()
	adopt := (*filters.Record).Adopt
	if c.stagesAreIdle() { // to copy every resource would be a fifth of the run
		adopt = (*filters.Record).Borrow
	}
	for again := true; again; {
		record := &filters.Record{Policy: c.repo.options.Policy}
		record.Accept(c.repo.options.Accept...)
		items := c.gather(record, adopt)
		start := len(record.Changes)
		items, err := runStages(items, record, c.repo.options.pipeline(record).AfterOverlays)
		c.result.Later = record.Changes[start:]
		rest := c.sortIntoBundles(c.withoutRemovalHooks(items))
		if err != nil {
			again = c.failBundlesOf(err)
			continue
		}
		finished, isOutdated := c.findOutdated(rest)
		if isOutdated != nil && c.finished == nil {
			second := c.newRun()
			second.finished, second.redraw = finished, c.redraw
			return second.render()
		}
		if again = isOutdated != nil && c.refuseOutdated(isOutdated); !again {
			c.addToRoot(rest)
		}
	}
	c.narrow()
	if c.repo.options.ForApplying {
		c.faults = append(c.faults, refuseUnfit(c.result.Record))
	}
	c.result.Err = foldUnfetched(finding.Join(append(c.faults, c.result.Record.Verdict())...), c.unfetched)
	c.hideSecrets()
	return &c.result
}

// hideSecrets takes the values that have come out of Secrets out of all that the result says.
func (c *clusterRun) hideSecrets() {
	secrets := c.result.Secrets()
	c.result.Err = c.result.Record.HideSecrets(c.result.Items(), c.result.Err)
	for b := range c.bundles {
		b.Err = secrets.HideInError(b.Err)
	}
}

// buildBundles gives the result its bundles, each built through the overlay stage.
func (c *clusterRun) buildBundles() {
	c.settle()
	c.byDir, c.result.Doubts, c.result.Folder = map[string]*Bundle{}, c.settled.Doubts, c.repo.folder
	for b := range c.bundles {
		b.Hidden = c.repo.hides(b.planned)
		if dir := b.planned.Dir; dir != "" && (c.byDir[dir] == nil || b.Deployed) {
			c.byDir[dir] = b
		}
	}
	for b := range c.bundles {
		if b.output == nil || b.output.Err != nil {
			c.fail(b, finding.Join(c.outdatedFault(b), b.buildFaults()))
		}
	}
	c.refuseRepeatedConfigs()
	c.warnOfMissingAPIs()
}

func (c *clusterRun) bundles(yield func(*Bundle) bool) {
	for i := range c.result.Bundles {
		if !yield(&c.result.Bundles[i]) {
			return
		}
	}
}

// bundleAt returns the innermost bundle whose directory holds the place of a finding, or nil.
func (c *clusterRun) bundleAt(at finding.Position) *Bundle {
	if name, inside := c.repo.folder.PathOf(at); inside && at.File != "" {
		return c.byDir[folder.Innermost(c.byDir, name)]
	}
	return nil
}

// stagesAreIdle reports whether the cluster has no config to run, and no earlier run to take back.
func (c *clusterRun) stagesAreIdle() bool {
	needsStages := func(item *yaml.RNode) bool { return host.IsConfig(item) || host.Annotation(item, host.Applied) != "" }
	return len(c.repo.options.Configs) == 0 && !slices.ContainsFunc(c.result.Bundles, func(b Bundle) bool {
		return b.output != nil && slices.ContainsFunc(b.output.Items, needsStages)
	})
}

// adopter copies the items of a build into a record.
type adopter func(into, from *filters.Record, items []*yaml.RNode) []*yaml.RNode

// gather makes record the result's, and returns copies of the items of the bundles that have not failed.
func (c *clusterRun) gather(record *filters.Record, adopt adopter) (items []*yaml.RNode) {
	c.result.Record, c.result.inCRDsDir, c.builtIn = record, map[*yaml.RNode]bool{}, map[*yaml.RNode]*Bundle{}
	if c.settled.Settle != nil {
		c.settled.Settle(record)
	}
	for item := range c.lookedUp.Range {
		record.NoteSecrets(secret.ValuesOf(item.(*yaml.RNode))...)
	}
	for _, warning := range c.settled.Warnings {
		if record.Warn(warning); warning.Code == finding.NotFollowed {
			c.result.notFollowed = cmp.Or(c.result.notFollowed, warning.Resource.String())
		}
	}
	for b := range c.bundles {
		b.Items, b.Changes = nil, nil
		for _, warning := range b.warnings {
			record.Warn(warning)
		}
		if b.output != nil && b.Err != nil {
			record.Adopt(&filters.Record{Warnings: b.output.Record.Settled()}, nil)
			record.NoteSecrets(b.output.Record.Secrets(b.output.Items)...)
		} else if b.output != nil {
			start := len(record.Changes)
			for at, item := range adopt(record, b.output.Record, b.output.Items) {
				items, c.builtIn[item] = append(items, item), b
				if at < b.output.InCRDsDir {
					c.result.inCRDsDir[item] = true
				}
			}
			b.Changes = slices.Clip(record.Changes[start:])
		}
	}
	record.Files = append(record.Files, c.repo.files())
	return c.withoutContested(withoutSkippedCRDs(items, c.result.inCRDsDir, record))
}

// sortIntoBundles gives each item back to its bundle. It returns those that a config outside all bundles has made.
func (c *clusterRun) sortIntoBundles(items []*yaml.RNode) (rest []*yaml.RNode) {
	for _, change := range c.result.Later {
		if original := c.builtIn[change.From]; change.Action == filters.Added && original != nil {
			c.builtIn[change.Item] = original
		}
	}
	for _, item := range items {
		b := c.builtIn[item]
		if b == nil {
			b = c.byDir[folder.Innermost(c.byDir, path.Clean(c.result.Record.Origin(item).Path))]
		}
		if b != nil {
			b.Items = append(b.Items, item)
		} else {
			rest = append(rest, item)
		}
	}
	return rest
}

// addToRoot comes last, since it moves the bundles.
func (c *clusterRun) addToRoot(items []*yaml.RNode) {
	if len(items) == 0 {
		return
	}
	if bundles := c.result.Bundles; len(bundles) == 0 || bundles[0].ID != "." {
		c.result.Bundles = append([]Bundle{plainRoot()}, bundles...)
	}
	c.result.Bundles[0].Items = append(c.result.Bundles[0].Items, items...)
}
