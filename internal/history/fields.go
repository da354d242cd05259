package history

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// FieldsBetween compares two versions of a resource. The result shares no node with them.
func FieldsBetween(before, after *yaml.Node) []filters.Field {
	var fields []filters.Field
	for _, difference := range tree.Diff(before, after) {
		fields = append(fields, filters.Field{
			Path: string(difference.Path), Old: tree.Clone(difference.Old), New: tree.Clone(difference.New),
		})
	}
	return fields
}
