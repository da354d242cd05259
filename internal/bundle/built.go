package bundle

import (
	"fmt"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// built is a bundle after the overlay stage. Clusters share it, so each takes copies of its items.
type built struct {
	items  []*yaml.RNode
	record *filters.Record
	err    error
	// helm is nil if no template has run.
	helm *helmRun
	// definitions are the CRDs among items, and apis has those that they add, sorted.
	definitions []*yaml.RNode
	apis        []string
}

// buildKey has what a build is known to take from its surroundings before it runs.
type buildKey struct {
	kubeVersion, valuesFrom string
	// rescoped has the kinds for which the siblings' CRDs change whether they have a namespace.
	rescoped string
}

// alikeBuilds have one key. They differ in what their charts were told of the cluster's APIs.
type alikeBuilds struct {
	mutex sync.Mutex
	done  []*built
}

// builtIn returns a build of the recipe that holds in these surroundings, and makes one if there is none yet.
func (r *recipe) builtIn(around surroundings, rescoped string) *built {
	key := buildKey{around.cluster.KubeVersion, fmt.Sprintf("%#v", around.valuesFrom), rescoped}
	entry, _ := r.builds.LoadOrStore(key, &alikeBuilds{})
	alike := entry.(*alikeBuilds)
	alike.mutex.Lock()
	defer alike.mutex.Unlock()
	for _, b := range alike.done {
		if b.helm == nil || b.helm.reads.HoldOn(around.cluster) {
			return b
		}
	}
	b := r.build(around)
	alike.done = append(alike.done, b)
	return b
}

func (r *recipe) build(around surroundings) *built {
	repo := r.bundle.repo
	repo.building <- struct{}{}
	defer func() { <-repo.building }()
	b := &builder{bundle: r.bundle, recipe: r, record: repo.newRecord(), surroundings: around}
	for _, warning := range b.listWarnings {
		b.warnOfFleet(b.record, warning)
	}
	for _, warning := range r.warnings {
		b.record.Warn(warning)
	}
	items, err := b.build()
	done := &built{record: b.record, err: err, helm: b.helm}
	if err == nil {
		done.items, done.definitions = items, manifest.CRDsAmong(items)
		done.apis = apis.OfCRDs(done.definitions)
	} else if b.helm != nil { // Helm installs crds/ before it runs the templates
		done.apis = b.helm.apis
	}
	return done
}

// rescopedBy names the kinds of a build for which other bundles' CRDs change whether they have a namespace.
func (b *built) rescopedBy(definitions []*yaml.RNode) (rescoped string) {
	own, all := kinds.ScopesOf(b.definitions), kinds.ScopesOf(slices.Concat(definitions, b.definitions))
	seen := map[filters.ID]bool{}
	for _, item := range b.items {
		group, _ := manifest.GroupVersion(item)
		kind := filters.ID{Group: group, Kind: manifest.Kind(item)}
		if !seen[kind] && own.ClusterScoped(group, kind.Kind) != all.ClusterScoped(group, kind.Kind) {
			seen[kind], rescoped = true, rescoped+" "+group+"/"+kind.Kind
		}
	}
	return rescoped
}
