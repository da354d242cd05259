package diff

import (
	"regexp"
	"slices"

	"github.com/strata-krm/strata/filters"
)

// contentHash ends the names that hash renames give, and those of kustomize's generators, which avoid vowels.
var contentHash = regexp.MustCompile(`-([0-9a-f]{10}|[24-9bcdfghkmt]{10})$`)

func withoutHash(id filters.ID) filters.ID {
	if isStore(id) {
		id.Name = contentHash.ReplaceAllString(id.Name, "")
	}
	return id
}

func isStore(id filters.ID) bool {
	return id.Group == "" && (id.Kind == "ConfigMap" || id.Kind == "Secret")
}

// rehashed shows a ConfigMap or a Secret whose name follows its content as the lines that changed.
func (c comparison) rehashed(old, current entry) Change {
	isName := func(field filters.Field) bool { return field.Path == "metadata.name" }
	change := c.change(filters.Added, current, slices.DeleteFunc(differences(old, current), isName))
	change.Replaces = old.id.Name
	return change
}
