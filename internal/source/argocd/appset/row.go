package appset

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// row is one set of parameters. Its values have the Go types that they have in Argo CD, since templates can tell.
type row = map[string]any

// valueOf returns a node as encoding/json decodes it, so that each number is a float.
func valueOf(n *yaml.Node) (value any) {
	_ = json.Unmarshal([]byte(tree.JSON(n)), &value) // a number that is out of range stays null
	return value
}

// flatten returns each scalar of a row as text, under its keys and indexes joined by dots.
func flatten(r row) map[string]string {
	flat := map[string]string{}
	var add func(key string, value any)
	add = func(key string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, inner := range value {
				add(key+"."+name, inner)
			}
		case map[string]string:
			for name, inner := range value {
				add(key+"."+name, inner)
			}
		case []any:
			for i, inner := range value {
				add(key+"."+strconv.Itoa(i), inner)
			}
		default:
			flat[key] = fmt.Sprint(value)
		}
	}
	for key, value := range r {
		add(key, value)
	}
	return flat
}

// clone copies the maps of a row, which a merge writes into.
func clone(r row) row {
	copied := make(row, len(r))
	for key, value := range r {
		switch value := value.(type) {
		case map[string]any:
			copied[key] = clone(value)
		case map[string]string:
			copied[key] = maps.Clone(value)
		default:
			copied[key] = value
		}
	}
	return copied
}

// describe spells the parameters that the placeholders name, or else the first few.
func describe(r row, placeholders string) string {
	const mostParameters, longestValue = 8, 60
	flat := flatten(r)
	keys := slices.Sorted(maps.Keys(flat))
	unnamed := func(key string) bool { return !strings.Contains(placeholders, key) }
	if named := slices.DeleteFunc(slices.Clone(keys), unnamed); len(named) > 0 {
		keys = named
	}
	var parts []string
	for _, key := range keys[:min(len(keys), mostParameters)] {
		// A server's address may hold a password, and an annotation anything.
		if value := flat[key]; strings.Contains(value, "@") && strings.Contains(value, "://") ||
			strings.HasPrefix(key, "metadata.annotations.") || len(value) > longestValue ||
			strings.Contains(value, "\n") {
			parts = append(parts, key+"=...")
		} else {
			parts = append(parts, key+"="+value)
		}
	}
	return strings.Join(parts, ", ")
}

// placeholdersIn returns what stands between {{ and }} in the strings of some nodes.
func placeholdersIn(nodes ...*yaml.Node) string {
	var all strings.Builder
	for _, node := range nodes {
		for _, part := range strings.Split(tree.JSON(node), "{{")[1:] {
			placeholder, _, _ := strings.Cut(part, "}}")
			all.WriteString(placeholder + "\n")
		}
	}
	return all.String()
}
