package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// restoreSpelling gives the numbers and dates of a config the spelling that they have in its file, or in the patch
// that set them. kustomize sends a config through JSON, where 0644 becomes 420, and conf writes such values as text.
func (t *trace) restoreSpelling(config, inFile *yaml.Node) {
	var restore func(n, written *yaml.Node, steps []tree.Step)
	restore = func(n, written *yaml.Node, steps []tree.Step) {
		fields, elements := tree.Fields(written), tree.Items(written)
		for key, value := range tree.Pairs(n) {
			restore(value, fields[key.Value], append(steps, tree.Step{Key: key.Value}))
		}
		for i, element := range tree.Items(n) {
			step := tree.Step{InList: true, Name: tree.Text(element, "name"), Index: i}
			if i < len(elements) && tree.Text(elements[i], "name") == step.Name {
				restore(element, elements[i], append(steps, step))
			} else {
				restore(element, step.From(written), append(steps, step))
			}
		}
		if isNumber(n) && !tree.Equal(n, written) {
			written = t.patchedValue(steps, inFile, n)
		}
		if isNumber(n) && isNumber(written) || isSameDay(n, written) {
			n.Value, n.Tag, n.Style = written.Value, written.Tag, written.Style
		}
	}
	restore(config, inFile, nil)
}

// patchedValue returns the node of the last patch that gives a field of a resource this value, or nil.
func (t *trace) patchedValue(steps []tree.Step, resource, value *yaml.Node) *yaml.Node {
	for _, patch := range slices.Backward(t.patches) {
		if written := patch.valueAt(steps, resource, value); written != nil {
			return written
		}
	}
	return nil
}

func isNumber(n *yaml.Node) bool {
	return n != nil && (n.ShortTag() == yaml.NodeTagInt || n.ShortTag() == yaml.NodeTagFloat)
}

// isSameDay reports whether sent is what JSON has made of an unquoted date.
func isSameDay(sent, written *yaml.Node) bool {
	day, isMidnight := strings.CutSuffix(sent.Value, "T00:00:00Z")
	return isMidnight && tree.Text(written) == day
}
