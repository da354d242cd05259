package patch

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// openSchema is the schema of a built-in kind, in which a field newer than our
// libraries is merged like a custom resource's instead of being refused.
type openSchema struct {
	known strategicpatch.LookupPatchMeta // nil below an unknown field
}

// builtInKinds is a scheme of our own, because other libraries add to client-go's.
var builtInKinds = sync.OnceValue(func() *runtime.Scheme {
	kinds := runtime.NewScheme()
	utilruntime.Must(scheme.AddToScheme(kinds))
	return kinds
})

func schemaOf(resource *yaml.Node) (s openSchema, builtIn bool) {
	object, err := builtInKinds().New(schema.FromAPIVersionAndKind(tree.Text(resource, "apiVersion"),
		tree.Text(resource, "kind")))
	if err != nil {
		return openSchema{}, false
	}
	known, err := strategicpatch.NewPatchMetaFromStruct(object)
	return openSchema{known}, err == nil
}

func (s openSchema) ofMap(key string) (openSchema, strategicpatch.PatchMeta) {
	if s.known != nil {
		if known, meta, err := s.known.LookupPatchMetadataForStruct(key); err == nil {
			return openSchema{known}, meta
		}
	}
	return openSchema{}, strategicpatch.PatchMeta{}
}

func (s openSchema) ofList(key string) (openSchema, strategicpatch.PatchMeta) {
	if s.known != nil {
		if known, meta, err := s.known.LookupPatchMetadataForSlice(key); err == nil {
			return openSchema{known}, meta
		}
	}
	return openSchema{}, strategicpatch.PatchMeta{}
}

// mergeKeyOf returns the field that identifies an element of a list, or "" if the list is replaced whole.
func mergeKeyOf(meta strategicpatch.PatchMeta) string {
	if slices.Contains(meta.GetPatchStrategies(), "merge") {
		return meta.GetPatchMergeKey()
	}
	return ""
}

func (s openSchema) LookupPatchMetadataForStruct(
	key string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	below, meta := s.ofMap(key)
	return below, meta, nil
}

func (s openSchema) LookupPatchMetadataForSlice(
	key string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	below, meta := s.ofList(key)
	return below, meta, nil
}

func (openSchema) Name() string { return "resource" }
