package render

import (
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// Deployed returns the IDs of the bundles that the cluster gets, but for the Hidden ones.
func (r *Result) Deployed() (ids []string) {
	for _, b := range r.Bundles {
		if b.Deployed && !b.Hidden {
			ids = append(ids, b.ID)
		}
	}
	return ids
}

// WithBundles returns findings about the result with their Bundle set, where that can be told: by the bundle that
// has the fault or the warning, else by its resource, and else by its file. One that several bundles have is repeated.
func (r *Result) WithBundles(findings []finding.Finding) (placed []finding.Finding) {
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Bundle == "" }) {
		return findings
	}
	type said struct {
		source finding.Position
		text   string
	}
	byText, byResource, byHome := map[said][]string{}, map[finding.ID][]string{}, map[string][]string{}
	failedWith := map[string][]string{} // by code; a result may word the like faults of many bundles as one
	for _, b := range r.Bundles {
		for _, fault := range finding.Split(b.Err) {
			failedWith[fault.Code] = append(failedWith[fault.Code], b.ID)
		}
		own := slices.Concat(finding.Split(b.Err), b.warnings)
		if b.output != nil {
			own = append(own, b.output.Record.Warnings...)
		}
		for _, f := range own {
			byText[said{f.Source, f.Text}] = append(byText[said{f.Source, f.Text}], b.ID)
		}
		for _, item := range b.Items {
			byResource[manifest.IDOf(item)] = append(byResource[manifest.IDOf(item)], b.ID)
		}
		if b.Deployed {
			byHome[path.Clean(b.Home.File)] = append(byHome[path.Clean(b.Home.File)], b.ID)
		}
	}
	for _, f := range findings {
		ids := byText[said{f.Source, f.Text}]
		if ids == nil && f.Code != "" && f.Resource == (finding.ID{}) {
			ids = failedWith[f.Code]
		}
		if ids == nil {
			ids = byResource[f.Resource]
		}
		for dir, below := f.Source.File, ""; ids == nil && dir != below; dir, below = path.Dir(dir), dir {
			ids = byHome[dir]
		}
		if f.Bundle != "" || ids == nil {
			ids = []string{f.Bundle}
		}
		for _, f.Bundle = range ids {
			placed = append(placed, f)
		}
	}
	return placed
}
