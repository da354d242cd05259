package bundle

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// hideBundles marks those that no pattern of Options.Only matches.
func (r *Repository) hideBundles() {
	for _, b := range r.bundles {
		b.hidden = len(r.options.Only) > 0 && !slices.ContainsFunc(r.options.Only, b.matches)
	}
}

// matches compares a pattern with the bundle's name, its directory, the last segment of that, and each directory above.
func (b *bundle) matches(pattern string) bool {
	names := []string{b.name, path.Base(b.dir)}
	for dir := b.dir; dir != "."; dir = path.Dir(dir) {
		names = append(names, dir)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		matched, _ := path.Match(path.Clean(pattern), name)
		return matched
	})
}

// CheckOnly refuses each pattern of Options.Only that matches no bundle in any of the versions, which may be nil.
func CheckOnly(patterns []string, versions ...*Repository) error {
	var bundles []*bundle
	var known []string
	for _, r := range versions {
		if r != nil {
			bundles = append(bundles, r.bundles...)
		}
	}
	for _, b := range bundles {
		known = append(known, b.dir, path.Base(b.dir))
	}
	slices.Sort(known)
	known = slices.Compact(known)
	var faults []error
	for _, pattern := range patterns {
		if !slices.ContainsFunc(bundles, func(b *bundle) bool { return b.matches(pattern) }) {
			faults = append(faults, filters.Source{Stream: "--bundle"}.Messagef(filters.ID{}, "",
				"%q matches no bundle; %s", pattern, structs.Suggest(pattern, known)))
		}
	}
	return errors.Join(faults...)
}

// narrow takes out what is said only of hidden bundles. They are rendered all the same, since others depend on them.
func (c *clusterRun) narrow() {
	if len(c.repo.options.Only) == 0 {
		return
	}
	ofShown, ofHidden := map[filters.Message]bool{}, map[filters.Message]bool{}
	var failed []string
	shownFailed := false
	for i, b := range c.builds {
		described := c.result.Bundles[i]
		said := ofShown
		if described.Hidden {
			said = ofHidden
		}
		for _, warning := range described.warnings {
			said[warning] = true
		}
		for j := 0; b.record != nil && j < len(b.record.Warnings); j++ {
			said[b.record.Warnings[j]] = true
		}
		if described.Err != nil {
			failed, shownFailed = append(failed, described.Dir), shownFailed || !described.Hidden
		}
	}
	isHidden := func(message filters.Message) bool {
		at, known := c.indexAt(message.Source)
		return !ofShown[message] && (ofHidden[message] || known && c.bundles[at].hidden)
	}
	record := c.result.Record
	record.Warnings = slices.DeleteFunc(record.Warnings, isHidden)
	record.Accepted = slices.DeleteFunc(record.Accepted, isHidden)
	if len(failed) > 0 && !shownFailed {
		c.faults = nil
		record.Warn(filters.Source{Stream: "--bundle"}.Messagef(filters.ID{}, "",
			"%s that it leaves out cannot be rendered, so the others do not see their CRDs and resources: %s",
			view.Count(len(failed), "bundle"), someOf(failed)).WithCode(finding.HiddenFailure))
	}
}

func someOf(names []string) string {
	if len(names) > 3 {
		names = append(names[:3:3], "...")
	}
	return strings.Join(names, ", ")
}
