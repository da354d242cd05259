package fleet

import (
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// readManifests parses every bundle's loose files, on all cores. Only a limit
// stops it: any other fault counts when a bundle turns out to need the file.
func (r *repository) readManifests() error {
	var files []*file
	for _, b := range r.bundles {
		for _, f := range b.ordered {
			if !f.isLoose() || folder.IsBelow(overlaysDir, f.name) {
				continue
			}
			// Reading in order makes it always the same file that passes the limit.
			if _, err := r.Folder.Read(f.Entry); err != nil && r.Build.Budget.InputSpent() {
				return err
			}
			files = append(files, f)
		}
	}
	parallel.Each(len(files), func(i int) { r.parse(files[i]) })
	var inOrder yamlio.Budget // for the same reason, if aliases have passed theirs
	for i := 0; r.Build.Budget.AliasesSpent() && i < len(files); i++ {
		text, _ := r.Folder.Read(files[i].Entry) // a file that cannot be read has no aliases
		if _, err := inOrder.Parse(text); inOrder.AliasesSpent() {
			return r.Folder.Source(files[i].Path).Locate(finding.ID{}, err)
		}
	}
	return nil
}
