package render

import (
	"io/fs"

	"github.com/strata-krm/strata/filters"
)

// files offers the repository to the stages, for the inventories that configs name.
func (r *Repository) files() filters.Files {
	return filters.Files{Dir: ".", Read: func(name string) ([]byte, filters.Source, error) {
		entry := r.folder.Find(name)
		if entry == nil || entry.IsDir {
			return nil, filters.Source{}, fs.ErrNotExist
		}
		text, err := r.folder.Read(entry)
		return text, r.folder.Source(name), err
	}}
}
