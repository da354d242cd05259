package model

import "github.com/strata-krm/strata/internal/finding"

// Why is how a source came to a bundle's inputs on one cluster.
type Why struct {
	// Skipped says why the cluster does not get the bundle.
	Skipped string
	// Decisions are in the order in which they were tried.
	Decisions []Decision
	Settings  []Setting
	Overlays  []Overlay
	// AwaitsOverlay is set if it has overlays, and only the command line could select one.
	AwaitsOverlay bool
}

// Decision is a part of a bundle's definition that holds for some clusters only, such as a customization.
type Decision struct {
	Name   string
	Source finding.Position
	// Matched says whether its criteria hold, and Applied whether it was used. If it was not, Reason says why.
	Matched, Applied bool
	Reason           string
}

// Setting is an option that chose an input, with the place that set it.
type Setting struct {
	Name, Value string
	Source      finding.Position
}

// Overlay is one that was applied, with the place that selected it and its files in order.
type Overlay struct {
	Name   string
	Source finding.Position
	Files  []finding.Position
}

// Why returns what Explain says, or nothing.
func (b Bundle) Why(cluster Cluster) Why {
	if b.Explain == nil {
		return Why{}
	}
	return b.Explain(cluster)
}
