package build

import (
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// HelmRun is what a build gave to Helm, and what the templates read. A render that fails has one too.
type HelmRun struct {
	Release
	Chart chart.Chart
	// MissingAddOns returns the APIs that the templates did not get, unless those would change nothing.
	MissingAddOns func() []string
	// Unread returns a finding for each value that nothing in the chart reads.
	Unread func() []finding.Finding
	// HelmIgnores, if it is set, tells the files of Chart that the helm command would have left out.
	HelmIgnores func(name string, isDir bool) bool

	// sourceOf names one of the chart's files.
	sourceOf func(name string) finding.Position
	reads    chart.Reads
	// apis has those that the chart's crds/ adds.
	apis []string
	// earlier is the run before this one, in a build with several charts.
	earlier *HelmRun
}

// All returns the runs of the build, the last first. The run may be nil.
func (r *HelmRun) All() (runs []*HelmRun) {
	for ; r != nil; r = r.earlier {
		runs = append(runs, r)
	}
	return runs
}

func (r *HelmRun) holdsOn(cluster chart.Cluster) bool {
	return r == nil || r.reads.HoldOn(r.viewOf(cluster)) && r.earlier.holdsOn(cluster)
}

// IsRandom reports whether a template has called for randomness or the clock. The run may be nil.
func (r *HelmRun) IsRandom() bool { return r != nil && (r.reads.IsRandom() || r.earlier.IsRandom()) }

// ReadFile reports whether the templates read one of the chart's files through .Files.
func (r *HelmRun) ReadFile(name string) bool { return r.reads.File(name) }

// Settings returns the merged values, each with the places that set it.
func (r *HelmRun) Settings() ([]values.Setting, error) {
	merged, err := r.Chart.Merged(r.Values.Given)
	if err != nil {
		return nil, r.Source.Locate(finding.ID{}, err)
	}
	trace := values.Trace{Filled: r.Values.Written, Subcharts: map[tree.Path]bool{}}
	for _, defaults := range r.Chart.Defaults() {
		trace.Subcharts[tree.Keys(defaults.Under...)] = true
		// Helm has read these. If Strata cannot, the values are still right, and lack only their places.
		documents, _, _ := defaults.Documents(new(yamlio.Budget))
		for _, document := range documents {
			layer, _ := values.Layer{Node: document, Source: r.sourceOf(defaults.Path), Kind: values.Defaults}.Respelled()
			trace.Layers = append(trace.Layers, layer.Under(defaults.Under))
		}
	}
	trace.Layers = append(trace.Layers, r.Values.Layers...)
	return trace.Settings(merged), nil
}

func (r *HelmRun) findUnread() (found []finding.Finding) {
	const maxKeysListed = 8
	placesOf := values.Places(r.Values.Layers)
	for _, unread := range r.Chart.Unread(r.Values.Given) {
		places, holdsAnchor := placesOf(unread.Steps)
		if holdsAnchor {
			continue
		}
		warning := tree.Errorf(nil, tree.Path(values.FieldOf(unread.Steps)), "nothing in the chart reads this value")
		warning = warning.WithCode(finding.UnreadValue).Suggesting(unread.Known.Nearest(unread.Steps[len(unread.Steps)-1].Key))
		if known := unread.Known.Len(); warning.Suggestion == "" && 0 < known && known <= maxKeysListed {
			warning = warning.Listing(unread.Known)
		}
		for _, warning.Source = range places {
			found = append(found, warning)
		}
	}
	return found
}
