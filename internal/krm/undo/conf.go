package undo

import (
	"encoding/json"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The old text of a file that spec.conf changes is kept where that is possible. Where it is not, as in a
// Secret, the change stands: later runs pass over it, and are refused unless they ask for the same.

const confStands = "spec.conf was applied to this resource in place, which cannot be undone, and %s; " + useOutput

// undoConf takes back a spec.conf, or else notes that it stands and reports true.
func (h *History) undoConf(item *yaml.RNode, entry Entry) (stands bool, err error) {
	isEdited := func(edit Edit) bool { return !edit.isAsWritten(item.YNode()) }
	if len(h.standing[item]) == 0 && len(entry.Edits) > 0 && !slices.ContainsFunc(entry.Edits, isEdited) {
		return false, revert(item.YNode(), entry.Edits)
	}
	h.standing[item] = slices.Insert(h.standing[item], 0, entry)
	return true, nil
}

// HasConf reports whether item still has the changes that a config's spec.conf asks for. It refuses
// one that has others.
func (h *History) HasConf(config string, item *yaml.RNode, changes *yaml.Node) (bool, error) {
	if h == nil {
		return false, nil
	}
	digest, standing := digestOf(changes), h.standing[item]
	if len(standing) == 0 {
		h.confDigests[item] = digest
		return false, nil
	}
	if h.standing[item] = standing[1:]; standing[0].By != config || standing[0].Conf != digest {
		return false, h.record.Messagef(item, "", confStands, "it has changed since")
	}
	return true, nil
}

// noteConf notes a change by spec.conf, with the edits that take it back if those may be kept.
func (h *History) noteConf(config string, change filters.Change) {
	entry := Entry{By: config, Conf: h.confDigests[change.Item]}
	for _, field := range change.Fields {
		entry.Edits = append(entry.Edits, editsOf(tree.Path(field.Path), field.Old, field.New)...)
	}
	for i, edit := range entry.Edits {
		if written, _ := valueOf(edit.New); tree.IsString(written) { // a whole file, which the resource holds anyway
			entry.Edits[i].New, entry.Edits[i].Digest = nil, digestOf(written)
		}
	}
	if text, err := json.Marshal(entry); err != nil || len(text) > maxKept || manifest.IsSecret(change.Item) {
		entry.Edits = nil
	}
	h.note(change.Item, entry)
}

// withoutConf is for an item whose content has been replaced, and with it what spec.conf did.
func (h *History) withoutConf(item *yaml.RNode, entries []Entry) []Entry {
	delete(h.standing, item)
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Conf != "" })
}
