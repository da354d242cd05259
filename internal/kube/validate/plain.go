package validate

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
)

// plainStrategy stands for the strategy of a namespaced kind that only calls the kind's
// validation, where the package of the real one would link controllers or admission.
type plainStrategy[T runtime.Object] struct {
	strategy // nil: its other methods are never called
	rest.DeclarativeValidation
	create func(obj T) field.ErrorList
	update func(obj, old T) field.ErrorList
}

func plain[T runtime.Object](create func(T) field.ErrorList, update func(T, T) field.ErrorList) strategy {
	return plainStrategy[T]{nil, rest.DeclarativeValidation{Scheme: legacyscheme.Scheme}, create, update}
}

func (plainStrategy[T]) NamespaceScoped() bool                                            { return true }
func (plainStrategy[T]) PrepareForCreate(context.Context, runtime.Object)                 {}
func (plainStrategy[T]) PrepareForUpdate(context.Context, runtime.Object, runtime.Object) {}
func (plainStrategy[T]) Canonicalize(runtime.Object)                                      {}

func (s plainStrategy[T]) Validate(_ context.Context, obj runtime.Object) field.ErrorList {
	return s.create(obj.(T))
}

func (s plainStrategy[T]) ValidateUpdate(_ context.Context, obj, old runtime.Object) field.ErrorList {
	return s.update(obj.(T), old.(T))
}
