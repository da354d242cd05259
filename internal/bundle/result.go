package bundle

import (
	"cmp"
	"path"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
)

// RenderedStream is the Stream of a Source whose line counts in the output of a Helm template.
const RenderedStream = "rendered"

// Style says how a bundle's resources are made.
type Style string

// The styles.
const (
	Plain             Style = "plain"
	Kustomize         Style = "kustomize"
	Helm              Style = "helm"
	HelmThenKustomize Style = "helm, then kustomize"
)

// Result is what a cluster gets.
type Result struct {
	// Bundles has every bundle that the cluster is offered, deployed or not, sorted by directory.
	Bundles []Bundle
	// Record has the warnings, and says where each item came from and what changed it.
	Record *filters.Record
	// Err holds every fault. Bundles with no Err of their own are rendered all the same.
	Err error
}

// Items returns the resources of all bundles.
func (r *Result) Items() []*yaml.RNode {
	var items []*yaml.RNode
	for _, b := range r.Bundles {
		items = append(items, b.Items...)
	}
	return items
}

// Shown returns the resources of the bundles that are not Hidden.
func (r *Result) Shown() []*yaml.RNode {
	var items []*yaml.RNode
	for _, b := range r.Bundles {
		if !b.Hidden {
			items = append(items, b.Items...)
		}
	}
	return items
}

// Bundle is one bundle on one cluster.
type Bundle struct {
	// Dir is its directory in the repository, "." for the root. Where that does not tell it from
	// others, a last segment names its options file or its GitRepo, as in apps/web/@prod.yaml.
	Dir string
	// Name is that of Fleet's Bundle object. ForFleet is set if a fleet.yaml or a GitRepo shows that there is one.
	Name     string
	ForFleet bool
	// Hidden is set if Options.Only leaves it out. The Result then has none of its warnings.
	Hidden bool

	Resolution fleetapi.Resolution
	Lifecycle  model.Lifecycle
	// Release and Namespace are those of the Helm release as which Fleet installs any bundle.
	Release, Namespace string
	// Style is "" if the bundle is not deployed, or its settings cannot be read.
	Style Style
	// Chart is zero for a bundle without one.
	Chart Chart
	// Values has all that its templates are given over the chart's defaults. They are shared, and may be secret.
	Values map[string]any
	// Overlays has all the overlays that were applied, in order.
	Overlays []overlay.Name
	// Changes is the part of the Record that its overlays and namespaces made.
	Changes []filters.Change
	// Items are its resources, as they are printed. There are none if Err is set.
	Items []*yaml.RNode
	Err   error

	bundle   *bundle
	overlays []selected
	helm     *helmRun
	// warnings are those of its settings on this cluster.
	warnings []filters.Message
}

// SourceOf returns the file and line of a place in the Resolution.
func (b Bundle) SourceOf(place fleetapi.Place) filters.Source {
	if b.bundle == nil {
		return filters.Source{}
	}
	return b.bundle.selected.SourceOf(place)
}

// Source returns its directory, as messages name it.
func (b Bundle) Source() filters.Source {
	if b.bundle == nil {
		return filters.Source{}
	}
	return b.bundle.repo.folder.Source(b.bundle.dir)
}

// FilesOf returns the files of one of the Overlays, in the order in which they are applied.
func (b Bundle) FilesOf(name overlay.Name) []filters.Source {
	var sources []filters.Source
	for _, chosen := range b.overlays {
		if chosen.Name != name {
			continue
		}
		for _, f := range b.bundle.filesOf(chosen) {
			sources = append(sources, cmp.Or(b.bundle.inline[f.name].Source,
				b.bundle.repo.folder.Source(path.Join(b.bundle.dir, f.name))))
		}
	}
	return sources
}
