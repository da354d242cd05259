package build

import (
	"cmp"
	"runtime"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/memo"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Options hold for all the builds of a run.
type Options struct {
	// Namespace is that of the resources which state none. It is written into no resource.
	Namespace string
	// Definitions are CustomResourceDefinitions beyond those of the repository.
	Definitions []*yaml.RNode `key:"-"`
	// Policy and Accept are the command line's, for the Strata configs that kustomize runs.
	Policy filters.Policy
	Accept []filters.Acceptance
	// KubeVersion and APIVersions hold for the clusters that do not state their own. The list is nil if none is given.
	KubeVersion string
	APIVersions []string
	// Unrestricted lifts kustomize's load restriction, where the deployer lets it be lifted.
	Unrestricted bool
	// Charts holds the remote charts and sources.
	Charts remotecache.Store `key:"-"`
	// Budget counts every file that is read.
	Budget *yamlio.Budget `key:"-"`
	// Check judges what Strata's stages have left.
	Check fn.Checker `key:"-"`
	// RenderSource serves the spec.source of a config that kustomize runs, by its path in the repository.
	// It is nil in such a render itself, where kustomize runs no config.
	RenderSource NestedRenderer `key:"-"`
}

// NestedRenderer is an fn.SourceRenderer that also says whether a chart has called for randomness or the clock.
type NestedRenderer func(dir string, config fn.Config, record *filters.Record) (_ []*yaml.RNode, random bool, _ error)

// CapabilitiesOf returns what charts are told of a cluster. Its annotations beat the options.
// The APIs are nil unless one of them gives a list.
func (o Options) CapabilitiesOf(cluster model.Cluster) chart.Cluster {
	known := chart.Cluster{KubeVersion: cmp.Or(cluster.KubeVersion(), o.KubeVersion), APIs: o.APIVersions}
	if list, given := cluster.APIVersions(); given {
		known.APIs = append([]string{}, list...)
	}
	return known
}

// Builder builds the bundles of one version of a repository. It is safe for concurrent use.
type Builder struct {
	folder  *folder.Folder
	options Options
	cache   *cache
	charts  memo.Table[chartKey, loadedChart]
	fetched memo.Fallible[remotecache.Source, *folder.Folder]
	// running holds a token for each build under way, so that no more are in memory than there are cores.
	running chan struct{}
}

// NewBuilder returns a builder with an empty cache.
func NewBuilder(files *folder.Folder, options Options) *Builder {
	return &Builder{
		folder: files, options: options, cache: &cache{entries: map[Key]*cacheEntry{}},
		running: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
}

// ShareCache makes b use the builds of another version of the repository wherever they hold, unless the two have
// other options. Call it before the first build.
func (b *Builder) ShareCache(other *Builder) {
	same := func(x, y *yaml.RNode) bool { return tree.Equal(x.YNode(), y.YNode()) }
	if keyOf(b.options) == keyOf(other.options) && b.folder.Source(".") == other.folder.Source(".") &&
		slices.EqualFunc(b.options.Definitions, other.options.Definitions, same) {
		b.cache, b.running = other.cache, other.running
	}
}
