package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/manifest"
)

// ID identifies a resource, whatever its API version.
type ID struct {
	Group, Kind, Namespace, Name string
}

// IDOf returns the identity that item has now.
func IDOf(item *yaml.RNode) ID {
	group, _ := manifest.GroupVersion(item)
	return ID{Group: group, Kind: manifest.Kind(item), Namespace: manifest.Namespace(item), Name: manifest.Name(item)}
}

// String returns Kind/namespace/name, without the parts that are empty.
func (id ID) String() string {
	text := id.Kind
	for _, part := range []string{id.Namespace, id.Name} {
		if text != "" && part != "" {
			text += "/"
		}
		text += part
	}
	return text
}
