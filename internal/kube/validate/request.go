package validate

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/klog/v2"

	"github.com/strata-krm/strata/internal/finding"
)

// object is a resource in the form that the server validates.
type object interface {
	runtime.Object
	metav1.Object
}

// strategy holds a kind's rules.
type strategy interface {
	rest.RESTCreateStrategy
	rest.RESTUpdateStrategy
}

// kind is one version of a built-in or a custom kind.
type kind interface {
	strategy() strategy
	// unapplied returns what only server-side apply refuses in doc, which is valid.
	unapplied(doc *document) []finding.Finding
	// decode reads doc and fills in its defaults. It reports what it cannot read, and goes on without it.
	decode(doc *document) (object, []finding.Finding)
	// apply returns the live resource that old made, and what applying doc to it gives.
	// The live one is nil if it cannot be known.
	apply(old, doc *document) (live, applied object, unread []finding.Finding)
}

// create and update take the steps of rest.BeforeCreate and rest.BeforeUpdate
// one by one, since those flatten each error to a text that quotes the value.
func create(k kind, doc *document) Verdict {
	obj, unread := k.decode(doc)
	verdict := Verdict{Checked: true, Problems: doc.problems(unread, createErrors(k, doc.kind, obj))}
	if _, isBuiltin := k.(builtin); isBuiltin && isReadable(unread) {
		verdict.Warnings = droppedFields(doc, obj)
	}
	for _, problem := range sorted(unread) {
		if isWarning(problem) {
			verdict.Warnings = append(verdict.Warnings, problem)
		}
	}
	if len(verdict.Problems) == 0 {
		verdict.Unapplied = k.unapplied(doc)
	}
	return verdict
}

func createErrors(k kind, gvk schema.GroupVersionKind, obj object) field.ErrorList {
	ctx, errs := prepareNew(k, gvk, obj)
	return append(errs, rest.ValidateCreate(ctx, obj, k.strategy())...)
}

func update(k kind, old, doc *document) []finding.Finding {
	live, obj, unread := k.apply(old, doc)
	if live == nil {
		return create(k, doc).Problems
	}
	errs := updateErrors(k, doc.kind, obj, live)
	doc.ofKnownChange = causedByKnownValues(k, old, doc, errs)
	return doc.problems(unread, errs)
}

func updateErrors(k kind, gvk schema.GroupVersionKind, obj, live object) field.ErrorList {
	ctx, errs := prepareUpdate(k, gvk, obj, live)
	return append(errs, rest.ValidateUpdate(ctx, obj, live, k.strategy())...)
}

// causedByKnownValues returns the errors of an update that hold whatever its unknown values are: their field has the
// same unknown values on both sides, and sending doc over itself does not give them.
func causedByKnownValues(k kind, old, doc *document, errs field.ErrorList) (caused field.ErrorList) {
	if len(errs) == 0 || !doc.unknown.In(doc.root.node) {
		return nil
	}
	live, obj, _ := k.apply(doc, doc)
	if live == nil {
		return nil
	}
	own := updateErrors(k, doc.kind, obj, live)
	for _, err := range errs {
		isOwn := func(other *field.Error) bool { return other.Type == err.Type && other.Field == err.Field }
		if !slices.ContainsFunc(own, isOwn) &&
			slices.Equal(old.unknown.Within(old.locate(err.Field).node), doc.unknown.Within(doc.locate(err.Field).node)) {
			caused = append(caused, err)
		}
	}
	return caused
}

func prepareUpdate(k kind, gvk schema.GroupVersionKind, obj, live object) (context.Context, field.ErrorList) {
	ctx := receive(k, gvk, obj)
	live.SetName(obj.GetName())
	live.SetNamespace(obj.GetNamespace())
	obj.SetCreationTimestamp(live.GetCreationTimestamp())
	obj.SetGeneration(live.GetGeneration())
	errs := complete(obj, live)
	k.strategy().PrepareForUpdate(ctx, obj, live)
	return ctx, errs
}

// stored returns obj as a cluster holds it some time after it was created.
func stored(k kind, gvk schema.GroupVersionKind, obj object) object {
	prepareNew(k, gvk, obj)
	k.strategy().Canonicalize(obj)
	settle(obj)
	return obj
}

func prepareNew(k kind, gvk schema.GroupVersionKind, obj object) (context.Context, field.ErrorList) {
	rest.WipeObjectMetaSystemFields(obj)
	ctx := receive(k, gvk, obj)
	errs := complete(obj, nil)
	k.strategy().PrepareForCreate(ctx, obj)
	return ctx, errs
}

// receive fills in the metadata that a client and the server's handler would,
// with fixed values in place of random ones, and returns the request's context.
func receive(k kind, gvk schema.GroupVersionKind, obj object) context.Context {
	obj.SetUID("00000000-0000-0000-0000-000000000000")
	obj.SetResourceVersion("1")
	obj.SetManagedFields(nil)
	if prefix := obj.GetGenerateName(); prefix != "" && obj.GetName() == "" {
		obj.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
	if k.strategy().NamespaceScoped() {
		obj.SetNamespace(cmp.Or(obj.GetNamespace(), metav1.NamespaceDefault))
	} else {
		obj.SetNamespace("")
	}
	ctx := klog.NewContext(context.Background(), klog.Logger{}) // which discards
	ctx = request.WithNamespace(ctx, obj.GetNamespace())
	return request.WithRequestInfo(ctx, &request.RequestInfo{
		IsResourceRequest: true, APIGroup: gvk.Group, APIVersion: gvk.Version,
	})
}
