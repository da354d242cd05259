package diff

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/delta"
	"github.com/strata-krm/strata/internal/fleet"
	"github.com/strata-krm/strata/internal/tree"
)

// snapshot is what is kept of a render.
type snapshot struct {
	// cluster is one of those that get it.
	cluster fleet.Cluster
	entries []entry
	// failed has the faults of each bundle that has any.
	failed map[string][]string
}

// entry is a resource in a snapshot.
type entry struct {
	item   *yaml.RNode
	bundle string
	// original is what a node override copied it from, and overridden has the fields that the override set.
	original   filters.ID
	overridden []string
	// renders has the resource as each of two renders gave it, if they differ. Item is then masked.
	renders []*yaml.RNode
}

func (s *snapshot) equals(other *snapshot) bool {
	return s != nil && other != nil && slices.EqualFunc(s.entries, other.entries, func(a, b entry) bool { return a.item == b.item })
}

// pool keeps one copy of each resource, so that thousands of clusters fit in
// memory, and resources with the same data are the same pointer.
type pool struct{ byDigest sync.Map }

func (p *pool) intern(item *yaml.RNode) *yaml.RNode {
	digest := sha256.Sum256([]byte(tree.JSON(item.YNode())))
	kept, found := p.byDigest.Load(digest)
	if !found { // with its keys sorted, it does not matter which copy came first
		kept, _ = p.byDigest.LoadOrStore(digest, yaml.NewRNode(tree.FromValue(tree.Value(item.YNode()))))
	}
	return kept.(*yaml.RNode)
}

// render returns the snapshot of each cluster, by its name.
func (p *pool) render(side Side, clusters []fleet.Cluster, rendered func(*bundle.Result, []fleet.Cluster)) map[string]*snapshot {
	snapshots := map[string]*snapshot{}
	if side.Repository == nil {
		for _, cluster := range clusters {
			snapshots[cluster.String()] = &snapshot{}
		}
		return snapshots
	}
	var lock sync.Mutex
	side.Repository.RenderAll(clusters, func(result *bundle.Result, clusters []fleet.Cluster) {
		taken := p.snapshotOf(result, clusters[0])
		lock.Lock()
		defer lock.Unlock()
		for _, cluster := range clusters {
			snapshots[cluster.String()] = taken
		}
		if rendered != nil {
			rendered(result, clusters)
		}
	})
	return snapshots
}

func (p *pool) snapshotOf(result *bundle.Result, cluster fleet.Cluster) *snapshot {
	copies := map[*yaml.RNode]filters.Change{}
	for _, change := range result.Record.Changes {
		if change.Stage == filters.NodeOverride && change.Action == filters.Added {
			copies[change.Item] = change
		}
	}
	s := &snapshot{cluster: cluster, failed: map[string][]string{}}
	for _, b := range result.Bundles {
		if b.Err != nil {
			s.failed[b.Dir] = delta.Messages(b.Err)
		}
		for _, item := range b.Items {
			e := entry{item: p.intern(item), bundle: b.Dir}
			if change, isCopy := copies[item]; isCopy {
				e.original = filters.IDOf(change.From)
				for _, field := range delta.Overridden(change) {
					e.overridden = append(e.overridden, field.Path)
				}
			}
			s.entries = append(s.entries, e)
		}
	}
	return s
}

// key tells the entries of a snapshot apart, even those with no name or a masked one.
type key struct {
	filters.ID
	occurrence int
}

// index returns the key of each entry, and the place of each key.
func index(entries []entry) ([]key, map[key]int) {
	keys, places, seen := make([]key, len(entries)), make(map[key]int, len(entries)), map[filters.ID]int{}
	for i, e := range entries {
		id := filters.IDOf(e.item)
		keys[i] = key{id, seen[id]}
		places[keys[i]] = i
		seen[id]++
	}
	return keys, places
}

// keysOf returns the keys that either map has, sorted.
func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
