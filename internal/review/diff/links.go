package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/render"
)

// realDirsOf returns where each linked bundle lies, unless that would give two bundles of a cluster one name.
func realDirsOf(pair render.Pair) map[string]string {
	realDirs, uses := map[string]string{}, map[string]int{}
	for _, b := range slices.Concat(bundlesOf(pair.Old), bundlesOf(pair.New)) {
		realDirs[b.ID] = cmp.Or(b.RealID, b.ID)
	}
	for _, dir := range realDirs {
		uses[dir]++
	}
	maps.DeleteFunc(realDirs, func(link, dir string) bool { return link == dir || uses[dir] > 1 })
	return realDirs
}

// followLinks returns the report with each linked bundle named by where it lies, or nil if there is none.
// Where every cluster has its own link to one bundle, a page then shows a change to that once, and not for each link.
func (g *gatherer) followLinks() *Report {
	if !slices.ContainsFunc(g.outcomes, func(o gathered) bool { return len(o.rest.realDirs) > 0 }) {
		return nil
	}
	followed := newGatherer(g.clusters)
	followed.across = g.across
	for _, o := range g.outcomes {
		followed.add(o.followed(), o.clusters)
	}
	return new(followed.report())
}

func (o gathered) followed() outcome {
	found := o.rest
	var pairs []string
	for _, link := range slices.Backward(slices.Sorted(maps.Keys(found.realDirs))) { // inner ones first
		pairs = append(pairs, link+"/", found.realDirs[link]+"/")
	}
	inText := strings.NewReplacer(pairs...).Replace
	follow := func(dir *string) {
		if target, isLink := found.realDirs[*dir]; isLink {
			*dir = target
		}
	}
	for _, shared := range o.changes {
		change := *shared
		if follow(&change.Bundle); change.relocated != nil {
			change.relocated = new(*change.relocated)
			follow(&change.relocated.Bundle)
		}
		found.changes = append(found.changes, change)
	}
	for _, shared := range o.bundles {
		change := *shared
		follow(&change.Bundle)
		found.bundles = append(found.bundles, change)
	}
	found.deployed = slices.Clone(found.deployed)
	for i := range found.deployed {
		follow(&found.deployed[i])
	}
	found.failures = slices.Clone(found.failures)
	for i := range found.failures {
		failure := &found.failures[i]
		follow(&failure.Bundle)
		failure.Errors = slices.Clone(failure.Errors)
		for n, text := range failure.Errors {
			failure.Errors[n] = inText(text)
		}
	}
	for _, findings := range []*[]finding.Finding{&found.findings, &found.warnings} {
		*findings = slices.Clone(*findings)
		for i, f := range *findings {
			(*findings)[i].Source.File, (*findings)[i].Text = inText(f.Source.File), inText(f.Text)
			follow(&(*findings)[i].Bundle)
		}
	}
	return found
}
