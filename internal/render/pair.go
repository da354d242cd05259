package render

import (
	"cmp"
	"slices"
	"sync"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// ClusterPair is a cluster before and after a change. It is nil on a side that lacks it.
type ClusterPair struct{ Old, New *model.Cluster }

// Latest returns the cluster after the change, or else before it.
func (c ClusterPair) Latest() *model.Cluster { return cmp.Or(c.New, c.Old) }

// Pair is what some clusters get from two versions of a repository.
type Pair struct {
	// Old and New are nil on a side that lacks the clusters.
	Old, New *Result
	Clusters []ClusterPair

	old, current *side
}

// side is the group that one version of a repository has for a Pair. It is nil if there is none.
type side struct{ group }

// Pairs renders two versions of a repository, and hands each distinct Pair to done, as RenderAll does.
// Old may be nil. If current is its Options.Twin, a bundle that has not changed is built once for both.
func Pairs(old, current *Repository, clusters []ClusterPair, done func(Pair)) {
	before := sidesOf(old, clusters, func(c ClusterPair) *model.Cluster { return c.Old })
	after := sidesOf(current, clusters, func(c ClusterPair) *model.Cluster { return c.New })
	var pairs []Pair
	places := map[[2]*side]int{}
	for i, cluster := range clusters {
		key := [2]*side{before[i], after[i]}
		if _, known := places[key]; !known {
			places[key], pairs = len(pairs), append(pairs, Pair{old: before[i], current: after[i]})
			before[i].hold()
			after[i].hold()
		}
		pairs[places[key]].Clusters = append(pairs[places[key]].Clusters, cluster)
	}
	parallel.Each(len(pairs), func(i int) {
		pair := pairs[i]
		defer pair.old.release()
		defer pair.current.release()
		var both sync.WaitGroup
		both.Go(func() { pair.Old = pair.old.render() })
		pair.New = pair.current.render()
		both.Wait()
		if pair.Old != nil && pair.New != nil {
			pair.Old.addUnreached(pair.New, nil)
			pair.New.addUnreached(pair.Old, pair.current.plan.Elsewhere)
			pair.Old.followOwners(pair.old.plan.Owners, pair.current.plan.Owners)
		}
		done(pair)
	})
}

// addUnreached adds the bundles of the other side whose parent has failed on this one, since they may still be there.
// It also adds the failed ones that are elsewhere now, so that they count as repaired and not as removed.
func (r *Result) addUnreached(other *Result, elsewhere []string) {
	faults := map[string]error{}
	for _, b := range r.Bundles {
		faults[b.ID] = b.Err
	}
	for _, b := range other.Bundles {
		if _, has := faults[b.ID]; has {
			continue
		}
		unreached := Bundle{Bundle: b.Bundle, Hidden: true, planned: b.planned}
		for _, parent := range b.Parents {
			unreached.Err = cmp.Or(unreached.Err, faults[parent])
		}
		if isRepaired := b.Err != nil && slices.Contains(elsewhere, b.ID); unreached.Err != nil || isRepaired {
			r.Bundles = append(r.Bundles, unreached)
		}
	}
}

// followOwners tells the bundles of the old side what the change does to them by way of the objects above them.
func (r *Result) followOwners(before, after source.Owners) {
	for i, b := range r.Bundles {
		if b.planned == nil || b.planned.Object == "" || b.Hidden && b.Err != nil {
			continue
		}
		fate := before.FateOf(b.planned.Object, after)
		if _, remains := after[b.planned.Object]; remains {
			r.Bundles[i].Displaced = fate.Deleted
		}
		if fate.Kept != "" {
			kept := model.Policy{Effects: model.KeptIfRemoved, Why: fate.Kept}
			r.Bundles[i].Lifecycle.Policies = append([]model.Policy{kept}, b.Lifecycle.Policies...)
		}
	}
}

// sidesOf returns a side for each cluster. Those with the same result share one.
func sidesOf(repo *Repository, clusters []ClusterPair, pick func(ClusterPair) *model.Cluster) []*side {
	sides := make([]*side, len(clusters))
	if repo == nil {
		return sides
	}
	var present []model.Cluster
	places := map[string]int{}
	for i, pair := range clusters {
		if cluster := pick(pair); cluster != nil {
			present, places[cluster.String()] = append(present, *cluster), i
		}
	}
	for _, g := range repo.group(present) {
		shared := &side{g}
		for _, cluster := range g.clusters {
			sides[places[cluster.String()]] = shared
		}
	}
	return sides
}

func (s *side) hold() {
	if s != nil {
		s.group.hold()
	}
}

func (s *side) release() {
	if s != nil {
		s.group.release()
	}
}

func (s *side) render() *Result {
	if s == nil {
		return nil
	}
	return s.newRun().render()
}

// Again renders both sides a second time, in which the bundles with these IDs make up their random values anew.
// A result is nil if it would be the same as the first.
func (p *Pair) Again(ids map[string]bool) (old, current *Result) {
	var both sync.WaitGroup
	both.Go(func() { old = p.old.again(p.Old, ids) })
	current = p.current.again(p.New, ids)
	both.Wait()
	return old, current
}

func (s *side) again(first *Result, ids map[string]bool) *Result {
	if s == nil {
		return nil
	}
	second := s.newRun()
	second.redraw = ids
	// A source may make values up too, as Fleet's templates can.
	plan := s.repo.discover(s.clusters[0])
	isRedrawn := func(b Bundle) bool { return ids[b.ID] && b.isRandom() }
	if !slices.EqualFunc(plan.Bundles, s.plan.Bundles, haveEqualInputs) {
		second.plan = plan
	} else if !slices.ContainsFunc(first.Bundles, isRedrawn) {
		return nil
	}
	return second.render()
}

func haveEqualInputs(a, b *source.Bundle) bool {
	return a == b || a.Inputs != nil && b.Inputs != nil && a.Inputs.Key() == b.Inputs.Key()
}

// IsUntouched reports whether a bundle has the same inputs on both sides, files included.
func IsUntouched(old, current Bundle) bool { return old.output == current.output }

// StoresOther reports whether the deployer stores other files for a bundle after the change.
func (p *Pair) StoresOther(old, current Bundle) bool {
	differs := func(name string) bool { return !p.old.repo.folder.Same(p.current.repo.folder, name) }
	return !slices.Equal(old.Stored, current.Stored) || slices.ContainsFunc(old.Stored, differs)
}
