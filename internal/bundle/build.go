package bundle

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/bundle/values"
	"github.com/strata-krm/strata/internal/kinds"
	"github.com/strata-krm/strata/internal/manifest"
)

// job is a bundle with one set of options and values. Clusters share it, and it is built once.
type job struct {
	*bundle
	*recipe
	filled  values.Filled
	fillErr error
	builds  sync.Map // by the kinds that other bundles make cluster-scoped
}

// built is a bundle after the overlay stage. Nothing changes it; users adopt copies.
type built struct {
	items  []*yaml.RNode
	record *filters.Record
	err    error
}

// work is the state of one build.
type work struct {
	*job
	record      *filters.Record
	definitions []*yaml.RNode
	downloaded  int
}

// build takes definitions, the CRDs of other bundles, into account where they matter.
func (j *job) build(definitions []*yaml.RNode) built {
	first := j.buildWith("", nil)
	if len(definitions) == 0 || j.resolution.Namespace.Value+j.resolution.DefaultNamespace.Value == "" {
		return first
	}
	own, all := kinds.ScopesOf(first.items), kinds.ScopesOf(slices.Concat(definitions, first.items))
	var key string
	seen := map[filters.ID]bool{}
	for _, item := range first.items {
		group, _ := manifest.GroupVersion(item)
		kind := filters.ID{Group: group, Kind: manifest.Kind(item)}
		if !seen[kind] && own.ClusterScoped(group, kind.Kind) != all.ClusterScoped(group, kind.Kind) {
			seen[kind], key = true, key+" "+group+"/"+kind.Kind
		}
	}
	return j.buildWith(key, definitions)
}

func (j *job) buildWith(key string, definitions []*yaml.RNode) built {
	shared, _ := j.builds.LoadOrStore(key, sync.OnceValue(func() built {
		j.repo.building <- struct{}{}
		defer func() { <-j.repo.building }()
		w := &work{job: j, record: j.repo.newRecord(), definitions: definitions}
		items, err := w.run()
		return built{items, w.record, err}
	}))
	return shared.(func() built)()
}

func (w *work) run() (items []*yaml.RNode, err error) {
	for _, warning := range w.listWarnings {
		w.warnOfFleet(w.record, warning)
	}
	for _, warning := range w.recipe.warnings {
		w.record.Warn(warning)
	}
	if err := errors.Join(w.err, w.fillErr); err != nil {
		return nil, err
	}
	if w.style() == Plain {
		items, err = w.plain()
	} else {
		items, err = w.generated()
	}
	w.warnOfSize()
	if err != nil {
		return nil, err
	}
	return items, nil
}

// filter returns the overlay stage for these files.
func (w *work) filter(files map[string]overlay.File) overlay.Filter {
	namespace, fallback := w.resolution.Namespace, w.resolution.DefaultNamespace
	filter := overlay.Filter{
		Dir: w.dir, Files: files, Namespace: namespace.Value, DefaultNamespace: fallback.Value, Definitions: w.definitions,
		Fleet: w.isForFleet(), Source: w.sourceOf(cmp.Or(namespace, fallback).Place), Record: w.record,
	}
	for _, chosen := range w.overlays {
		filter.Overlays = append(filter.Overlays, chosen.Name)
		// An overlay may have no file that the filter acts on, and still exists.
		files[overlaysDir+"/"+chosen.Name.Name+"/."] = overlay.File{}
	}
	for _, c := range w.configs {
		filter.NameReference = append(filter.NameReference, c.spec.NameReference...)
	}
	return filter
}
