package conffile

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// merged applies a JSON merge patch (RFC 7386) that may hold $patch, $append and keys that pick an element.
// It keeps the order of keys, and the result shares the nodes that did not change with old.
func (c *changing) merged(old, change *yaml.Node, at tree.Path) *yaml.Node {
	switch {
	case !tree.IsMap(change):
		if holdsText(old) {
			c.warnOfSpelling(change, at)
		}
		return c.typedLike(old, change, at)
	case replaces(change):
		return c.typedLike(old, without(change, patchKey), at)
	case tree.IsList(old) || tree.Get(change, appendKey) != nil:
		return c.mergedList(old, change, nil, at)
	default:
		return c.mergedMap(old, change, at)
	}
}

func (c *changing) mergedMap(old, change *yaml.Node, at tree.Path) *yaml.Node {
	result := tree.Map()
	pending, picks := c.sortKeys(old, change, at)
	for key, value := range tree.Pairs(old) {
		change, picks := pending[key.Value], picks[key.Value]
		delete(pending, key.Value)
		if change == nil && picks == nil {
			result.Content = append(result.Content, key, value)
		} else if !tree.IsNull(change) || picks != nil {
			merged := c.mergedWithPicks(value, change, picks, at.Key(key.Value))
			// TOML has no way to write [[tables]] of which there are none.
			if !isTableArray(value) || len(c.lists[merged].slots) == 0 || len(merged.Content) > 0 {
				result.Content = append(result.Content, key, merged)
			}
		}
	}
	c.warnOfLookalikes(old, change, pending, at)
	for key, change := range tree.Pairs(change) {
		switch _, isNew := pending[key.Value]; {
		case isNew && tree.IsNull(change):
			c.warnOfIdleNull(key, at.Key(key.Value))
		case isNew:
			result.Content = append(result.Content, key, c.merged(nil, change, at.Key(key.Value)))
		}
	}
	return result
}

// sortKeys parts the keys of a change into settings of the map old, and picks by the key of their list.
// A key that the file spells as the change does is a setting.
func (c *changing) sortKeys(old, change *yaml.Node, at tree.Path) (map[string]*yaml.Node, map[string][]pick) {
	fields, settings, picks := tree.Fields(old), map[string]*yaml.Node{}, map[string][]pick{}
	for key, value := range tree.Pairs(change) {
		list, selectors := cutSelectors(key.Value)
		stem, _, _ := strings.Cut(key.Value, "[")
		switch path := at.Key(key.Value); {
		case fields[key.Value] != nil, selectors == nil && !tree.IsList(fields[stem]):
			settings[key.Value] = value
		case selectors != nil && fields[list] != nil:
			picks[list] = append(picks[list], pick{key, value, path, selectors})
		case tree.IsList(fields[stem]):
			c.refuse(key, path, fmt.Sprintf(
				"to pick an element, write %[1]s[field=value] or %[1]s[0], and give what lies in it as a map", stem))
		case list == "":
			c.refuse(key, path, "picks an element of a list, and the file has "+held(old)+" there")
		default:
			c.refuse(key, path, fmt.Sprintf("picks an element of a list, and the file has no %q here; "+
				"to add a key of this spelling, use $edit", list))
		}
	}
	return settings, picks
}

func holdsText(n *yaml.Node) bool {
	return tree.IsString(n) || slices.ContainsFunc(tree.Items(n), tree.IsString)
}

// same is tree.Equal, but tells 1.10 from 1.1 and minds the order of keys.
func same(a, b *yaml.Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if a.Kind == yaml.ScalarNode {
		return tree.Equal(a, b) && (a.Value == b.Value || tree.IsNull(a))
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Content, b.Content, same)
}
