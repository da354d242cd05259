// Package bundle renders a Fleet repository for its clusters: plain, kustomize
// and Helm bundles, and then Strata's own stages. Only it and the packages
// below it link Helm.
package bundle

import (
	"cmp"
	"io/fs"
	"runtime"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/chartcache"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Options say how a repository is read and rendered. All are optional.
type Options struct {
	// Name is the GitRepo's name if the inventory has none. Release names are made from it.
	Name string
	// Label stands before the path of each file in messages.
	Label string
	// Skip lists paths in the repository that are no part of it, such as the inventory's file.
	Skip []string
	// IsSubmodule reports whether git knows a directory of the repository as a submodule.
	IsSubmodule func(dir string) bool
	// Twin is another version of the directory, which is open already.
	Twin *Repository
	// Kustomize has globs of directories. Their kustomizations are then the only bundles.
	Kustomize []string
	// Only has globs of the bundles to show. The others are rendered too, and are Hidden.
	Only []string

	Inventory fleetapi.Inventory
	// Configs were read from ConfigFile, and reach every bundle.
	Configs    []*yaml.RNode
	ConfigFile string
	// Overlays are applied last, in the bundles that have them.
	Overlays []string

	// Policy beats the configs' spec.warnings.
	Policy filters.Policy
	Accept []filters.Acceptance
	// KubeVersion and APIVersions hold for the clusters that do not state their own. The list is nil if none is given.
	KubeVersion string
	APIVersions []string
	// Namespace is that of the resources which state none. It is written into no resource.
	Namespace string
	// Definitions are CustomResourceDefinitions beyond those of the repository.
	Definitions []*yaml.RNode
	// Thorough adds the warnings that something outside the repository may make untrue.
	Thorough bool
	// AllowEmpty lets a stream have no document.
	AllowEmpty bool
	// Charts holds the remote charts.
	Charts chartcache.Archives
	// Lookup gives templates what the repository lacks.
	Lookup managed.Lookup
	// Check judges what Strata's stages have left.
	Check fn.Checker
	// Budget counts every file that is read.
	Budget *yamlio.Budget
}

// Repository is a directory of bundles. Each file is read once, when it is first
// needed, so the file system must stay open. It is safe for concurrent use.
type Repository struct {
	fsys    fs.FS
	options Options
	// nested is set for the spec.source of a function that kustomize runs.
	nested bool

	folder  *folder.Folder
	sets    []*bundleSet
	bundles []*bundle // sorted by directory
	// byDir has the first bundle of each directory.
	byDir map[string]*bundle

	selector *selection.Selector
	// configCluster stands in for an inventory, if configsHaveCluster. Each bundle then has that of its nearest config.
	configCluster      model.Cluster
	configsHaveCluster bool
	warnings           []filters.Message
	// building holds a token for each bundle that is being built, so that no more are in memory than there are cores.
	building chan struct{}
}

// Open finds the bundles in fsys and reads their settings. A fault of one bundle is left for its Result.
func Open(fsys fs.FS, options Options) (*Repository, error) {
	r := &Repository{fsys: fsys, options: options}
	given, err := readGiven(options)
	if err == nil {
		err = r.open(given)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Repository) open(given []*selection.Config) error {
	options := &r.options
	options.Budget = cmp.Or(options.Budget, &yamlio.Budget{})
	if options.Charts == nil {
		options.Charts = chartcache.None("strata fetch DIR --charts CACHE")
	}
	r.folder = folder.Open(r.fsys, options.Label, options.Budget, options.Skip)
	r.building = make(chan struct{}, runtime.GOMAXPROCS(0))
	readSettings := func() error { return r.readSettings(given) }
	for _, step := range []func() error{r.discover, r.readManifests, readSettings, r.dropEmptyBundles} {
		if err := step(); err != nil {
			return err
		}
	}
	r.nameBundles()
	r.warnOfNoTargets()
	r.hideBundles()
	return nil
}

// Clusters returns those that the kustomizations name, or else those of the
// inventory. With neither, it returns the one that the configs describe, which may have no name.
func (r *Repository) Clusters() []model.Cluster {
	switch {
	case len(r.options.Kustomize) > 0:
		var clusters []model.Cluster
		for _, set := range r.sets {
			clusters = append(clusters, *set.cluster)
		}
		return clusters
	case len(r.options.Inventory.Clusters) > 0:
		return r.options.Inventory.Clusters
	default:
		return []model.Cluster{r.configCluster}
	}
}

// capabilitiesOf returns what charts are told of a cluster. Its annotations beat the options.
// The APIs are nil unless one of them gives a list.
func (r *Repository) capabilitiesOf(cluster model.Cluster) chart.Cluster {
	version := cmp.Or(cluster.KubeVersion(), r.options.KubeVersion)
	known := chart.Cluster{KubeVersion: version, APIs: r.options.APIVersions}
	if list, given := cluster.APIVersions(); given {
		known.APIs = append([]string{}, list...)
	}
	return known
}

// newRecord returns one for a build, which only needs to know whether a mistake is a fault.
func (r *Repository) newRecord() *filters.Record { return &filters.Record{Policy: r.selector.Policy()} }
