package conffile

import (
	"errors"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The keys of a change that are not settings. Others that start with $, such as $schema, are.
const (
	patchKey  = "$patch"
	appendKey = "$append"
	editKey   = "$edit"
	createKey = "$create"
)

// textEdit is one element of $edit.
type textEdit struct {
	Find *yaml.Node `json:"find"`
	With *yaml.Node `json:"with"`
}

// Creates reports whether a change makes a file, and so names one that is not there.
func Creates(change *yaml.Node) bool { return tree.Get(change, createKey) != nil }

func replaces(change *yaml.Node) bool { return tree.Get(change, patchKey) != nil }

// without returns the map m less some keys.
func without(m *yaml.Node, keys ...string) *yaml.Node {
	rest := *m
	rest.Content = nil
	for key, value := range tree.Pairs(m) {
		if !slices.Contains(keys, key.Value) {
			rest.Content = append(rest.Content, key, value)
		}
	}
	return &rest
}

// settingsOf returns the part of a file's change that is merged.
func settingsOf(change *yaml.Node) *yaml.Node {
	if tree.IsList(tree.Get(change, appendKey)) { // elements for a file that is a list
		return without(change, createKey, editKey)
	}
	return without(change, createKey, editKey, appendKey)
}

// Check reports the faults that the change of a file has, whatever the file. key names the file.
func Check(key, change *yaml.Node, at tree.Path) error {
	if tree.IsList(change) {
		return tree.Errorf(key, at,
			"must be a map to merge, text to replace the file, or null to remove it; not a list")
	}
	if !tree.IsMap(change) {
		return nil
	}
	var faults []error
	for _, directive := range []string{createKey, appendKey} {
		text := tree.Get(change, directive)
		if text != nil && !tree.IsScalar(text) && (directive != appendKey || !tree.IsList(text)) {
			faults = append(faults, tree.Errorf(text, at.Key(directive),
				"must be text for a whole file, not %s", tree.Shape(text)))
		}
	}
	_, err := editsOf(change, at)
	return errors.Join(append(faults, err, checkSettings(settingsOf(change), at, false))...)
}

func editsOf(change *yaml.Node, at tree.Path) ([]textEdit, error) {
	list, at := tree.Get(change, editKey), at.Key(editKey)
	if list != nil && !tree.IsList(list) {
		return nil, tree.Errorf(list, at, "must be a list of {find: TEXT, with: TEXT}, not %s", tree.Shape(list))
	}
	var edits []textEdit
	if err := structs.Decode(list, at, &edits); err != nil {
		return nil, err
	}
	var faults []error
	for i, edit := range edits {
		if !tree.IsScalar(edit.Find) || edit.Find.Value == "" {
			faults = append(faults,
				tree.Errorf(list.Content[i], at.Index(i).Key("find"), "must be the text to look for"))
		}
		if !tree.IsScalar(edit.With) {
			faults = append(faults,
				tree.Errorf(list.Content[i], at.Index(i).Key("with"), `must be the new text; "" deletes`))
		}
	}
	return edits, errors.Join(faults...)
}

// checkSettings refuses the directives that would be written into the file.
// verbatim is set inside a list or a replaced map, where nothing is merged.
func checkSettings(n *yaml.Node, at tree.Path, verbatim bool) error {
	var faults []error
	for i, item := range tree.Items(n) {
		faults = append(faults, checkSettings(item, at.Index(i), true))
	}
	for key, value := range tree.Pairs(n) {
		path := at.Key(key.Value)
		if fault := directiveFault(key.Value, value, n, verbatim); fault != "" {
			faults = append(faults, tree.Errorf(key, path, "%s", fault))
		} else {
			faults = append(faults, checkSettings(value, path, verbatim || replaces(n)))
		}
	}
	return errors.Join(faults...)
}

// directiveFault says what is wrong with a key of the map parent, or returns "".
func directiveFault(key string, value, parent *yaml.Node, verbatim bool) string {
	name, _, _ := strings.Cut(key, "/")
	switch {
	case !strings.HasPrefix(key, "$"):
		return ""
	case key == editKey || key == createKey:
		return "is for a whole file; put it right under the file's name"
	case (key == patchKey || key == appendKey) && verbatim:
		return "has no effect inside a list or a replaced map, which is written as it stands; take it out"
	case key == patchKey && tree.Text(value) != "replace":
		return "can only be replace; a map merges without it, and null removes a key"
	case key == appendKey && !isForList(parent):
		return "adds to a list, so no other key can stand beside it but one that picks an element, such as [0]"
	case key == appendKey && !tree.IsList(value) && !isTyped(value):
		return "must be the list of elements to add, not " + tree.Shape(value)
	case name == "$retainKeys" || name == "$setElementOrder" || name == "$deleteFromPrimitiveList":
		return "belongs to a strategic merge patch; conf knows $patch: replace, $append, $edit and $create"
	}
	if meant := misspelt(key, value); meant != "" {
		return "unknown directive; did you mean " + meant + "?"
	}
	return ""
}

// isForList reports whether a map has only $append and keys that pick an element.
func isForList(change *yaml.Node) bool {
	for key := range tree.Pairs(change) {
		if list, selectors := cutSelectors(key.Value); key.Value != appendKey && (list != "" || selectors == nil) {
			return false
		}
	}
	return true
}

// misspelt returns the directive that a key is a slip for, or "".
func misspelt(key string, value *yaml.Node) string {
	for _, directive := range []string{patchKey, appendKey, editKey, createKey} {
		near := key != directive && levenshtein.ComputeDistance(strings.ToLower(key), directive) <= len(directive)/3
		if near && (directive != patchKey || tree.Text(value) == "replace") { // $path and $match are real settings
			return directive
		}
	}
	return ""
}
