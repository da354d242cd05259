// Package values makes a bundle's Helm values for a cluster, as Fleet does before it installs.
package values

import (
	"encoding/json"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Map holds values as Helm gets them from Fleet: as decoded JSON, in which every number is a float.
type Map = map[string]any

// Decode returns the values in a map, which may be nil.
func Decode(n *yaml.Node) Map {
	values := Map{}
	if tree.IsMap(n) {
		_ = json.Unmarshal([]byte(tree.JSON(n)), &values) // tree.JSON is valid
	}
	return values
}

// Merge returns over on top of base: maps merge, and all else replaces. It changes neither.
func Merge(base, over Map) Map { return loader.MergeMaps(base, over) }

// Set is `helm --set`. It changes into, and the maps and lists in it.
func Set(into Map, assignments string) error { return strvals.ParseInto(assignments, into) }

// SetString is `helm --set-string`.
func SetString(into Map, assignments string) error { return strvals.ParseIntoString(assignments, into) }

// SetLiteral is `helm --set-literal`.
func SetLiteral(into Map, assignment string) error { return strvals.ParseLiteralInto(assignment, into) }

// mapStrings copies value, with each string that is the value of a key replaced.
func mapStrings(value any, replace func(string) string) any {
	switch value := value.(type) {
	case Map:
		copied := make(Map, len(value))
		for key, field := range value {
			if text, ok := field.(string); ok {
				copied[key] = replace(text)
			} else {
				copied[key] = mapStrings(field, replace)
			}
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = mapStrings(element, replace)
		}
		return copied
	default:
		return value
	}
}

// Parse returns the one map of a values file, or nil if it is empty.
func Parse(budget *yamlio.Budget, text []byte) (*yaml.Node, error) {
	document, err := fleetapi.Document(budget, text)
	if document != nil && !tree.IsMap(document) {
		return nil, tree.Errorf(document, "", "values must be a map, not %s", tree.Shape(document))
	}
	return document, err
}
