package explain

import (
	"fmt"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// Overlay is an overlay that was applied.
type Overlay struct {
	Name string `json:"name"`
	// Source is where it was selected.
	Source fielddiff.Source `json:"source"`
	Files  []File           `json:"files"`
}

// File is a file of an overlay.
type File struct {
	Source  fielddiff.Source `json:"source"`
	Effects []Effect         `json:"effects,omitempty"`
}

// Layer is one step of a render, such as a kustomization, a node override or a rename.
type Layer struct {
	Stage   filters.Stage    `json:"stage"`
	Name    string           `json:"name"`
	Source  fielddiff.Source `json:"source"`
	Effects []Effect         `json:"effects"`
}

// Effect is what a file or a layer did to a resource.
type Effect struct {
	Action   filters.Action     `json:"action"`
	Resource fielddiff.Resource `json:"resource"`
	Fields   []string           `json:"fields,omitempty"`
}

func effectOf(change filters.Change) Effect {
	effect := Effect{Action: change.Action, Resource: fielddiff.Resource(change.Resource)}
	if change.Action != filters.Added {
		for _, field := range change.Fields {
			effect.Fields = append(effect.Fields, field.Path)
		}
	}
	return effect
}

// fileOf returns the file that a place is in. The output of a template counts as its file.
func fileOf(source filters.Source) filters.Source {
	if source.Line = 0; source.Stream == build.RenderedStream {
		source.Stream = ""
	}
	return source
}

// overlaysOf describes the overlays of a bundle. patched has what their files did in an earlier run.
func overlaysOf(
	b render.Bundle, applied []model.Overlay, record *filters.Record, patched map[filters.Source][]Effect,
) []Overlay {
	changed, given := map[filters.Source][]Effect{}, map[filters.Source][]Effect{}
	for _, change := range b.Changes {
		if file := fileOf(change.Source); change.Stage == filters.Overlay {
			changed[file] = append(changed[file], effectOf(change))
		}
	}
	// A file of templates/ is replaced before Helm renders it, which leaves only the origin.
	for _, item := range b.Items {
		if source := record.Origin(item).Source; source.Stream == build.RenderedStream {
			given[fileOf(source)] = append(given[fileOf(source)],
				Effect{Action: filters.Added, Resource: fielddiff.Resource(manifest.IDOf(item))})
		}
	}
	var overlays []Overlay
	for _, one := range applied {
		overlay := Overlay{Name: one.Name, Source: fielddiff.Source(one.Source), Files: []File{}}
		for _, file := range one.Files {
			effects := slices.Concat(given[file], patched[file], changed[file])
			overlay.Files = append(overlay.Files, File{fielddiff.Source(file), effects})
		}
		overlays = append(overlays, overlay)
	}
	return overlays
}

// layersOf gathers changes by what made them. It leaves out namespaces, which the options show.
func layersOf(changes []filters.Change, leaveOut func(filters.Change) bool) []Layer {
	type key struct {
		stage  filters.Stage
		layer  string
		source filters.Source
	}
	var layers []Layer
	places := map[key]int{}
	for _, change := range changes {
		if change.Stage == filters.Namespace || leaveOut(change) {
			continue
		}
		k := key{change.Stage, change.Layer, change.Source}
		if _, known := places[k]; !known {
			places[k] = len(layers)
			layers = append(layers, Layer{Stage: k.stage, Name: k.layer, Source: fielddiff.Source(k.source)})
		}
		layers[places[k]].Effects = append(layers[places[k]].Effects, effectOf(change))
	}
	return layers
}

func printEffects(page *view.Page, depth int, effects []Effect) {
	const maxEffects, maxFields = 10, 2
	page.AtMost(maxEffects, depth, func() {
		for _, effect := range effects {
			text := fmt.Sprint(effect.Action, " ", effect.Resource)
			switch {
			case len(effect.Fields) > 0:
				text += ": " + view.Some(effect.Fields, maxFields)
			case effect.Action == filters.Changed || effect.Action == filters.Replaced:
				text = "left " + effect.Resource.String() + " as it was"
			}
			page.Line(depth, fielddiff.MarkOf(effect.Action), text)
		}
	})
}
