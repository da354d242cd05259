package validate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Catalogue is a directory of JSON Schemas that were made from CRDs, laid out as GROUP/kind_version.json.
type Catalogue struct {
	Files fs.FS
	// Name is the directory as messages show it.
	Name string
}

var catalogueFile = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+/[a-z0-9-]+_v[a-z0-9]+\.json$`)

// IsCatalogueFile reports whether a path inside a directory is where a catalogue has a schema.
func IsCatalogueFile(name string) bool { return catalogueFile.MatchString(name) }

// catalogued returns the definition of a kind from the first catalogue that has a file for it, or nil.
func (v *Validator) catalogued(kind schema.GroupVersionKind) *definition {
	if len(v.catalogues) == 0 || strategyOf(kind.GroupKind()) != nil {
		return nil
	}
	if found, known := v.byKind.Load(kind); known {
		return found.(*definition)
	}
	var found *definition
	name := kind.Group + "/" + strings.ToLower(kind.Kind) + "_" + kind.Version + ".json"
	for _, catalogue := range slices.Backward(v.catalogues) {
		if _, err := fs.Stat(catalogue.Files, name); IsCatalogueFile(name) && !errors.Is(err, fs.ErrNotExist) {
			found = &definition{sync.OnceValue(func() loadedCRD { return catalogue.load(name, kind) })}
		}
	}
	shared, _ := v.byKind.LoadOrStore(kind, found)
	return shared.(*definition)
}

func (c Catalogue) load(name string, kind schema.GroupVersionKind) (loaded loadedCRD) {
	unusable := func(cause any) loadedCRD {
		return loadedCRD{fault: fmt.Sprintf("its schema %s cannot be used: %v", path.Join(c.Name, name), cause)}
	}
	defer func() { // compile expects a schema that the server has taken
		if cause := recover(); cause != nil {
			loaded = unusable(cause)
		}
	}()
	props, err := c.read(name)
	if err != nil {
		return unusable(err)
	}
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	crd := &apiextensions.CustomResourceDefinition{Spec: apiextensions.CustomResourceDefinitionSpec{
		Group: kind.Group, Scope: apiextensions.NamespaceScoped,
		Names:      apiextensions.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural.Resource},
		Versions:   []apiextensions.CustomResourceDefinitionVersion{{Name: kind.Version, Served: true}},
		Validation: &apiextensions.CustomResourceValidation{OpenAPIV3Schema: props},
		Conversion: &apiextensions.CustomResourceConversion{},
	}}
	// The file does not say whether the server ignores a status, as it does for nearly every kind.
	if !slices.Contains(props.Required, "status") {
		crd.Spec.Subresources = &apiextensions.CustomResourceSubresources{
			Status: &apiextensions.CustomResourceSubresourceStatus{},
		}
	}
	compiled := compile(crd, kind.Version)
	compiled.catalogued = path.Join(c.Name, name)
	return loadedCRD{crd: crd, served: map[string]func() *custom{kind.Version: func() *custom { return compiled }}}
}

func (c Catalogue) read(name string) (*apiextensions.JSONSchemaProps, error) {
	file, err := c.Files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var budget yamlio.Budget
	text, err := budget.ReadAll(file)
	if err != nil {
		return nil, err
	}
	documents, _, err := budget.ParseLastWins(text)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || !tree.IsMap(documents[0]) {
		return nil, errors.New("it is not one JSON object")
	}
	// What a CRD's schema cannot say is left out, and so is not checked.
	var written apiextensionsv1.JSONSchemaProps
	doc := newDocument(documents[0], apis.Newest)
	doc.decode(doc.root, &written)
	// Catalogues leave the top level open, where a CRD does not.
	if len(written.Properties) > 0 && written.AdditionalProperties == nil {
		written.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{}
		if _, listed := written.Properties["status"]; !listed {
			written.Properties["status"] = apiextensionsv1.JSONSchemaProps{}
		}
	}
	asInCRD(&written, true)
	var props apiextensions.JSONSchemaProps
	return &props, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&written, &props, nil)
}

// asInCRD spells a JSON Schema as a CRD does. There an object is closed unless it is marked as open,
// and only the schemas of fields may be so marked: not the conditions under anyOf and the like.
func asInCRD(s *apiextensionsv1.JSONSchemaProps, isField bool) {
	others := s.AdditionalProperties
	isClosed := others != nil && (others.Schema != nil || !others.Allows) && len(s.PatternProperties) == 0
	if others != nil && others.Schema == nil {
		s.AdditionalProperties = nil
	}
	if isField && s.Type == "" && len(s.OneOf) == 2 && s.OneOf[0].Type == "string" && s.OneOf[1].Type == "integer" {
		s.XIntOrString, s.OneOf = true, nil
	}
	mayHoldFields := s.Type == "object" || s.Type == "" && !s.XIntOrString || s.Type == "array" && s.Items == nil
	if isField && mayHoldFields && !isClosed {
		s.XPreserveUnknownFields = new(true)
	}
	s.ID, s.Schema, s.Ref, s.Definitions = "", "", nil, nil
	s.PatternProperties, s.Dependencies, s.AdditionalItems = nil, nil, nil

	for name, field := range s.Properties {
		asInCRD(&field, isField)
		s.Properties[name] = field
	}
	if s.Items != nil && s.Items.Schema != nil {
		asInCRD(s.Items.Schema, isField)
	}
	if s.AdditionalProperties != nil {
		asInCRD(s.AdditionalProperties.Schema, isField)
	}
	for _, conditions := range [][]apiextensionsv1.JSONSchemaProps{s.AllOf, s.AnyOf, s.OneOf} {
		for i := range conditions {
			asInCRD(&conditions[i], false)
		}
	}
	if s.Not != nil {
		asInCRD(s.Not, false)
	}
}
