package bundle

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// ClusterPair is a cluster before and after a change. It is nil on a side that lacks it.
type ClusterPair struct{ Old, New *model.Cluster }

// Latest returns the cluster after the change, or else before it.
func (c ClusterPair) Latest() *model.Cluster { return cmp.Or(c.New, c.Old) }

// Pair is what some clusters get from two versions of a repository.
type Pair struct {
	// Old and New are nil on a side that lacks the clusters, and the same if none of their inputs has changed.
	// In both, the places of an unchanged bundle may be in the new side's files.
	Old, New *Result
	Clusters []ClusterPair

	old, current side
	twins        twins
}

// side is how one version of a repository is rendered for a Pair. Without a repo it has no result.
type side struct {
	repo  *Repository
	group group
	// seconds has, for a recipe, a function that returns the one for its second render. All Pairs share it.
	seconds *sync.Map
}

// RenderPairs renders two versions of a repository, and hands each distinct Pair to done, as RenderAll does.
// Old may be nil. If current is its Options.Twin, a bundle that has not changed is built once for both.
func RenderPairs(old, current *Repository, clusters []ClusterPair, done func(Pair)) {
	pairs := pairsOf(old, current, clusters)
	parallel.Each(len(pairs), func(i int) {
		pair := pairs[i]
		pairs[i] = Pair{} // a build is freed with the last pair that has its recipe
		pair.render()
		done(pair)
	})
}

func (p *Pair) render() {
	if p.old.repo == nil || p.current.repo == nil {
		p.Old, p.New = p.old.render(), p.current.render()
		return
	}
	builds := p.current.builds() // only a build shows which files it reads
	own := p.old
	p.old.group.recipes = p.twins.share(own.group.recipes, p.current.group.recipes)
	if p.twins.haveSameResult(p.old, p.current) {
		p.New = p.current.render()
		p.Old = p.New
		return
	}
	p.old.group.unfetched = sync.OnceValue(func() error {
		if p.old.lacksOwnChart() {
			return own.group.unfetched()
		}
		return p.current.group.unfetched() // one line then serves both sides
	})
	var both sync.WaitGroup
	if p.current.hasConfigs(builds) {
		both.Go(func() { p.New = p.current.render() })
	} else {
		both.Go(func() { p.old.builds() })
		p.New = p.current.render()
		both.Wait()
		if p.Old = p.old.renderBeside(p.New, builds); p.Old != nil {
			return
		}
	}
	// A later stage finds the bundle of a fault by its file, which a shared build has on the other side.
	if p.Old = p.old.render(); p.old.failsAfterBuild(p.Old) {
		p.old = own
		p.Old = p.old.render()
	}
	both.Wait()
}

func pairsOf(old, current *Repository, clusters []ClusterPair) []Pair {
	before := sidesOf(old, clusters, func(c ClusterPair) *model.Cluster { return c.Old })
	after := sidesOf(current, clusters, func(c ClusterPair) *model.Cluster { return c.New })
	var pairs []Pair
	places, twins := map[[2]*side]int{}, twinsOf(old, current)
	for i, cluster := range clusters {
		key := [2]*side{before[i], after[i]}
		if _, known := places[key]; !known {
			places[key], pairs = len(pairs), append(pairs, Pair{old: *before[i], current: *after[i], twins: twins})
		}
		pairs[places[key]].Clusters = append(pairs[places[key]].Clusters, cluster)
	}
	return pairs
}

// sidesOf returns a side for each cluster. Those with the same result share one.
func sidesOf(repo *Repository, clusters []ClusterPair, pick func(ClusterPair) *model.Cluster) []*side {
	sides := slices.Repeat([]*side{{}}, len(clusters))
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
	seconds := &sync.Map{}
	for _, g := range repo.group(present) {
		shared := &side{repo: repo, group: g, seconds: seconds}
		for _, cluster := range g.clusters {
			sides[places[cluster.String()]] = shared
		}
	}
	return sides
}

func (s side) render() *Result {
	if s.repo == nil {
		return nil
	}
	return s.repo.newClusterRun(s.group).render()
}

// builds returns one for each bundle. After a render they cost little, since the recipes keep them.
func (s side) builds() []*built {
	run := s.repo.newClusterRun(s.group)
	run.buildBundles()
	return run.builds
}

// lacksOwnChart reports whether the cache lacks the chart of a bundle that the side does not share.
func (s side) lacksOwnChart() bool {
	for i, b := range s.builds() {
		if slices.ContainsFunc(filters.Messages(b.err), isUnfetched) && s.group.recipes[i].bundle.repo == s.repo {
			return true
		}
	}
	return false
}

// failsAfterBuild reports whether a bundle that was built has failed all the same.
func (s side) failsAfterBuild(result *Result) bool {
	if result.Err == nil {
		return false
	}
	wasBuilt := map[*bundle]bool{}
	for i, b := range s.builds() {
		wasBuilt[s.group.bundles[i]] = s.group.recipes[i] != nil && b.err == nil
	}
	return slices.ContainsFunc(result.Bundles, func(b Bundle) bool { return b.Err != nil && wasBuilt[b.bundle] })
}

// Again renders some bundles of either side a second time, which shows the values that their templates make up.
// A result is nil if it would be the same as the first.
func (p *Pair) Again(bundles []Bundle) (old, current *Result) {
	wanted := map[*bundle]bool{}
	for _, b := range bundles {
		wanted[b.bundle] = true
	}
	var both sync.WaitGroup
	both.Go(func() { old = p.old.again(wanted) })
	current = p.current.again(wanted)
	both.Wait()
	return old, current
}

func (s side) again(wanted map[*bundle]bool) *Result {
	second := s
	second.group.recipes = slices.Clone(s.group.recipes)
	var renewed []int
	for i, b := range s.group.bundles {
		if first := s.group.recipes[i]; wanted[b] && first != nil && first.values != nil { // only templates read values
			fresh, _ := s.seconds.LoadOrStore(first, sync.OnceValue(func() *recipe {
				return b.assign(s.group.clusters, []int{0})[0].recipe
			}))
			second.group.recipes[i], renewed = fresh.(func() *recipe)(), append(renewed, i)
		}
	}
	if renewed == nil {
		return nil
	}
	before, after := s.builds(), second.builds()
	varies := func(i int) bool { return after[i].err != nil || !sameItems(before[i].items, after[i].items) }
	if !slices.ContainsFunc(renewed, varies) {
		return nil
	}
	return second.render()
}

// FilesOf says whether a bundle of the old side has other files on the new side.
func (p *Pair) FilesOf(old Bundle) FileChanges {
	if p.Old == p.New {
		return FileChanges{}
	}
	if twin := p.twins[old.bundle]; twin != nil {
		return twin.changes()
	}
	return FileChanges{Any: true, Stored: true}
}

// RealDir returns the bundle's Dir without symbolic links.
func (b Bundle) RealDir() string {
	if b.bundle == nil || b.bundle.root.Real == b.bundle.dir {
		return b.Dir
	}
	return b.bundle.root.Real + strings.TrimPrefix(b.Dir, b.bundle.dir)
}
