// Package patch applies JSON patches, merge patches and strategic merge
// patches. The libraries behind kubectl compute the value; only the differences
// are then written onto the original, so its comments, order and spellings stay.
package patch

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Result is a patched resource.
type Result struct {
	// Document shares no node with the original, and is nil if the patch deletes it.
	Document *yaml.Node
	Changes  []Change
	Warnings []finding.Finding
	// UnlikeKubectl marks the places where the value is, by design, not kubectl's.
	UnlikeKubectl []finding.Finding
}

// Change is one changed field, with the line of the patch that changed it. It shares no node with either document.
type Change struct {
	tree.Difference
	Line int
}

// Apply patches resource and changes neither argument. A list is a JSON patch.
// A map is a strategic merge for a built-in kind, and a merge patch for any other.
// Errors are of type finding.Finding, with lines of the patch and never a value.
func Apply(resource, patch *yaml.Node) (Result, error) {
	var result Result
	var value any
	var err error
	switch schema, builtIn := schemaOf(resource); {
	case tree.IsList(patch):
		value, err = jsonPatch(resource, patch)
	case !tree.IsMap(patch):
		err = tree.Errorf(patch, "", "a patch must be a map or a list, not %s", tree.Shape(patch))
	case tree.Text(patch, directive) == "delete":
		if !builtIn {
			result.UnlikeKubectl = append(result.UnlikeKubectl, tree.Errorf(patch, directive,
				"keep this custom resource, with $patch as a field"))
		}
		return result, nil
	case builtIn:
		value, err = strategicMerge(resource, patch, schema, &result)
	default:
		value, err = mergePatch(resource, patch, &result)
	}
	if err != nil {
		return Result{}, err
	}

	result.Document = donorsOf(patch).graft(resource, tree.FromValue(value), "")
	if err := checkResult(result.Document); err != nil {
		return Result{}, tree.Errorf(patch, "", "the patched resource is not valid: %v", err)
	}
	lineOf := linesOf(patch)
	for _, difference := range tree.Diff(resource, result.Document) {
		difference.Old, difference.New = tree.Clone(difference.Old), tree.Clone(difference.New)
		result.Changes = append(result.Changes, Change{difference, lineOf(difference)})
	}
	if tree.IsMap(patch) {
		result.Warnings = append(result.Warnings, misorderedEnv(resource, result.Document, patch)...)
	}
	return result, nil
}

func checkResult(document *yaml.Node) error {
	if err := new(yamlio.Budget).Normalize(document); err != nil {
		return err
	}
	return manifest.CheckShape(document)
}
