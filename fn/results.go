package fn

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/tree"
)

// resultsOf returns the results of a ResourceList: the faults in err, then the warnings.
func resultsOf(err error, record *filters.Record) *yaml.Node {
	results := tree.List()
	for _, fault := range filters.Messages(err) {
		results.Content = append(results.Content, resultOf(fault, "error"))
	}
	for _, warning := range record.Warnings {
		results.Content = append(results.Content, resultOf(warning, "warning"))
	}
	return results
}

func resultOf(message filters.Message, severity string) *yaml.Node {
	result := tree.Map()
	set := func(text string, keys ...string) {
		if text == "" {
			return
		}
		if parent, err := tree.Ensure(result, keys[:len(keys)-1]...); err == nil {
			tree.Set(parent, keys[len(keys)-1], tree.String(text))
		}
	}
	set(message.Error(), "message")
	set(severity, "severity")
	set(message.Resource.Kind, "resourceRef", "kind")
	set(message.Resource.Name, "resourceRef", "name")
	set(message.Resource.Namespace, "resourceRef", "namespace")
	set(message.Field, "field", "path")
	set(message.Source.File, "file", "path")
	return result
}
