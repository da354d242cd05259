package validate

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// builtin is a kind that Kubernetes defines by Go types.
type builtin struct{ rules strategy }

// Prepare sets up the rules of the built-in kinds, which the first verdict would otherwise wait for.
func Prepare() {
	defer gates.hold(apis.Newest)()
	strategies()
	registerTypes()
}

func builtinKind(gvk schema.GroupVersionKind) (builtin, bool) {
	rules := strategyOf(gvk.GroupKind())
	if rules == nil || gvk.Version == runtime.APIVersionInternal {
		return builtin{}, false
	}
	registerTypes()
	return builtin{rules}, legacyscheme.Scheme.Recognizes(gvk)
}

func (b builtin) strategy() strategy { return b.rules }

func (b builtin) decode(doc *document) (object, []finding.Finding) {
	versioned := must(legacyscheme.Scheme.New(doc.kind))
	unread := doc.decode(doc.root, versioned)
	legacyscheme.Scheme.Default(versioned)
	obj := must(legacyscheme.Scheme.New(doc.kind.GroupKind().WithVersion(runtime.APIVersionInternal))).(object)
	if err := legacyscheme.Scheme.Convert(versioned, obj, nil); err != nil {
		unread = append(unread, doc.root.problem(finding.WrongType, err.Error()))
	}
	return obj, unread
}

func (b builtin) apply(old, doc *document) (live, applied object, unread []finding.Finding) {
	if _, known := builtinKind(old.kind); !known || old.kind.GroupKind() != doc.kind.GroupKind() {
		return nil, nil, nil
	}
	created, _ := b.decode(old)
	served := must(legacyscheme.Scheme.ConvertToVersion(stored(b, old.kind, created), old.kind.GroupVersion()))
	liveFields := must(runtime.DefaultUnstructuredConverter.ToUnstructured(served))
	live = b.fromFields(old, liveFields) // as storage does, this forgets empty maps and lists

	applied, unread = b.decode(doc)
	if old.kind == doc.kind {
		applied = b.fromFields(doc, sent(old, doc, liveFields))
	}
	if doc.method == Replace {
		bind(live, applied)
	}
	// If the old manifest has such a list, it is applied in some other way.
	if doc.method == ServerSide && mayRepeat(doc.root.node) && len(repeatedElements(old)) == 0 {
		unread = append(unread, repeatedElements(doc)...)
	}
	return live, applied, unread
}

func (builtin) unapplied(doc *document) []finding.Finding { return repeatedElements(doc) }

// fromFields decodes fields of the same kind as like, whose faults are known already.
func (b builtin) fromFields(like *document, fields any) object {
	doc := newDocument(tree.FromValue(fields), apis.Newest)
	doc.kind = like.kind
	obj, _ := b.decode(doc)
	return obj
}

// must is for steps that fail only by a fault in the code. Server.judge makes a finding of the panic.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
