package appset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Finalizer makes Argo CD delete an Application's resources with it. A suffix after a / says in which order.
const Finalizer = "resources-finalizer.argocd.argoproj.io"

// overlaid returns a generator's template over the set's. What is empty in it does not count, and lists do not merge.
func overlaid(own, base *yaml.Node) *yaml.Node {
	switch value := tree.Value(own); {
	case tree.IsMap(own) && tree.IsMap(base):
	case base != nil && (value == nil || value == "" || value == false || tree.IsList(own) && len(own.Content) == 0):
		return base
	default:
		return own
	}
	merged := tree.Clone(own)
	for key, field := range tree.Pairs(base) {
		if mine := tree.Get(own, key.Value); key.Value != "valuesObject" || tree.IsNull(mine) {
			tree.Set(merged, key.Value, overlaid(mine, field))
		}
	}
	return merged
}

// application returns the Application of one row.
func (e *expansion) application(template *yaml.Node, r row) (document *yaml.Node, err error) {
	e.filler.nextRow()
	// Argo CD takes the template as it is for a row with no parameters, and then adds no finalizer.
	filled := tree.Clone(template)
	if len(r) > 0 {
		if filled, err = e.filler.node(template, "spec.template", r); err != nil {
			return nil, err
		}
	}
	document = tree.Map()
	document.Line, document.Column = template.Line, template.Column
	tree.Set(document, "apiVersion", tree.String("argoproj.io/v1alpha1"))
	tree.Set(document, "kind", tree.String("Application"))
	document.Content = append(document.Content, filled.Content...)
	metadata, err := tree.Ensure(document, "metadata")
	if err != nil {
		return nil, err
	}
	if len(r) > 0 && len(tree.Items(metadata, "finalizers")) == 0 && !e.SyncPolicy.PreserveResourcesOnDeletion {
		tree.Set(metadata, "finalizers", tree.List(tree.String(Finalizer)))
	}
	if e.TemplatePatch != nil {
		if document, err = e.patched(document, r); err != nil {
			return nil, tree.Errorf(e.TemplatePatch, "spec.templatePatch", "%v", err)
		}
	}
	if metadata, err = tree.Ensure(document, "metadata"); err != nil {
		return nil, err
	}
	if tree.Delete(metadata, "namespace"); e.namespace != "" {
		tree.Set(metadata, "namespace", tree.String(e.namespace))
	}
	return document, nil
}

func (e *expansion) patched(document *yaml.Node, r row) (*yaml.Node, error) {
	text, err := e.filler.text(e.TemplatePatch.Value, r)
	if err != nil {
		return nil, err
	}
	patches, _, err := new(yamlio.Budget).ParseLastWins([]byte(text))
	switch {
	case err != nil:
		return nil, fmt.Errorf("what it prints is not valid: %w", err)
	case len(patches) == 0 || tree.IsNull(patches[0]):
		return document, nil
	case !tree.IsMap(patches[0]):
		return nil, errors.New("what it prints must be a map, not " + tree.Shape(patches[0]))
	}
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(
		tree.Value(document).(row), tree.Value(patches[0]).(row), applicationSchema{})
	if errors.Is(err, errValuesClash) {
		return nil, err
	} else if err != nil { // the library's message prints both maps
		return nil, errors.New("what it prints is not a strategic merge patch that fits the template")
	}
	result := tree.FromValue(row(merged))
	if project := tree.Get(document, "spec", "project"); project != nil && tree.IsMap(tree.Get(result, "spec")) {
		tree.Set(tree.Get(result, "spec"), "project", tree.Clone(project))
	}
	place(result, document, e.TemplatePatch)
	return result, nil
}

// place gives each node of a patched Application the position that it had before, or else that of the patch.
func place(n, before, patch *yaml.Node) {
	from := patch
	if before != nil && before.Kind == n.Kind && before.Value == n.Value {
		from = before
	}
	n.Line, n.Column = from.Line, from.Column
	for key, value := range tree.Pairs(n) {
		place(value, tree.Get(before, key.Value), patch)
		key.Line, key.Column = value.Line, value.Column
	}
	for i, item := range tree.Items(n) {
		place(item, tree.Step{InList: true, Index: i}.From(before), patch)
	}
}

var errValuesClash = errors.New("it and the template have a map or a list under the same key of valuesObject, " +
	"which Argo CD cannot merge; keep that key in one of them")

// applicationSchema says how an Application is patched: of its lists only the finalizers merge.
type applicationSchema struct{ key string }

func (applicationSchema) Name() string { return "Application" }

func (s applicationSchema) LookupPatchMetadataForStruct(
	key string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	if s.key == "valuesObject" {
		return nil, strategicpatch.PatchMeta{}, errValuesClash
	}
	return applicationSchema{key}, strategicpatch.PatchMeta{}, nil
}

func (s applicationSchema) LookupPatchMetadataForSlice(
	key string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	schema, meta, err := s.LookupPatchMetadataForStruct(key)
	if key == "finalizers" {
		meta.SetPatchStrategies([]string{"merge"})
	}
	return schema, meta, err
}

// CheckName refuses a name for which the API server would not create the Application.
func (a Application) CheckName() error {
	name := tree.Text(a.Document, "metadata", "name")
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		return nil
	}
	hint := "use lower-case letters, digits, - and ."
	if strings.Contains(name, "{{") {
		hint = "the row has no such parameter, or the set lacks goTemplate: true"
	}
	return tree.Errorf(nil, "metadata.name", "%q is not a valid name; %s", name, hint)
}

// MissingValues returns the fields in which a template has printed a missing key.
func (a Application) MissingValues() []finding.Finding { return missingValues(a.Document, "") }

func missingValues(n *yaml.Node, path tree.Path) (found []finding.Finding) {
	if strings.Contains(n.Value, "<no value>") {
		const text = "holds <no value>: the template prints a parameter that the row lacks"
		return append(found, tree.Errorf(n, path, text))
	}
	for key, value := range tree.Pairs(n) {
		found = slices.Concat(found, missingValues(key, path), missingValues(value, path.Key(key.Value)))
	}
	for i, item := range tree.Items(n) {
		found = append(found, missingValues(item, path.Index(i))...)
	}
	return found
}
