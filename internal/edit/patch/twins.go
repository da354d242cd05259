package patch

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// IsStrategic reports whether a map patch merges the lists of resource. Otherwise it replaces them.
func IsStrategic(resource *yaml.Node) bool {
	_, builtIn := schemaOf(resource)
	return builtIn
}

// Twins are elements of a list that share their merge key. A strategic merge changes only the first.
type Twins struct {
	// Steps lead to the list.
	Steps    []tree.Step
	MergeKey string
	Elements []*yaml.Node
	// Named is the patch's element that names them.
	Named *yaml.Node
}

// TwinsNamedBy returns the twins in a patched resource that its map patch names fewer times than there are.
func TwinsNamedBy(patch, resource *yaml.Node) []Twins {
	schema, builtIn := schemaOf(resource)
	if !builtIn {
		return nil
	}
	return twinsInMap(patch, resource, schema, nil)
}

func twinsInMap(patch, resource *yaml.Node, schema openSchema, steps []tree.Step) []Twins {
	var found []Twins
	for key, value := range tree.Pairs(patch) {
		if len(value.Content) == 0 {
			continue
		}
		field, at := tree.Get(resource, key.Value), slices.Concat(steps, []tree.Step{{Key: key.Value}})
		if tree.IsMap(value) {
			below, _ := schema.ofMap(key.Value)
			found = append(found, twinsInMap(value, field, below, at)...)
		} else if below, meta := schema.ofList(key.Value); mergeKeyOf(meta) != "" {
			found = append(found, twinsInList(value, field, below, mergeKeyOf(meta), at)...)
		}
	}
	return found
}

func twinsInList(patch, list *yaml.Node, schema openSchema, mergeKey string, steps []tree.Step) []Twins {
	type identity struct{ key, qualifier string }
	field, byDefault := qualifierOf(mergeKey)
	identityOf := func(element *yaml.Node) identity {
		return identity{tree.Text(element, mergeKey), cmp.Or(tree.Text(element, field), byDefault)}
	}
	places, named := map[identity][]int{}, map[identity]int{}
	for i, element := range tree.Items(list) {
		id := identityOf(element)
		places[id] = append(places[id], i)
		if id.qualifier != "" && byDefault == "" { // a patch that leaves the qualifier out may mean any
			places[identity{key: id.key}] = append(places[identity{key: id.key}], i)
		}
	}
	for _, element := range patch.Content {
		named[identityOf(element)]++
	}
	var found []Twins
	for _, element := range patch.Content {
		id := identityOf(element)
		switch same := places[id]; {
		case len(same) == 0 || len(element.Content) <= 2: // an element with its key alone only gives an order
		case len(same) > named[id]:
			twins := Twins{Steps: steps, MergeKey: mergeKey, Named: element}
			for _, i := range same {
				twins.Elements = append(twins.Elements, list.Content[i])
			}
			found = append(found, twins)
		default:
			at := slices.Concat(steps, []tree.Step{{InList: true, Index: same[0]}})
			found = append(found, twinsInMap(element, list.Content[same[0]], schema, at)...)
		}
	}
	return found
}
