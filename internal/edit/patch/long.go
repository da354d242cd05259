package patch

import "slices"

// The library takes time that grows with the square of a merged list's length.
const (
	// maxMerged is the most elements that it is given of one list, the patch's included.
	maxMerged = 3000
	// minFolded is the length from which a list is folded first.
	minFolded = 100
)

// mergedList is the list at key in a map of the resource, beside the patch's.
type mergedList struct {
	parent object
	key    string
	list
}

// shortenLists folds long lists, and refuses those that stay too long.
func (p *preparer) shortenLists() {
	// A patch that names one element twice reaches the lists in it twice, and needs other elements each time.
	visits := map[*any]int{}
	for _, m := range p.merged {
		if base, _ := m.parent[m.key].([]any); len(base) > 0 {
			visits[&base[0]]++
		}
	}
	for _, m := range p.merged {
		m.base, _ = m.parent[m.key].([]any)
		if len(m.base) >= minFolded && m.mergeKey != "" && visits[&m.base[0]] == 1 {
			m.base = m.folded()
			m.parent[m.key] = m.base
		}
		if (len(m.base) > 0 || len(m.order) > 0) && len(m.base)+len(m.changes)+len(m.order) > maxMerged {
			p.refuse(m.node, m.path, "merging this list is past the limit of %d elements; use a JSON patch", maxMerged)
		}
	}
}

// run stands, as the key of one element, for neighbours that the patch does not name. A merge keeps those together.
type run struct{ elements []any }

// folded returns the base with its runs in place of their elements.
func (l list) folded() []any {
	uses := map[any]int{}
	for _, element := range slices.Concat(l.base, l.changes, l.order) {
		if fields, _ := element.(object); isKey(fields[l.mergeKey]) {
			uses[fields[l.mergeKey]]++
		}
	}
	var folded []any
	var last *run
	for _, element := range l.base {
		switch fields, _ := element.(object); {
		case !isKey(fields[l.mergeKey]) || uses[fields[l.mergeKey]] > 1:
			folded, last = append(folded, element), nil
		case last == nil:
			last = &run{[]any{element}}
			folded = append(folded, object{l.mergeKey: last})
		default:
			last.elements = append(last.elements, element)
		}
	}
	return folded
}

// unfolded returns a list with the elements of its runs in their place.
func unfolded(elements []any) []any {
	all := make([]any, 0, len(elements))
	for _, element := range elements {
		inner := []any{element}
		if fields, _ := element.(object); len(fields) == 1 {
			for _, key := range fields {
				if folded, isRun := key.(*run); isRun {
					inner = folded.elements
				}
			}
		}
		all = append(all, inner...)
	}
	return all
}
