package bundle

import (
	"errors"
	"path"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
)

// explainHelmIgnore says, of each fault in a file that helm would have left out, why that file was read.
func (b *builder) explainHelmIgnore(loaded chart.Chart, err error) error {
	dir := b.recipe.chart.local
	if err == nil || dir == nil || !dir.IsDir {
		return err
	}
	list := b.repo.folder.Child(dir, ".helmignore")
	if list == nil {
		return err
	}
	rules, _ := b.repo.folder.Read(list) // without them, the faults only lack the hint
	ignored := map[string]bool{}
	for _, name := range loaded.HelmIgnored(rules) {
		ignored[b.repo.folder.Source(path.Join(dir.Path, name)).File] = true
	}
	var faults []error
	for _, fault := range filters.Messages(err) {
		if ignored[fault.Source.File] {
			fault.Text += "; .helmignore lists this file, but Fleet does not read that, so list it in .fleetignore"
		}
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}
