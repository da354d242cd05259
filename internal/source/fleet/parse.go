package fleet

import (
	"regexp"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// readManifests reads every bundle's loose files, and parses those that may matter to other bundles. Only a limit
// stops it: any other fault counts when a bundle turns out to need the file.
func (r *repository) readManifests() error {
	var files []*file
	for _, b := range r.bundles {
		for _, f := range b.baseFiles() {
			// Reading in order makes it always the same file that passes the limit.
			if _, err := r.Folder.Read(f.Entry); err != nil && r.Build.Budget.InputSpent() {
				return err
			}
			files = append(files, f)
		}
	}
	parallel.Each(len(files), func(i int) {
		if r.needsEarlyParse(files[i]) {
			r.parse(files[i])
		}
	})
	var inOrder yamlio.Budget // for the same reason, if aliases have passed theirs
	for i := 0; r.Build.Budget.AliasesSpent() && i < len(files); i++ {
		text, _ := r.Folder.Read(files[i].Entry) // a file that cannot be read has no aliases
		if _, err := inOrder.Parse(text); inOrder.AliasesSpent() {
			return r.Folder.Source(files[i].Path).Locate(finding.ID{}, err)
		}
	}
	return nil
}

func (b *bundle) baseFiles() []*file {
	return slices.DeleteFunc(slices.Clone(b.ordered), func(f *file) bool { return !f.isBase() })
}

func (r *repository) parseAll(files []*file) {
	parallel.Each(len(files), func(i int) { r.parse(files[i]) })
}

// earlyMarks are kept apart, since a pattern that starts with plain text is searched for many times faster.
var earlyMarks = []*regexp.Regexp{
	// These are in the API groups and annotations of configs, carriers and local items.
	regexp.MustCompile(`strata\.krm`), regexp.MustCompile(`kubensync\.com`),
	regexp.MustCompile(`config\.k`), regexp.MustCompile(`kpt\.dev`),
	// An escape could spell those in another way. \u003c and \u003e, which Go writes for < and >, could not.
	regexp.MustCompile(`\\(x|u00[^3]|U|\r|\n)`),
	// So does UTF-16.
	regexp.MustCompile(`\x00`),
	// The aliases of an anchor count against one limit for all files.
	regexp.MustCompile(`&[^\s&]`),
}

// needsEarlyParse reports whether a file may count even if no bundle deploys its resources.
func (r *repository) needsEarlyParse(f *file) bool {
	text, err := r.Folder.Read(f.Entry)
	return err != nil || slices.ContainsFunc(earlyMarks, func(mark *regexp.Regexp) bool { return mark.Match(text) })
}
