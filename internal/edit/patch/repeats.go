package patch

import (
	"maps"
	"reflect"
	"slices"
)

// alias stands in for a merge key during a merge, so that elements which share the key stay apart.
type alias struct {
	key any
	// qualifier is a port's protocol, or the like.
	qualifier string
	// repeat counts the earlier elements that nothing else tells from this one.
	repeat int
}

// mayRepeat reports whether the API server takes two elements of one identity in a list.
func (l list) mayRepeat() bool {
	return slices.Contains([]string{"env", "hostAliases", "imagePullSecrets"}, l.name) || l.mergeKey == "containerPort"
}

// prepareRepeats sees to the elements that a patch lists under one merge key, which kubectl merges into each other.
// Where the key may repeat, each is an element of its own: the second goes with the resource's second, or is added.
// Elsewhere the patch is refused, if the merge would lose something.
func (p *preparer) prepareRepeats(l list) {
	if l.base == nil || l.isReplaced() { // the library takes such a list as it stands
		return
	}
	inBase, deleted, earlier, apart := map[any]int{}, map[any]bool{}, map[any]object{}, map[any]bool{}
	for _, element := range l.base {
		if _, key := keyOf(element, l.mergeKey); key != nil {
			inBase[key]++
		}
	}
	for i, element := range l.changes {
		switch fields, key := keyOf(element, l.mergeKey); {
		case key == nil:
		case isDeletion(fields):
			deleted[key] = true
		case earlier[key] == nil:
			earlier[key] = fields
		case l.mayRepeat() && (inBase[key] > 1 || !reflect.DeepEqual(earlier[key], fields)):
			apart[key] = true
			p.depart(l.node.Content[i], l.path.Index(i), "merge this element into the earlier one with its "+l.mergeKey)
		case overwrites(earlier[key], fields, l.schema):
			p.refuse(l.node.Content[i], l.path.Index(i), "has the %s of an earlier element of the patch, "+
				"whose other values would be lost; make one element of the two", l.mergeKey)
		default:
			earlier[key] = combined(earlier[key], fields)
		}
	}
	l.numberRepeats(l.changes, func(key any) bool { return apart[key] })
	l.numberRepeats(l.order, func(key any) bool { return apart[key] })
	l.numberRepeats(l.base, func(key any) bool { return apart[key] && !deleted[key] })
}

// numberRepeats gives each element but the first of some keys a key of its own.
func (l list) numberRepeats(elements []any, isApart func(key any) bool) {
	seen := map[any]int{}
	for _, element := range elements {
		if fields, key := keyOf(element, l.mergeKey); key != nil && isApart(key) && !isDeletion(fields) {
			if seen[key] > 0 {
				fields[l.mergeKey] = alias{key: key, repeat: seen[key]}
			}
			seen[key]++
		}
	}
}

// keyOf returns an element's fields and its merge key, which is nil if it has none that the library can compare.
func keyOf(element any, mergeKey string) (fields object, key any) {
	if fields, _ = element.(object); mergeKey != "" && isKey(fields[mergeKey]) {
		key = fields[mergeKey]
	}
	return fields, key
}

// overwrites reports whether merging later into earlier would drop a value that earlier gives.
func overwrites(earlier, later object, schema openSchema) bool {
	for name, value := range later {
		before, given := earlier[name]
		beforeFields, wasMap := before.(object)
		beforeElements, _ := before.([]any)
		fields, isMap := value.(object)
		elements, isList := value.([]any)
		switch below, meta := schema.ofList(name); {
		case !given:
		case wasMap && isMap:
			if below, _ = schema.ofMap(name); overwrites(beforeFields, fields, below) {
				return true
			}
		case isList && mergeKeyOf(meta) != "":
			if overwritesElement(beforeElements, elements, mergeKeyOf(meta), below) {
				return true
			}
		case !reflect.DeepEqual(before, value):
			return true
		}
	}
	return false
}

func overwritesElement(earlier, later []any, mergeKey string, schema openSchema) bool {
	byKey := map[any]object{}
	for _, element := range earlier {
		fields, key := keyOf(element, mergeKey)
		byKey[key] = fields
	}
	return slices.ContainsFunc(later, func(element any) bool {
		fields, key := keyOf(element, mergeKey)
		return overwrites(byKey[key], fields, schema)
	})
}

// combined returns the fields that two elements give between them, to compare a third with.
func combined(earlier, later object) object {
	all := maps.Clone(earlier)
	maps.Copy(all, later)
	return all
}
