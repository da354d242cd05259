package diff

import (
	"cmp"
	"slices"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// comparer has what the comparisons of all clusters share.
type comparer struct {
	Options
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
	server func() validate.Server
}

// outcome is what a comparison found.
type outcome struct {
	bundles            []BundleChange
	changes            []Change
	masked             []Masked
	findings, warnings []finding.Finding
	failures           []Failure
	deployed           []string
	// realDirs has, by its directory, where each bundle lies that is reached through a link.
	realDirs              map[string]string
	errors, commands      []string
	strict, needsClusters bool
}

func (shared comparer) compare(pair render.Pair) outcome {
	failures, failed := shared.failuresOf(pair)
	found := outcome{failures: failures, realDirs: realDirsOf(pair), deployed: deployedIn(pair)}
	c := comparison{comparer: shared, pair: pair, cluster: pair.Clusters[0]}
	var reading sync.WaitGroup
	reading.Go(func() { c.old = snapshotOf(pair.Old, failed) })
	c.current = snapshotOf(pair.New, failed)
	reading.Wait()
	found.warnings, found.errors = finding.As(finding.Warning, c.current.record.Warnings), otherFaults(pair.New)
	found.strict = c.current.record.Policy == filters.Strict
	found.needsClusters = c.cluster.Latest().Name == "" && slices.ContainsFunc(bundlesOf(pair.New), c.isCustomized)
	old, current := c.sides()
	c.reviewNodes(old, current, &found)

	var checking sync.WaitGroup
	var findings []finding.Finding
	c.matches = matchEntries(c.old.entries, c.current.entries)
	checking.Go(func() { findings = newFindings(old, current, failed) })
	c.server = func() validate.Server { return current.Server }
	found.masked = c.maskVarying(failed)
	linkReleases(c.old.releases, c.current.releases, c.matches)
	found.changes = c.changes()
	if c.isLasting() {
		found.bundles = c.bundleChanges(found.changes)
	}
	checking.Wait()
	found.findings = c.withoutHidden(c.withoutRandomNames(append(findings, found.findings...)))
	return found
}

func (c comparison) isCustomized(b render.Bundle) bool {
	return len(b.Why(*c.cluster.Latest()).Decisions) > 0
}

// isLasting reports whether both sides have the cluster.
// What becomes of one that is dropped is not the repository's to say.
func (c comparison) isLasting() bool { return c.cluster.Old != nil && c.cluster.New != nil }

func (c comparison) changes() []Change {
	present, removed := map[filters.ID]*entry{}, map[filters.ID]*entry{}
	for _, m := range c.matches {
		if m.current != nil {
			present[m.current.id] = m.current
			continue
		}
		id := m.old.id
		removed[withoutHash(id)], removed[withoutNamespace(id)] = m.old, m.old
	}
	var changes []Change
	labelNotes := c.labelNotes()
	for _, m := range c.matches {
		var change Change
		switch {
		case cmp.Or(m.current, m.old).in.hidden && cmp.Or(m.old, m.current).in.hidden:
			continue
		case m.old == nil:
			change = c.added(*m.current, present, removed)
		case m.current == nil:
			change = c.removed(*m.old)
		case m.same && !m.changesHands():
			continue
		default:
			change = c.changed(*m.old, *m.current)
		}
		if c.isLasting() {
			c.noteFate(&change, m)
			change.Notes = append(change.Notes, labelNotes[change.Resource]...)
		}
		if change.Action != filters.Changed || change.Rolls || len(change.Fields)+len(change.Notes) > 0 {
			changes = append(changes, change)
		}
	}
	c.noteUsers(changes, c.current.entries)
	c.noteMassRestarts(changes)
	return changes
}

// withoutNamespace returns an identity that no resource has, and that those of one name in all namespaces share.
func withoutNamespace(id filters.ID) filters.ID {
	id.Namespace = "*"
	return id
}

func (c comparison) change(action filters.Action, e entry, fields []filters.Field) Change {
	change := Change{Action: action, Resource: fielddiff.Resource(e.id), Bundle: e.in.dir, CopyOf: e.original.Name}
	change.Fields = fielddiff.Describer{Resource: change.Resource, ShowSecrets: c.ShowSecrets}.Describe(fields)
	if !c.ShowSecrets && change.Resource.IsSecret() {
		change.secrets = fielddiff.Describer{Resource: change.Resource, ShowSecrets: true}.Describe(fields)
	}
	return change
}

// added compares a new resource with the one that it replaces or was copied from, if there is one.
func (c comparison) added(e entry, present, removed map[filters.ID]*entry) Change {
	id := e.id
	var fields []filters.Field
	switch stem, original := withoutHash(id), present[e.original]; {
	case c.cluster.Old == nil: // a new cluster gets everything, and the names say enough
	case stem != id && removed[stem] != nil:
		return c.rehashed(*removed[stem], e)
	case original != nil:
		fields = slices.DeleteFunc(differences(*original, e), func(field filters.Field) bool {
			return !slices.Contains(e.overridden, field.Path)
		})
	default:
		fields = contentOf(e)
	}
	change := c.change(filters.Added, e, fields)
	change.Nodes = c.countNodes(nil, e.item, false)
	if old := removed[withoutNamespace(id)]; old != nil {
		change.relocated = new(c.change(filters.Added, e, differences(*old, e)))
	}
	return change
}

// contentOf returns the fields of a resource, less those that name it.
func contentOf(e entry) []filters.Field {
	var fields []filters.Field
	for _, field := range fielddiff.Split(filters.Field{New: e.data()}) {
		if field.Path == "metadata" {
			fields = append(fields, fielddiff.Split(field)...)
		} else {
			fields = append(fields, field)
		}
	}
	return slices.DeleteFunc(fields, func(field filters.Field) bool {
		return tree.IsNull(field.New) ||
			slices.Contains([]string{"kind", "metadata.name", "metadata.namespace"}, field.Path)
	})
}

func (c comparison) changed(old, current entry) Change {
	fields := differences(old, current)
	if old.renders != nil || current.renders != nil {
		fields = slices.DeleteFunc(fields, func(field filters.Field) bool {
			return onceAgree(old, current, field.Path)
		})
	}
	change := c.change(filters.Changed, current, fields)
	change.noteRollout(current.item)
	change.Nodes = c.countNodes(old.item, current.item, change.Rolls)
	return change
}

func (c comparison) removed(e entry) Change {
	change := c.change(filters.Removed, e, nil)
	change.Nodes = c.countNodes(e.item, nil, false)
	if change.CopyOf != "" && isDaemonSet(e.item) && c.isLasting() {
		change.note(Prune,
			"must be pruned: until it is deleted, its pods stay beside those of the variant that takes its nodes")
	}
	return change
}

// differences compares as the API server does, to which a null is no field.
func differences(old, current entry) []filters.Field {
	return slices.DeleteFunc(filters.FieldsBetween(old.data(), current.data()), func(field filters.Field) bool {
		return tree.IsNull(field.Old) && tree.IsNull(field.New)
	})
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
