package selection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Choice is what a bundle or a part gets on one cluster.
type Choice struct {
	Bundle     *Bundle
	Cluster    model.Cluster
	Resolution fleetapi.Resolution
	// Overlays are applied in this order. There are none if it is not deployed.
	Overlays []Overlay
	// Parts has the choices of a deployed bundle's parts, inner ones first.
	Parts []Choice
	Key   Key

	// Warnings and Err include those of the parts.
	Warnings []filters.Message
	Err      error
}

// Overlay is a selected overlay.
type Overlay struct {
	overlay.Name
	// ByFleet is set if fleet.yaml selected it.
	ByFleet bool
	// Missing is set if it has no files, which the lenient policy lets pass.
	Missing bool
}

// Key is the same for the choices of one bundle that do the same to its resources.
type Key struct {
	Deploy                      bool
	Namespace, DefaultNamespace string
	overlays, parts             string
}

// Choose works out what b gets on cluster, as a bundle of repo. If cluster is nil, the
// nearest spec.cluster holds. The repo may be nil too. The bundle must have no Err.
func (b *Bundle) Choose(cluster *model.Cluster, repo *fleetapi.GitRepo) Choice {
	c := Choice{Bundle: b}
	switch {
	case cluster != nil:
		c.Cluster = *cluster
	case b.clusterConfig != nil:
		c.Cluster, c.Warnings = b.clusterConfig.cluster(), slices.Clip(b.clusterWarnings)
	}
	c.Resolution = b.Settings.In(repo).Resolve(c.Cluster)
	c.Key = Key{
		Deploy: c.Resolution.Deploy, Namespace: c.Resolution.Namespace.Value,
		DefaultNamespace: c.Resolution.DefaultNamespace.Value,
	}
	if cluster == nil && b.clusterConfig == nil {
		c.warnOfNoCluster()
	}
	if !c.Key.Deploy {
		return c
	}
	for _, note := range c.Resolution.Warnings {
		c.Warnings = append(c.Warnings, b.Source.Place(note))
	}
	c.chooseOverlays()
	for _, part := range b.parts {
		inner := part.Choose(cluster, nil)
		c.Parts, c.Key.parts = append(c.Parts, inner), c.Key.parts+fmt.Sprintf("%#v", inner.Key)
		c.Warnings = append(c.Warnings, inner.Warnings...)
		c.Err = errors.Join(c.Err, inner.Err, inner.RefuseGenerators())
	}
	return c
}

func (c *Choice) warnOfNoCluster() {
	if verdicts := c.Resolution.Verdicts(); len(verdicts) > 0 {
		c.Warnings = append(c.Warnings, c.Bundle.SourceOf(verdicts[0].Place).Messagef(filters.ID{}, "",
			"these customizations are matched against a cluster with no name and no labels; "+
				"give one with --clusters or spec.cluster").WithCode(finding.NoCluster))
	}
}

// chooseOverlays lists the overlays of the customizations, then those of the configs, and then the caller's.
func (c *Choice) chooseOverlays() {
	b := c.Bundle
	for _, selected := range c.Resolution.Overlays {
		fromStrata := selected.FromStrata()
		c.add(Overlay{
			Name: overlay.Name{Name: selected.Name, Source: b.SourceOf(selected.Place)}, ByFleet: !fromStrata,
		},
			fromStrata && b.configs[selected.Config-1].isEverywhere())
	}
	for _, config := range b.configs {
		for i, name := range config.spec.Overlays {
			source := config.sourceOf(tree.Items(config.node, "overlays")[i])
			c.add(Overlay{Name: overlay.Name{Name: name, Source: source}}, config.isEverywhere())
		}
	}
	for _, name := range b.selector.input.Overlays {
		c.add(Overlay{Name: name}, true)
	}
}

// add selects an overlay. One that is selected everywhere need exist in only one bundle.
func (c *Choice) add(selected Overlay, everywhere bool) {
	b, s, name := c.Bundle, c.Bundle.selector, selected.Name.Name
	selected.Missing = !b.overlayNames[path.Clean(name)]
	switch {
	case !selected.Missing:
	case everywhere && s.overlayNames[path.Clean(name)]:
		return
	case everywhere && len(s.byDir) > 1:
		c.mistake(selected.Source.Messagef(filters.ID{}, "",
			"no bundle has the overlay %q; %s", name, suggest(name, s.overlayNames)))
	default:
		c.mistake(selected.Source.Messagef(filters.ID{}, "",
			"overlay %q has no files in %s, which Fleet would ignore; %s",
			name, path.Join(s.input.Label, b.Dir, overlaysDir, name), suggest(name, b.overlayNames)))
	}
	c.Overlays = append(c.Overlays, selected)
	c.Key.overlays += fmt.Sprintf("%q%t", name, selected.ByFleet)
}

func (c *Choice) mistake(missing filters.Message) {
	record := filters.Record{Policy: c.Bundle.selector.policy}
	c.Err = errors.Join(c.Err, record.Mistake(missing.WithCode(finding.MissingOverlay)))
	c.Warnings = append(c.Warnings, record.Warnings...)
}

func suggest(name string, known map[string]bool) string {
	return structs.Suggest(name, slices.Collect(maps.Keys(known)))
}

// RefuseGenerators refuses a choice that asks for a chart or a kustomization, for a caller that has only resources.
func (c Choice) RefuseGenerators() error {
	options := c.Resolution
	if setting := cmp.Or(options.Helm.Chart, options.Helm.Repo, options.KustomizeDir); setting.Value != "" &&
		options.Deploy {
		return c.Bundle.SourceOf(setting.Place).Messagef(filters.ID{}, "",
			"a Helm or kustomize bundle cannot be built from items; render its directory with spec.source or `strata "+
				"render`")
	}
	return nil
}

// WarnIfIdle speaks up for a resource in an overlays/ directory when nothing shows that the user meant that for Strata.
func (c Choice) WarnIfIdle(record *filters.Record, resource *yaml.RNode) {
	b := c.Bundle
	hasCustomizations := func(c *Config) bool { return len(c.spec.TargetCustomizations) > 0 }
	if len(c.Overlays) == 0 && b.FleetFile == nil && !slices.ContainsFunc(b.configs, hasCustomizations) {
		record.Warn(record.Messagef(resource, "",
			"all in %s is taken for overlay files and is not deployed, and no overlay is selected",
			path.Join(b.selector.input.Label, b.Dir, overlaysDir)).WithCode(finding.IdleOverlays))
	}
}
