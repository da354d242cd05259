package bundle

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// builder is the state of one build of a bundle.
type builder struct {
	*bundle
	recipe *recipe
	record *filters.Record
	surroundings
	// helm is nil until the templates have run.
	helm *helmRun
	// downloaded is the size of the remote charts.
	downloaded int
}

// build takes one bundle from its files to its resources, through the overlay stage.
func (b *builder) build() (items []*yaml.RNode, err error) {
	if b.recipe.err != nil {
		return nil, b.recipe.err
	}
	b.measureAhead()
	defer b.warnOfSize()
	b.warnOfValuesWithoutChart()
	var crds []*yaml.RNode // a chart's, to which neither kustomize nor overlays apply
	var readByKustomize map[string]bool
	if b.recipe.chart.found() {
		crds, items, err = b.runChart()
	}
	if err == nil && b.recipe.kustomization != "" {
		items, readByKustomize, err = b.runKustomize(items)
	}
	if err != nil {
		return nil, err
	}

	var loose []*yaml.RNode
	var overlayFiles map[string]overlay.File
	if b.recipe.style() == Plain {
		loose, overlayFiles, err = b.readPlainFiles()
	} else {
		loose, overlayFiles, err = b.readConfigFiles(readByKustomize)
	}
	if err != nil {
		return nil, err
	}

	items, err = b.applyOverlays(append(items, loose...), crds, overlayFiles)
	_, crdsErr := overlay.Filter{
		DefaultNamespace: cmp.Or(b.recipe.Namespace, b.recipe.DefaultNamespace), Source: b.selected.Source,
		Record: b.record,
	}.Filter(slices.DeleteFunc(slices.Clone(crds), manifest.IsCRD)) // crds/ may hold other kinds too
	b.warnOfLocalConfig(items)
	return append(crds, b.asHelmInstalls(items)...), errors.Join(err, crdsErr)
}
