// Package explain says what a cluster, a resource or a node gets, and why. Each
// report is a view of a render's record, and has the shape that -o json prints.
package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/secret"
)

// ClusterReport says how each bundle came out on a cluster.
type ClusterReport struct {
	Cluster string            `json:"cluster"`
	Labels  map[string]string `json:"labels,omitempty"`
	Bundles []Bundle          `json:"bundles"`
	// Layers are the templates, config file changes, node overrides and renames, which run over all bundles.
	Layers []Layer `json:"layers,omitempty"`
}

// Bundle is one bundle on the cluster.
type Bundle struct {
	Dir            string          `json:"dir"`
	Deployed       bool            `json:"deployed"`
	Reason         string          `json:"reason,omitempty"`
	Style          model.Style     `json:"style,omitempty"`
	Resources      int             `json:"resources"`
	Customizations []Customization `json:"customizations,omitempty"`
	Options        []Option        `json:"options,omitempty"`
	Overlays       []Overlay       `json:"overlays,omitempty"`
	// Layers are the steps of its kustomizations, and of the Strata configs that those run.
	Layers []Layer  `json:"layers,omitempty"`
	Errors []string `json:"errors,omitempty"`

	// prefix starts the paths of its files.
	prefix string
}

// Customization is how one customization fared.
type Customization struct {
	Name    string           `json:"name"`
	Matched bool             `json:"matched"`
	Applied bool             `json:"applied"`
	Reason  string           `json:"reason,omitempty"`
	Source  fielddiff.Source `json:"source"`
}

// Option is a setting of the bundle, after its customizations.
type Option struct {
	Name   string           `json:"name"`
	Value  string           `json:"value"`
	Source fielddiff.Source `json:"source"`
}

// Cluster explains a result.
func Cluster(result *render.Result, cluster model.Cluster) ClusterReport {
	report := ClusterReport{Cluster: cluster.String(), Labels: cluster.Labels, Bundles: []Bundle{}}
	patched := standingByFile(result.Record)
	for _, b := range result.Bundles {
		if b.Hidden {
			continue
		}
		why := b.Why(cluster)
		described := Bundle{
			Dir: b.ID, Deployed: b.Deployed, Reason: why.Skipped, Style: b.Style, Resources: len(b.Items),
			Errors: fielddiff.Messages(b.Err), prefix: b.Home.File + "/",
		}
		for _, d := range why.Decisions {
			described.Customizations = append(described.Customizations, Customization{
				Name: d.Name, Matched: d.Matched, Applied: d.Applied, Reason: d.Reason, Source: fielddiff.Source(d.Source),
			})
		}
		for _, setting := range why.Settings {
			described.Options = append(described.Options,
				Option{setting.Name, secret.HideLogins(setting.Value), fielddiff.Source(setting.Source)})
		}
		described.Overlays = overlaysOf(b, why.Overlays, result.Record, patched)
		described.Layers = layersOf(b.Changes, described.isListed())
		report.Bundles = append(report.Bundles, described)
	}
	hidden := hiddenItems(result)
	report.Layers = layersOf(withStanding(result.Later, standing(result.Record, filters.Conf)),
		func(change filters.Change) bool { return hidden[change.Item] })
	report.hideSecrets(result.Secrets())
	return report
}

// hideSecrets takes secret values out of the names and paths of the report's effects.
func (r ClusterReport) hideSecrets(secrets secret.Set) {
	hide := func(effects []Effect) {
		for i, effect := range effects {
			effects[i].Resource = fielddiff.Resource(secrets.HideInID(filters.ID(effect.Resource)))
			for n, path := range effect.Fields {
				effect.Fields[n] = secrets.HideInName(path)
			}
		}
	}
	layers := slices.Clone(r.Layers)
	for _, b := range r.Bundles {
		layers = append(layers, b.Layers...)
		for _, overlay := range b.Overlays {
			for _, file := range overlay.Files {
				hide(file.Effects)
			}
		}
	}
	for _, layer := range layers {
		hide(layer.Effects)
	}
}

// isListed returns a test for the changes that the bundle's Overlays have.
func (b Bundle) isListed() func(filters.Change) bool {
	files := map[filters.Source]bool{}
	for _, overlay := range b.Overlays {
		for _, file := range overlay.Files {
			files[filters.Source(file.Source)] = true
		}
	}
	return func(change filters.Change) bool {
		return change.Stage == filters.Overlay && files[fileOf(change.Source)]
	}
}

// Print lays the report out.
func (r ClusterReport) Print(page *view.Page) {
	if r.Cluster != "" || len(r.Labels) > 0 {
		page.Heading("Cluster %s", cmp.Or(r.Cluster, "with no name"))
		printLabels(page, r.Labels)
	}
	for _, b := range r.Bundles {
		b.print(page)
	}
	if len(r.Layers) > 0 {
		page.Heading("Then, over all bundles")
	}
	for _, layer := range r.Layers {
		layer.print(page, layer.Source.String())
	}
}

func (l Layer) print(page *view.Page, place string) {
	page.Line(1, view.Plain, layerName(l.Stage, l.Name), place)
	printEffects(page, 2, l.Effects)
}

func printLabels(page *view.Page, labels map[string]string) {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, key+"="+labels[key])
	}
	if len(pairs) > 0 {
		page.Line(1, view.Faint, strings.Join(pairs, ", "))
	}
}

func (b Bundle) print(page *view.Page) {
	switch {
	case len(b.Errors) > 0:
		page.Heading("Bundle %s cannot be rendered", b.Dir)
	case !b.Deployed:
		page.Heading("Bundle %s is not deployed", b.Dir)
		page.Line(1, view.Plain, b.Reason)
	default:
		page.Heading("Bundle %s: "+string(b.Style)+", "+view.Count(b.Resources, "resource"), b.Dir)
	}
	b.printCustomizations(page)
	for _, option := range b.Options {
		page.Line(1, view.Plain, option.Name, option.Value, b.within(option.Source))
	}
	for _, layer := range b.Layers {
		layer.print(page, b.within(layer.Source))
	}
	for _, overlay := range b.Overlays {
		page.Line(1, view.Plain, "overlay", overlay.Name, b.within(overlay.Source))
		for _, file := range overlay.Files {
			page.Line(2, view.Plain, b.within(file.Source))
			if printEffects(page, 3, file.Effects); len(file.Effects) == 0 && len(b.Errors) == 0 {
				page.Line(3, view.Faint, "changes no resource")
			}
		}
	}
}

// within names a place from the bundle's directory, which the heading has.
func (b Bundle) within(source fielddiff.Source) string {
	return strings.TrimPrefix(source.String(), b.prefix)
}

// printCustomizations leaves out those after the last match, which had no say.
func (b Bundle) printCustomizations(page *view.Page) {
	shown := b.Customizations
	for i, c := range b.Customizations {
		if c.Matched {
			shown = b.Customizations[:i+1]
		}
	}
	for _, c := range shown {
		if c.Applied {
			page.Line(1, view.Plain, "customization", c.Name+" applies", b.within(c.Source))
		} else {
			page.Line(1, view.Faint, "passed over", c.Name+": "+c.Reason, b.within(c.Source))
		}
	}
}

func layerName(stage filters.Stage, layer string) string {
	if stage == filters.Namespace {
		return layer
	}
	return string(stage) + " " + layer
}
