package undo

import (
	"encoding/json"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The old text of a file that spec.conf changes is kept where that is possible. Where it is not, as in a Secret,
// or where it is out of date, the change stands: see standing.go.

// noteConf notes a change by spec.conf, with the edits that take it back if those may be kept.
func (h *History) noteConf(config string, change filters.Change) {
	entry := Entry{By: config, Conf: h.confDigests[change.Item]}
	if entry.Conf == "" {
		return
	}
	for _, field := range change.Fields {
		entry.Edits = append(entry.Edits, editsOf(tree.Path(field.Path), field.Old, field.New)...)
	}
	files, keeps := map[string]string{}, !manifest.IsSecret(change.Item)
	for i, edit := range entry.Edits {
		section, key := edit.file()
		if key != "" {
			files[key] = fileIn(change.Item, key).digest()
		}
		if written, _ := valueOf(edit.New); tree.IsString(written) { // a whole file, which the resource holds anyway
			entry.Edits[i].New, entry.Edits[i].Digest = nil, digestOf(written)
			if old, _ := valueOf(edit.Old); keeps && section == "data" && len(edit.Old) < maxKept {
				entry.Edits[i].Marks = marksOf(tree.Text(old), written.Value)
			}
		}
	}
	if !entry.fits() {
		for i := range entry.Edits {
			entry.Edits[i].Marks = nil
		}
	}
	if !keeps || !entry.fits() {
		entry.Edits, entry.Files = nil, files
	}
	h.note(change.Item, entry)
}

func (e Entry) fits() bool {
	text, err := json.Marshal(e)
	return err == nil && len(text) <= maxKept
}

// file returns the map and the key of the file that an edit of spec.conf changed, or "" for an edit of the map.
func (e Edit) file() (section, key string) {
	if steps, _ := e.Path.Steps(); len(steps) == 2 {
		return steps[0].Key, steps[1].Key
	}
	return "", ""
}

// undoConf takes back a spec.conf, or else notes that it stands and reports true.
func (h *History) undoConf(item *yaml.RNode, entry Entry) (stands bool, err error) {
	edits := slices.DeleteFunc(slices.Clone(entry.Edits), func(edit Edit) bool { return edit.isGone(item.YNode()) })
	isEdited := func(edit Edit) bool { return !edit.isAsWritten(item.YNode()) }
	if len(h.standing[item]) == 0 && len(entry.Edits) > 0 && !slices.ContainsFunc(edits, isEdited) {
		return false, revert(item.YNode(), edits)
	}
	h.standing[item] = slices.Insert(h.standing[item], 0, entry)
	return true, nil
}

// isGone reports whether nothing is left of an edit of spec.conf, because its file has been removed or replaced.
func (e Edit) isGone(document *yaml.Node) bool {
	steps, _ := e.Path.Steps() // without steps, the edit is not as written
	switch _, file := tree.Follow(document, steps); {
	case len(steps) == 0 || e.isAsWritten(document):
		return false
	case file == nil || e.New == nil && e.Digest == "":
		return true
	default:
		return len(e.Marks) > 0 && e.marksIn(file) == 0
	}
}

// withoutConf is for an item whose content has been replaced, and with it what spec.conf did.
func (h *History) withoutConf(item *yaml.RNode, entries []Entry) []Entry {
	delete(h.standing, item)
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Conf != "" })
}
