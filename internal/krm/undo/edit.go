package undo

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Edit is one changed field.
type Edit struct {
	Path tree.Path `json:"path"`
	// Old is the value that the field had, and is absent if the field is new.
	Old json.RawMessage `json:"old,omitempty"`
	// New is the scalar that was written, or the empty map or list that later edits filled.
	New json.RawMessage `json:"new,omitempty"`
	// Digest stands in for New for any other value. A list of hosts can outgrow an annotation.
	Digest string `json:"digest,omitempty"`
	// Marks tell whether a text that was edited afterwards still holds the change. See marksOf.
	Marks []string `json:"marks,omitempty"`
}

// maxTakenApart bounds the elements of a new list that get an edit each.
const maxTakenApart = 16

// editsOf describes a changed field. A new map or list is taken apart, so that
// what a user puts into it afterwards outlives revert.
func editsOf(path tree.Path, before, after *yaml.Node) []Edit {
	edit := Edit{Path: path}
	if before != nil {
		edit.Old = json.RawMessage(tree.JSON(before))
	}
	switch {
	case after == nil:
	case after.Kind == yaml.ScalarNode:
		edit.New = json.RawMessage(tree.JSON(after))
	case !tree.IsNull(before) || path[len(path)-1] == ']' || len(tree.Items(after)) > maxTakenApart:
		edit.Digest = digestOf(after)
	default:
		edit.New = json.RawMessage(tree.JSON(&yaml.Node{Kind: after.Kind}))
		edits := []Edit{edit}
		for key, value := range tree.Pairs(after) {
			edits = append(edits, editsOf(path.Key(key.Value), nil, value)...)
		}
		for i, element := range tree.Items(after) {
			edits = append(edits, editsOf(path.Index(i), nil, element)...)
		}
		return edits
	}
	return []Edit{edit}
}

func digestOf(n *yaml.Node) string { return digestOfText(tree.JSON(n)) }

func digestOfText(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func (e Edit) madeContainer() bool { return string(e.New) == "{}" || string(e.New) == "[]" }

func (e Edit) wrote(n *yaml.Node) bool {
	if e.Digest != "" {
		return n != nil && digestOf(n) == e.Digest
	}
	written, err := valueOf(e.New)
	return err == nil && n != nil && tree.Equal(n, written)
}

// isAsWritten reports whether document has the field as the edit left it.
func (e Edit) isAsWritten(document *yaml.Node) bool {
	steps, err := e.Path.Steps()
	n := locate(document, steps).node
	return err == nil && (e.madeContainer() || e.wrote(n) || n == nil && e.New == nil && e.Digest == "")
}

func valueOf(text json.RawMessage) (*yaml.Node, error) {
	documents, err := yamlio.Parse(slices.Concat([]byte("["), text, []byte("]")))
	if err != nil || len(documents[0].Content) == 0 {
		return nil, err
	}
	return tree.Detached(documents[0].Content[0]), nil
}
