package diff

import (
	"slices"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/secret"
)

// comparer has what the comparisons of all clusters share.
type comparer struct {
	Options
	across     *check.Comparison
	finder     *backref.Finder
	relabelOld func(finding.Finding) finding.Finding
}

// comparison compares the two results of some clusters.
type comparison struct {
	comparer
	pair render.Pair
	// cluster is one of those clusters.
	cluster      render.ClusterPair
	old, current snapshot
	matches      []match
	// server stands for the API server after the change.
	server validate.Server
	// secrets has the values that either side has taken out of a Secret.
	secrets secret.Set
}

// outcome is what a comparison found.
type outcome struct {
	bundles            []BundleChange
	changes            []Change
	masked             []Masked
	findings, warnings []finding.Finding
	notCompared        []finding.Finding
	unexplored         unexplored
	failures           []Failure
	deployed           []string
	// realDirs has, by its directory, where each bundle lies that is reached through a link.
	realDirs              map[string]string
	errors, commands      []string
	strict, needsClusters bool
}

func (shared comparer) compare(pair render.Pair) outcome {
	failed := keysOf(failedBundles(pair.Old), failedBundles(pair.New))
	c := comparison{comparer: shared, pair: pair, cluster: pair.Clusters[0]}
	var reading sync.WaitGroup
	reading.Go(func() { c.old = snapshotOf(pair.Old, failed) })
	c.current = snapshotOf(pair.New, failed)
	reading.Wait()
	c.secrets = secret.Of(append(c.old.secrets(), c.current.secrets()...)...)
	old, current := c.sides()
	judgeWarnings(current)
	found := outcome{
		failures: c.failures(failed), realDirs: realDirsOf(pair), errors: otherFaults(pair.New),
		warnings:      finding.As(finding.Warning, c.current.record.Warnings),
		strict:        c.current.record.Policy == filters.Strict,
		needsClusters: slices.ContainsFunc(bundlesOf(pair.New), c.needsClusters), deployed: deployedIn(pair),
	}
	c.server = current.Server
	c.reviewNodes(&found)

	var checking sync.WaitGroup
	var findings []finding.Finding
	newFindings := c.newFindings // bound now, since c changes meanwhile
	checking.Go(func() { findings = newFindings(old, current, failed) })
	c.matches = c.matchEntries()
	c.linkInstalls()
	found.masked = c.maskVarying(failed)
	found.changes = c.changes()
	if c.isLasting() {
		found.bundles = c.bundleChanges()
	}
	found.notCompared, found.unexplored = c.notCompared(found.failures), c.unexplored(found.failures)
	checking.Wait()
	found.findings = c.withoutHidden(c.withoutRandomValues(c.withoutRandomNames(append(findings, found.findings...))))
	c.hideSecrets(&found)
	return found
}

// isLasting reports whether both sides have the cluster.
// What becomes of one that is dropped is not the repository's to say.
func (c comparison) isLasting() bool { return c.cluster.Old != nil && c.cluster.New != nil }

// hideSecrets takes secret values out of the names and notes of an outcome. Its fields are described without them.
func (c comparison) hideSecrets(found *outcome) {
	if c.ShowSecrets || c.secrets.IsEmpty() {
		return
	}
	inName := func(r fielddiff.Resource) fielddiff.Resource {
		return fielddiff.Resource(c.secrets.HideInID(filters.ID(r)))
	}
	inNotes := func(notes []Note) {
		for i, note := range notes {
			notes[i].Text = c.secrets.HideInName(note.Text)
		}
	}
	for i := range found.changes {
		change := &found.changes[i]
		change.Resource = inName(change.Resource)
		change.CopyOf, change.Replaces = c.secrets.HideInName(change.CopyOf), c.secrets.HideInName(change.Replaces)
		inNotes(change.Notes)
	}
	for _, change := range found.bundles {
		inNotes(change.Notes)
	}
	for i, m := range found.masked {
		found.masked[i] = Masked{inName(m.Resource), c.secrets.HideInName(m.Path)}
	}
}

// deployedIn returns the bundles that the clusters get on either side.
func deployedIn(pair render.Pair) (ids []string) {
	for _, result := range []*render.Result{pair.Old, pair.New} {
		if result != nil {
			ids = append(ids, result.Deployed()...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
