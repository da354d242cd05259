package patch

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// In RFC 6901, an empty token names the key "". The library takes it for the map itself, so it is
// given documents and pointers in which that key has a filler, as has each key that is only fillers.
const filler = "\x00"

func needsFiller(key string) bool { return strings.Trim(key, filler) == "" }

func escapedJSON(n *yaml.Node) string {
	n = tree.Clone(n)
	tree.Walk(n, func(m *yaml.Node) {
		for key := range tree.Pairs(m) {
			if needsFiller(key.Value) {
				tree.SetText(key, key.Value+filler)
			}
		}
	})
	return tree.JSON(n)
}

func escapePointer(pointer string) string {
	tokens := strings.Split(pointer, "/")
	for i, token := range tokens {
		if i > 0 && needsFiller(token) {
			tokens[i] += filler
		}
	}
	return strings.Join(tokens, "/")
}

func unescapeKeys(value any) any {
	switch value := value.(type) {
	case object:
		fields := make(object, len(value))
		for key, field := range value {
			if needsFiller(key) {
				key = strings.TrimPrefix(key, filler)
			}
			fields[key] = unescapeKeys(field)
		}
		return fields
	case []any:
		for i, element := range value {
			value[i] = unescapeKeys(element)
		}
	}
	return value
}
