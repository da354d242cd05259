package bundle

import (
	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/parallel"
	"github.com/strata-krm/strata/internal/yamlio"
)

// readManifests parses every bundle's loose files, on all cores. Only a limit
// stops it: any other fault counts when a bundle turns out to need the file.
func (r *Repository) readManifests() error {
	var files []*file
	for _, b := range r.bundles {
		for _, f := range b.ordered {
			if f.isLoose() && !isBelow(overlaysDir, f.name) {
				files = append(files, f)
			}
		}
	}
	// Reading in order makes it always the same file that passes the limit.
	texts, read := make([][]byte, len(files)), make(chan *file, len(files))
	var overLimit error
	go func() {
		defer close(read)
		for i, f := range files {
			var err error
			if texts[i], err = r.folder.Read(f.Entry); err != nil && r.options.Budget.InputSpent() {
				overLimit = err
				return
			}
			read <- f
		}
	}()
	parallel.Each(len(files), func(int) {
		if f, ok := <-read; ok {
			r.parse(f)
		}
	})
	if overLimit != nil {
		return overLimit
	}
	if !r.options.Budget.AliasesSpent() {
		return nil
	}
	var inOrder yamlio.Budget
	for i, f := range files {
		if _, err := inOrder.Parse(texts[i]); inOrder.AliasesSpent() {
			return r.folder.Source(f.Path).Locate(filters.ID{}, err)
		}
	}
	return nil
}
