package bundle

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Settings returns the merged values of the bundle's templates, each with the places that set it.
// It has them even if the templates failed, and has none for a bundle without templates.
func (b Bundle) Settings() ([]values.Setting, error) {
	run := b.helm
	if run == nil {
		return nil, nil
	}
	merged, err := run.chart.Merged(run.given)
	if err != nil {
		return nil, run.source.Locate(filters.ID{}, err)
	}
	trace := values.Trace{Filled: run.filled, Subcharts: map[tree.Path]bool{}}
	for _, defaults := range run.chart.Defaults() {
		trace.Subcharts[tree.Keys(defaults.Under...)] = true
		// Helm has read these. If Strata cannot, the values are still right, and lack only their places.
		documents, _, _ := defaults.Documents(new(yamlio.Budget))
		for _, document := range documents {
			layer, _ := values.Layer{Node: document, Source: run.sourceOf(defaults.Path),
				Kind: values.Defaults}.Respelled()
			trace.Layers = append(trace.Layers, layer.Under(defaults.Under))
		}
	}
	trace.Layers = append(trace.Layers, withCustomizations(run.layers, b.Resolution)...)
	return trace.Settings(merged), nil
}

// withCustomizations names the customization of each layer. The inline values start each one's layers.
func withCustomizations(layers []values.Layer, resolution fleetapi.Resolution) []values.Layer {
	layers = slices.Clone(layers)
	owner, next := "", resolution.Helm.Values
	for i, layer := range layers {
		if layer.Kind == values.Inline {
			if i > 0 {
				owner = customizationOf(next[0], resolution)
			}
			next = next[1:]
		}
		if layer.Kind == values.Inline || layer.Kind == values.File {
			layers[i].Owner = owner
		}
	}
	return layers
}

// customizationOf returns the name of the last customization that starts above the values.
func customizationOf(given fleetapi.Values, resolution fleetapi.Resolution) string {
	place := given.Place
	if len(given.Files) > 0 {
		place = given.Files[0].Place
	}
	var nearest fleetapi.Verdict
	for _, verdict := range resolution.Verdicts() {
		if verdict.Applied && verdict.Config == place.Config && nearest.Line <= verdict.Line &&
			verdict.Line <= place.Line {
			nearest = verdict
		}
	}
	return nearest.Name
}

func (run *helmRun) warnOfUnread(record *filters.Record) {
	const maxKeysListed = 8
	for _, unread := range run.chart.Unread(run.given) {
		places, holdsAnchor := values.Places(run.layers, unread.Steps)
		if holdsAnchor {
			continue
		}
		text := "nothing in the chart reads this value"
		advice := structs.Suggest(unread.Steps[len(unread.Steps)-1].Key, unread.Known)
		if strings.HasSuffix(advice, "?") || 0 < len(unread.Known) && len(unread.Known) <= maxKeysListed {
			text += "; " + advice
		}
		for _, place := range places {
			record.Warn(place.Messagef(filters.ID{}, values.FieldOf(unread.Steps), "%s",
				text).WithCode(finding.UnreadValue))
		}
	}
}

// warnOfValuesWithoutChart speaks up for helm.values in a bundle that has no templates to read them.
func (b *builder) warnOfValuesWithoutChart() {
	if !b.repo.options.Thorough || b.recipe.values != nil {
		return
	}
	layers := b.recipe.choice.Resolution.Helm.Values
	at := slices.IndexFunc(layers, func(layer fleetapi.Values) bool {
		return len(layer.Files) > 0 || layer.Inline != nil && len(layer.Inline.Content) > 0
	})
	if at >= 0 {
		b.record.Warn(b.messagef(layers[at].Place, "helm",
			"nothing reads these values, since the bundle has no chart and no templates/").WithCode(
			finding.UnreadValue))
	}
}
