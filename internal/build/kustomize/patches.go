package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// patchText is a document of a patch, with the file that its lines count in.
type patchText struct {
	document *yaml.Node
	source   filters.Source
}

func (t *trace) addPatches(documents []*yaml.Node, source filters.Source) {
	for _, document := range documents {
		t.patches = append(t.patches, patchText{document, source})
	}
}

// attribute places a changed field of a resource at the patch that gives it its value. kustomize
// does not tell, so that is the last patch which does and names the resource, or else the last which does.
func (t *trace) attribute(field *filters.Field, resource *yaml.Node) {
	steps, err := tree.Path(field.Path).Steps()
	if err != nil || field.New == nil || len(steps) == 0 {
		return
	}
	for _, patch := range slices.Backward(t.patches) {
		written := patch.valueAt(steps, resource, field.New)
		if written == nil {
			continue
		}
		isNamed := tree.Text(patch.document, "metadata", "name") == tree.Text(resource, "metadata", "name")
		if isNamed || field.Line == 0 {
			field.Line, field.Source = written.Line, patch.source.At(written.Line)
			takeLines(field.New, written, 0)
		}
		if isNamed {
			return
		}
	}
	if field.Line == 0 {
		t.attributeToSetter(field, steps, resource)
	}
}

// valueAt returns the node of the patch that gives a field of the resource this value, or nil.
func (p patchText) valueAt(steps []tree.Step, resource, value *yaml.Node) *yaml.Node {
	last := steps[len(steps)-1]
	for _, operation := range tree.Items(p.document) { // RFC 6902
		pointer, written := tree.Text(operation, "path"), tree.Get(operation, "value")
		key := strings.NewReplacer("~1", "/", "~0", "~").Replace(pointer[strings.LastIndex(pointer, "/")+1:])
		if (last.InList || key == last.Key) && written != nil && tree.Equal(written, value) {
			return written
		}
	}
	if tree.Text(p.document, "kind") != tree.Text(resource, "kind") || len(steps) == 2 && last.Key == "name" {
		return nil
	}
	if _, written := tree.Follow(p.document, steps); written != nil && tree.Equal(written, value) {
		return written
	}
	return nil
}
