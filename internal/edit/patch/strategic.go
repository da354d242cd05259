package patch

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/mergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	directive   = "$patch"
	orderPrefix = "$setElementOrder/"
)

// object is a map of a document as the library takes it.
type object = map[string]any

func isDirective(key string) bool {
	return key == directive || key == "$retainKeys" ||
		strings.HasPrefix(key, orderPrefix) || strings.HasPrefix(key, "$deleteFromPrimitiveList/")
}

func strategicMerge(resource, patch *yaml.Node, schema openSchema, result *Result) (value any, err error) {
	defer refuseOnPanic(&err, patch)
	base, _ := tree.Value(resource).(object)
	changes, _ := tree.Value(patch).(object)
	p := preparer{result: result}
	p.prepareMap(base, changes, patch, schema, "")
	p.shortenLists()
	if err := errors.Join(p.faults...); err != nil {
		return nil, err
	}
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(base, changes, schema)
	switch {
	case err == nil:
		return finish(map[string]any(merged), p.usesDirectives), nil
	case errors.Is(err, mergepatch.ErrBadPatchFormatForRetainKeys),
		errors.Is(err, mergepatch.ErrPatchContentNotMatchRetainKeys):
		return nil, tree.Errorf(patch, "", "$retainKeys must be a list that names every field beside it")
	default: // the library's text holds values
		return nil, tree.Errorf(patch, "",
			"a list in the patch does not fit the resource's, or disagrees with its $setElementOrder")
	}
}

// preparer walks a patch beside its base before the library does. It finds the
// faults that the library reports without a place, or not at all, and rewrites
// both values where Strata departs from kubectl.
type preparer struct {
	result         *Result
	faults         []error
	usesDirectives bool
	// merged has the lists that the library will merge or order.
	merged []mergedList
}

func (p *preparer) refuse(n *yaml.Node, path tree.Path, format string, args ...any) {
	p.faults = append(p.faults, tree.Errorf(n, path, format, args...))
}

func (p *preparer) warn(n *yaml.Node, path tree.Path, format string, args ...any) {
	p.result.Warnings = append(p.result.Warnings, tree.Errorf(n, path, format, args...))
}

func (p *preparer) depart(n *yaml.Node, path tree.Path, whatKubectlDoes string) {
	p.result.UnlikeKubectl = append(p.result.UnlikeKubectl, tree.Errorf(n, path, "%s", whatKubectlDoes))
}

// prepareMap takes a map of the patch as a value and as a node. base is nil if the resource lacks it.
func (p *preparer) prepareMap(base, changes object, n *yaml.Node, schema openSchema, path tree.Path) {
	if how, given := changes[directive]; given && how != "replace" && how != "delete" {
		p.refuse(tree.Get(n, directive), path.Key(directive), "must be replace or delete")
	}
	for key, value := range tree.Pairs(n) {
		if isDirective(key.Value) {
			p.usesDirectives = true
			if name, isOrder := strings.CutPrefix(key.Value, orderPrefix); isOrder && changes[name] == nil {
				order, _ := changes[key.Value].([]any)
				p.merged = append(p.merged,
					mergedList{base, name, list{order: order, node: value, path: path.Key(key.Value)}})
			}
			continue
		}
		field := path.Key(key.Value)
		switch change := changes[key.Value].(type) {
		case object:
			below, _ := schema.ofMap(key.Value)
			current, _ := base[key.Value].(object)
			if current == nil && change[directive] == "replace" {
				p.warn(value, field,
					"the resource has no such field, so $patch: replace sets nothing, as in kubectl; "+
						"remove the directive")
			}
			p.prepareMap(current, change, value, below, field)
		case []any:
			below, meta := schema.ofList(key.Value)
			current, _ := base[key.Value].([]any)
			order, _ := changes[orderPrefix+key.Value].([]any)
			l := list{current, change, order, value, below, key.Value, mergeKeyOf(meta), field}
			if p.prepareList(l); order != nil || slices.Contains(meta.GetPatchStrategies(), "merge") {
				p.merged = append(p.merged, mergedList{base, key.Value, l})
			}
		}
	}
}

// list is a list of the patch beside the resource's.
type list struct {
	base, changes, order []any
	node                 *yaml.Node
	schema               openSchema
	name, mergeKey       string
	path                 tree.Path
}

func replacesList(element any) bool {
	fields, _ := element.(object)
	return len(fields) == 1 && fields[directive] == "replace"
}

func (l list) isReplaced() bool { return slices.ContainsFunc(l.changes, replacesList) }

func (p *preparer) prepareList(l list) {
	p.prepareQualifiers(l)
	p.prepareRepeats(l)
	byKey := map[any]object{}
	for _, element := range slices.Backward(l.base) {
		if element, _ := element.(object); isKey(element[l.mergeKey]) {
			byKey[element[l.mergeKey]] = element
		}
	}
	for i, n := range l.node.Content {
		change, isMap := l.changes[i].(object)
		path, key := l.path.Index(i), change[l.mergeKey]
		switch {
		case replacesList(change):
			p.usesDirectives = true
		case l.mergeKey == "" && change[directive] != nil:
			p.refuse(n, path,
				"this list is replaced whole, so $patch cannot pick an element; "+
					"give the whole list, or use a JSON patch")
		case l.mergeKey == "":
			p.prepareMap(nil, change, n, l.schema, path)
		case !isMap || !isKey(key):
			if len(l.base) > 0 || !isMap {
				p.refuse(n, path, "lacks %s, by which the elements of this list are merged", l.mergeKey)
			}
		default:
			current := byKey[key]
			if change[directive] == "replace" {
				p.depart(n, path,
					"drop this element and the others of its list, taking $patch: replace for the whole list")
				delete(change, directive)
				maps.DeleteFunc(current, func(field string, _ any) bool { return field != l.mergeKey })
			}
			p.prepareMap(current, change, n, l.schema, path)
		}
	}
}

func isKey(value any) bool {
	switch value.(type) {
	case nil, object, []any:
		return false
	}
	return true
}

// finish takes back the aliases, what shortenLists did, and the directives that
// the library leaves inside new elements and replaced lists.
func finish(value any, dropDirectives bool) any {
	switch value := value.(type) {
	case alias:
		return finish(value.key, dropDirectives)
	case object:
		for key, field := range value {
			if dropDirectives && (isDirective(key) || isDeletion(field)) {
				delete(value, key)
			} else {
				value[key] = finish(field, dropDirectives)
			}
		}
	case []any:
		kept := make([]any, 0, len(value))
		for _, element := range unfolded(value) {
			if fields, _ := element.(object); !dropDirectives || fields[directive] == nil {
				kept = append(kept, finish(element, dropDirectives))
			}
		}
		return kept
	}
	return value
}

func isDeletion(value any) bool {
	fields, _ := value.(object)
	return fields[directive] == "delete"
}
