package diff

import (
	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/report/webpage"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// ProjectChange is a change to the project file. That says what is checked, so a reviewer must see it.
type ProjectChange struct {
	File   string            `json:"file"`
	Fields []fielddiff.Field `json:"fields"`
}

// projectChange returns nil if there is none.
func projectChange(options Options) *ProjectChange {
	if fields := optionChanges(options.Projects[0], options.Projects[1]); len(fields) > 0 {
		return &ProjectChange{options.ProjectFile, fields}
	}
	return nil
}

func (c *ProjectChange) print(page *view.Page) {
	if c != nil {
		page.Heading("What Strata checks")
		page.Line(1, view.Changed, c.File)
		printBody(page, nil, c.Fields, false)
	}
}

func (c *ProjectChange) entries() []webpage.Entry {
	if c == nil {
		return nil
	}
	entry := changeEntry(filters.Changed, nil, c.Fields)
	entry.Subject = c.File
	return []webpage.Entry{entry}
}
