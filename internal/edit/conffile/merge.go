package conffile

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// merged applies a JSON merge patch (RFC 7386) that may hold $patch and $append.
// It keeps the order of keys, and the result shares the nodes that did not change with old.
func (c *changing) merged(old, change *yaml.Node, at tree.Path) *yaml.Node {
	switch {
	case !tree.IsMap(change):
		if holdsText(old) {
			c.warnOfFractions(change, at)
		}
		return change
	case replaces(change):
		return without(change, patchKey)
	case tree.Get(change, appendKey) != nil:
		return c.appended(old, tree.Get(change, appendKey), at.Key(appendKey))
	case isTableArray(old):
		return c.mergedIntoTableArray(old, change, at)
	}
	result, pending := tree.Map(), tree.Fields(change)
	for key, value := range tree.Pairs(old) {
		change, changed := pending[key.Value]
		delete(pending, key.Value)
		if !changed {
			result.Content = append(result.Content, key, value)
		} else if !tree.IsNull(change) {
			result.Content = append(result.Content, key, c.merged(value, change, at.Key(key.Value)))
		}
	}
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

func holdsText(n *yaml.Node) bool {
	return tree.IsString(n) || slices.ContainsFunc(tree.Items(n), tree.IsString)
}

func (c *changing) appended(old, added *yaml.Node, at tree.Path) *yaml.Node {
	switch {
	case !tree.IsList(added):
		c.refuse(added, at, "must be a list; multistring and csv are for INI files")
	case !tree.IsNull(old) && !tree.IsList(old):
		c.refuse(added, at, "adds to a list, and the file has "+tree.Shape(old)+" here")
	case holdsText(old):
		c.warnOfFractions(added, at)
	}
	return tree.List(slices.Concat(tree.Items(old), tree.Items(added))...)
}

// addedTo returns the elements that $append put after those of the list old, or nil if want came about in another way.
func addedTo(old, want *yaml.Node) []*yaml.Node {
	kept := len(tree.Items(old))
	if kept == 0 || len(tree.Items(want)) <= kept || want.Content[0] != old.Content[0] {
		return nil
	}
	return want.Content[kept:]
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
