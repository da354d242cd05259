package tree

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Difference is a field whose value differs. Old is nil for a new field, and New for a removed one.
type Difference struct {
	Path     Path
	Old, New *yaml.Node
}

// Diff compares two documents as data. Elements of lists are paired by name
// where all have one; a list that is reordered differs as a whole.
func Diff(before, after *yaml.Node) []Difference {
	return diff(nil, "", before, after)
}

func diff(found []Difference, path Path, before, after *yaml.Node) []Difference {
	switch {
	case (before == nil) == (after == nil) && Equal(before, after):
		return found
	case IsMap(before) && IsMap(after):
		return diffMaps(found, path, before, after)
	case IsList(before) && IsList(after):
		return diffLists(found, path, before, after)
	default:
		return append(found, Difference{path, before, after})
	}
}

func diffMaps(found []Difference, path Path, before, after *yaml.Node) []Difference {
	beforeFields, afterFields := Fields(before), Fields(after)
	for key, value := range Pairs(before) {
		found = diff(found, path.Key(key.Value), value, afterFields[key.Value])
	}
	for key, value := range Pairs(after) {
		if beforeFields[key.Value] == nil {
			found = append(found, Difference{path.Key(key.Value), nil, value})
		}
	}
	return found
}

func diffLists(found []Difference, path Path, before, after *yaml.Node) []Difference {
	beforeNames, beforeNamed := byName(before)
	afterNames, afterNamed := byName(after)
	if !beforeNamed || !afterNamed {
		return diffByPosition(found, path, before.Content, after.Content)
	}
	if !slices.Equal(namesAmong(before, afterNames), namesAmong(after, beforeNames)) {
		return append(found, Difference{path, before, after})
	}
	for _, item := range before.Content {
		name := Text(item, "name")
		found = diff(found, path.named(name), item, afterNames[name])
	}
	for _, item := range after.Content {
		if name := Text(item, "name"); beforeNames[name] == nil {
			found = append(found, Difference{path.named(name), nil, item})
		}
	}
	return found
}

// diffByPosition passes over the common start and end, so that one insertion is one difference.
func diffByPosition(found []Difference, path Path, before, after []*yaml.Node) []Difference {
	start := 0
	for start < min(len(before), len(after)) && Equal(before[start], after[start]) {
		start++
	}
	for start < min(len(before), len(after)) && Equal(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	for i := start; i < max(len(before), len(after)); i++ {
		found = diff(found, path.Index(i), elementAt(before, i), elementAt(after, i))
	}
	return found
}

func elementAt(items []*yaml.Node, i int) *yaml.Node {
	if i < len(items) {
		return items[i]
	}
	return nil
}

func byName(list *yaml.Node) (map[string]*yaml.Node, bool) {
	named := make(map[string]*yaml.Node, len(list.Content))
	for _, item := range list.Content {
		name := Text(item, "name")
		if !isName(name) || named[name] != nil {
			return nil, false
		}
		named[name] = item
	}
	return named, true
}

func namesAmong(list *yaml.Node, others map[string]*yaml.Node) []string {
	var names []string
	for _, item := range list.Content {
		if name := Text(item, "name"); others[name] != nil {
			names = append(names, name)
		}
	}
	return names
}
