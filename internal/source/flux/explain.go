package flux

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// whyOf says which bundle has made n, and which of some fields of its spec are set.
func whyOf(n *node, fields ...string) (why model.Why) {
	o := n.object
	if n.parent != nil {
		why.Settings = append(why.Settings, model.Setting{Name: "made by", Value: n.parent.Name, Source: o.Source})
	}
	for _, field := range fields {
		value := o.get(strings.Split(field, ".")...)
		text := tree.Text(value)
		if tree.IsMap(value) {
			text = o.target(sourceGroup, value).String()
		}
		if text != "" {
			why.Settings = append(why.Settings, model.Setting{Name: field, Value: text, Source: o.at(value)})
		}
	}
	return why
}

// optionsOf returns the fields of an object's spec that change what Flux does with the same resources.
// A diff shows all its other fields as those of a resource.
func optionsOf(o object, fields []string) *yaml.Node {
	options := tree.Map()
	for _, field := range fields {
		if value := o.get(field); value != nil {
			tree.Set(options, field, value)
		}
	}
	return options
}

func kustomizationOptions() []string { return []string{"prune", "deletionPolicy", "force", "suspend"} }

func releaseOptions() []string { return []string{"suspend"} }
