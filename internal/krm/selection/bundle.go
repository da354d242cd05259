package selection

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// Bundle is a directory with overlays and options of its own. A part is one that
// a config makes below the top of a bundle; its resources go on to that bundle's overlays.
type Bundle struct {
	Dir string
	// Source names its fleet.yaml, or else what stands for it.
	Source filters.Source
	// FleetFile is nil if it has none.
	FleetFile *overlay.File

	// Inline holds the files that configs and carriers supply, by their paths inside Dir.
	Inline map[string]overlay.File
	// Settings are its fleet.yaml and its configs' customizations.
	Settings fleetapi.Config
	// Warnings and Err are about its settings, and hold on every cluster.
	Warnings []filters.Message
	Err      error

	selector *Selector
	// outer is set on a part, and parts on the bundle that holds them at any depth.
	outer *Bundle
	parts []*Bundle
	// configs select for it, in the order of fleetapi.Place.Config.
	configs []*Config
	// overlayNames has every directory below its overlays/.
	overlayNames map[string]bool

	clusterConfig   *Config
	clusterWarnings []filters.Message
}

// Configs returns those that select for b.
func (b *Bundle) Configs() []*Config { return b.configs }

// Parts returns the parts of b.
func (b *Bundle) Parts() []*Bundle { return b.parts }

// SourceOf returns the file and line of a place in the Settings.
func (b *Bundle) SourceOf(place fleetapi.Place) filters.Source {
	if place.FromStrata() {
		return b.configs[place.Config-1].Origin.Source.At(place.Line)
	}
	return b.Source.At(place.Line)
}

// scope reaches b's directory, even one that is named functions.
func (b *Bundle) scope() scope.Scope { return scope.Of(path.Join(b.Dir, "functions", "-")) }

func (b *Bundle) top() *Bundle {
	for b.outer != nil {
		b = b.outer
	}
	return b
}

func (b *Bundle) noteOverlay(inside string) {
	for dir := path.Dir(inside); dir != "."; dir = path.Dir(dir) {
		b.overlayNames[dir], b.selector.overlayNames[dir] = true, true
	}
}

// complete reads the settings, once all files and configs are known.
func (b *Bundle) complete(everywhere []*Config) {
	// inner ones first
	slices.SortStableFunc(b.parts, func(x, y *Bundle) int { return cmp.Compare(len(y.Dir), len(x.Dir)) })
	if b.outer == nil || len(b.overlayNames) > 0 {
		b.configs = append(b.configs, everywhere...)
	}
	b.clusterConfig = b.selector.nearestCluster(b)
	var err error
	if b.FleetFile != nil {
		b.Source = b.FleetFile.Source
		b.Settings, err = b.readFleetFile()
	}
	for _, c := range b.configs {
		b.Settings = b.Settings.Append(c.spec.TargetCustomizations, tree.Get(c.node, "targetCustomizations"), c.Origin.Source)
	}
	b.Err = errors.Join(b.Err, b.Source.Locate(filters.ID{}, err))
	for _, note := range b.Settings.Notes() {
		b.Warnings = append(b.Warnings, b.Source.Place(note))
	}
	if top := b.top(); top != b {
		top.Warnings, top.Err = append(top.Warnings, b.Warnings...), errors.Join(top.Err, b.Err)
	}
}

func (b *Bundle) readFleetFile() (fleetapi.Config, error) {
	lenient := b.selector.policy == filters.Lenient
	switch documents := b.FleetFile.Documents; len(documents) {
	case 0:
		return fleetapi.Read(b.selector.input.Budget, b.FleetFile.Text, lenient)
	case 1:
		return fleetapi.ReadNode(asWritten(documents[0]), lenient)
	default:
		return fleetapi.Config{}, tree.Errorf(documents[1].YNode(), "", "the file must hold one document")
	}
}

func asWritten(item *yaml.RNode) *yaml.Node { return host.AsWritten(tree.Clone(item.YNode())) }
