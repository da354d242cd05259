package patch

import (
	"cmp"
	"fmt"
	"slices"
)

// qualifierOf returns the field that the API server counts to an element's identity beside its merge key,
// and that kubectl does not, with its default. Most lists have none.
func qualifierOf(mergeKey string) (field, byDefault string) {
	switch mergeKey {
	case "port", "containerPort":
		return "protocol", "TCP"
	case "topologyKey":
		return "whenUnsatisfiable", ""
	default:
		return "", ""
	}
}

// prepareQualifiers makes the protocol, or the like, tell apart the elements that share a merge key in the resource
// or in the patch, where kubectl takes them for one. Elsewhere it warns of a changed protocol, which is what
// becomes of a patch that meant to add a second port.
func (p *preparer) prepareQualifiers(l list) {
	field, byDefault := qualifierOf(l.mergeKey)
	if field == "" || l.base == nil || l.isReplaced() {
		return
	}
	inBase, inPatch := map[any][]string{}, map[any][]string{}
	qualifier := func(fields object) string {
		stated, _ := fields[field].(string)
		if known := inBase[fields[l.mergeKey]]; len(known) > 0 { // with no default, it is the first's, as in kubectl
			return cmp.Or(stated, byDefault, known[0])
		}
		return cmp.Or(stated, byDefault)
	}
	note := func(known map[any][]string, element any) {
		if fields, key := keyOf(element, l.mergeKey); key != nil && !slices.Contains(known[key], qualifier(fields)) {
			known[key] = append(known[key], qualifier(fields))
		}
	}
	for _, element := range l.base {
		note(inBase, element)
	}
	deleted := map[any]bool{}
	for _, element := range l.changes {
		if _, key := keyOf(element, l.mergeKey); isDeletion(element) {
			deleted[key] = true
		} else {
			note(inPatch, element)
		}
	}
	// A deletion that needs no qualifier to find its element gets none, and nor does that element.
	isShared := func(key any, isNew bool) bool {
		return len(inBase[key]) > 1 || len(inPatch[key]) > 1 && (isNew || !deleted[key])
	}
	for i, element := range l.changes {
		fields, key := keyOf(element, l.mergeKey)
		if key == nil {
			continue
		}
		n, path, known, own := l.node.Content[i], l.path.Index(i), inBase[key], qualifier(fields)
		switch {
		case isShared(key, !isDeletion(fields)):
			if isDeletion(fields) || own != slices.Concat(known, inPatch[key])[0] {
				p.depart(n, path, fmt.Sprintf("match %s %v whatever its %s", l.mergeKey, key, field))
			}
		case byDefault != "" && !deleted[key] && fields[field] != nil && len(known) > 0 && known[0] != own:
			p.warn(n, path, "this changes port %v from %s to %s, since ports are merged by number; "+
				"to have both, list both", key, known[0], own)
		}
	}
	for i, element := range slices.Concat(l.base, l.changes, l.order) {
		fields, key := keyOf(element, l.mergeKey)
		if key != nil && isShared(key, i >= len(l.base) && !isDeletion(fields)) {
			fields[l.mergeKey] = alias{key: key, qualifier: qualifier(fields)}
		}
	}
}
