package rules

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// isFilledIn reports whether text holds a variable or a template that some later tool replaces.
func isFilledIn(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$(") || strings.Contains(text, "{{")
}

// visitMaps calls visit for n and each node below it that is a map.
func visitMaps(n *yaml.Node, visit func(*yaml.Node)) {
	tree.Walk(n, func(n *yaml.Node) {
		if tree.IsMap(n) {
			visit(n)
		}
	})
}
