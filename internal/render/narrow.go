package render

import (
	"cmp"
	"errors"
	"iter"
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// hides reports whether Options.Only leaves a bundle out.
func (r *Repository) hides(b *source.Bundle) bool {
	shows := func(pattern string) bool { return matches(b, pattern) }
	return len(r.options.Only) > 0 && !slices.ContainsFunc(r.options.Only, shows)
}

// matches compares a pattern with the bundle's name, its directory, the last segment of that, and each directory above.
func matches(b *source.Bundle, pattern string) bool {
	names := []string{b.Name, path.Base(cmp.Or(b.Dir, b.ID))}
	for dir := b.ID; dir != "."; dir = path.Dir(dir) {
		names = append(names, dir)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		matched, _ := path.Match(path.Clean(pattern), name)
		return matched
	})
}

// CheckOnly refuses each pattern of Options.Only that matches no bundle in any of the versions, which may be nil.
func CheckOnly(patterns []string, versions ...*Repository) error {
	var known []string
	for _, r := range versions {
		if r == nil || len(patterns) == 0 {
			continue
		}
		for b := range r.allBundles(r.Clusters()) {
			known = append(known, cmp.Or(b.Dir, b.ID), path.Base(cmp.Or(b.Dir, b.ID)))
			patterns = slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return matches(b, pattern) })
			if len(patterns) == 0 {
				break
			}
		}
	}
	var faults []error
	for _, pattern := range patterns {
		faults = append(faults, finding.Position{Stream: "--bundle"}.Messagef(finding.ID{}, "",
			"%q matches no bundle; %s", pattern, structs.Suggest(pattern, known)))
	}
	return errors.Join(faults...)
}

// narrow takes out what is said only of hidden bundles. They are rendered all the same, since others depend on them.
func (c *clusterRun) narrow() {
	if len(c.repo.options.Only) == 0 {
		return
	}
	ofShown, ofHidden := map[finding.Finding]bool{}, map[finding.Finding]bool{}
	var failed []string
	shownFailed := false
	for b := range c.bundles {
		said := ofShown
		if b.Hidden {
			said = ofHidden
		}
		for _, warning := range b.warnings {
			said[warning] = true
		}
		for i := 0; b.output != nil && i < len(b.output.Record.Warnings); i++ {
			said[b.output.Record.Warnings[i]] = true
		}
		if b.Err != nil {
			failed, shownFailed = append(failed, b.ID), shownFailed || !b.Hidden
		}
	}
	isHidden := func(f finding.Finding) bool {
		holder := c.bundleAt(f.Source)
		return !ofShown[f] && (ofHidden[f] || holder != nil && holder.Hidden)
	}
	record := c.result.Record
	record.Warnings = slices.DeleteFunc(record.Warnings, isHidden)
	record.Accepted = slices.DeleteFunc(record.Accepted, isHidden)
	c.result.Doubts = slices.DeleteFunc(slices.Clone(c.result.Doubts), isHidden)
	if len(failed) > 0 && !shownFailed {
		c.faults = nil
		record.Warn(finding.Position{Stream: "--bundle"}.Messagef(finding.ID{}, "",
			"%s that it leaves out cannot be rendered, so the others do not see their CRDs and resources: %s",
			view.Count(len(failed), "bundle"), view.Some(failed, 3)).WithCode(finding.HiddenFailure))
	}
}

// allBundles yields each bundle that one of clusters is offered. It builds only where builds name more bundles.
func (r *Repository) allBundles(clusters []model.Cluster) iter.Seq[*source.Bundle] {
	return func(yield func(*source.Bundle) bool) {
		seen := map[*source.Bundle]bool{}
		for _, g := range r.group(clusters) {
			plan := g.plan
			if plan.Revise != nil {
				c := g.newRun()
				c.settle()
				plan = c.settled
			}
			for _, b := range plan.Bundles {
				if !seen[b] && !yield(b) {
					return
				}
				seen[b] = true
			}
		}
	}
}
