package diff

import (
	"slices"

	"github.com/strata-krm/strata/filters"
)

// rehashed shows a ConfigMap or a Secret whose name follows its content as the lines that changed.
func (c comparison) rehashed(old, current entry) Change {
	isName := func(field filters.Field) bool { return field.Path == "metadata.name" }
	change := c.change(filters.Added, current, slices.DeleteFunc(differences(old, current), isName))
	change.Replaces = old.id.Name
	return change
}
