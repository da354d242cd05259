package conffile

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// editBlockList makes an edit of the block list old.
func (e *editor) editBlockList(old *yaml.Node, edit listEdit) {
	end := e.offsetOf(old)
	indent := e.indentBefore(skipProperties(e.text, end))
	for i, element := range old.Content {
		dash := skipProperties(e.text, end)
		if !strings.HasPrefix(e.text[dash:], "-") {
			return // reading back refuses it
		}
		end = e.endOfEntry(dash, element)
		if !edit.keeps(i) {
			e.removeEntry(dash, end, edit.keeps(i+1))
		} else if !same(element, edit.slots[i]) {
			e.editElement(span{dash + 1, beforeLineEnd(e.text, end)}, indent, element, edit.slots[i])
		}
	}
	if len(edit.added) > 0 {
		e.replace(end, end, e.blockText(tree.List(edit.added...), indent))
	}
}

// editElement changes the element that is written at a span, which starts after its dash.
func (e *editor) editElement(at span, indent string, old, want *yaml.Node) {
	switch {
	case e.editWithin(at.start, old, want):
	case len(want.Content) > 0 || isBlockCollection(old):
		e.replace(at.start, at.end, " "+strings.TrimSpace(e.blockText(want, indent+"  ")))
	default:
		e.replaceOnLine(at, old, want)
	}
}
