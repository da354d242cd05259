package validate

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
)

// matched says whether a policy, a binding or a webhook is asked about a request.
type matched struct {
	matches bool
	// byUnseenLabels is set if that holds only for some labels of a Namespace that is not in the input.
	byUnseenLabels bool
	// resource and kind have the API version in which it is shown the object.
	resource schema.GroupVersionResource
	kind     schema.GroupVersionKind
}

func (r *review) match(scope *admissionv1.MatchResources, s submission) (m matched) {
	asked := criteria{scope, must(metav1.LabelSelectorAsSelector(scope.NamespaceSelector))}
	if s.obj.GetNamespace() != "" && !r.namespace.isKnown {
		all, _ := asked.namespaces.Requirements()
		known := slices.DeleteFunc(slices.Clone(all), func(label labels.Requirement) bool {
			return label.Key() != corev1.LabelMetadataName || r.namespace.object.Name == ""
		})
		asked.namespaces, m.byUnseenLabels = labels.NewSelector().Add(known...), len(known) < len(all)
	}
	var err error
	m.matches, m.resource, m.kind, err = matching.NewMatcher(oneNamespace{namespace: r.namespace.object}, nil).
		Matches(s.attributes(), &admission.RuntimeObjectInterfaces{EquivalentResourceMapper: s}, asked)
	check(err)
	return m
}

type criteria struct {
	scope      *admissionv1.MatchResources
	namespaces labels.Selector
}

func (c criteria) GetMatchResources() admissionv1.MatchResources        { return *c.scope }
func (c criteria) GetParsedNamespaceSelector() (labels.Selector, error) { return c.namespaces, nil }

func (c criteria) GetParsedObjectSelector() (labels.Selector, error) {
	return metav1.LabelSelectorAsSelector(c.scope.ObjectSelector)
}

// oneNamespace answers for the namespace of a request, which is the only one that a matcher asks for.
type oneNamespace struct {
	listers.NamespaceLister
	namespace *corev1.Namespace
}

func (o oneNamespace) Get(string) (*corev1.Namespace, error) { return o.namespace, nil }

// EquivalentResourcesFor returns the resource of s in each API version that has it.
func (s submission) EquivalentResourcesFor(schema.GroupVersionResource, string) (all []schema.GroupVersionResource) {
	if s.crd != nil {
		for _, version := range s.crd.Spec.Versions {
			all = append(all, s.resource.GroupResource().WithVersion(version.Name))
		}
		return all
	}
	for _, version := range []string{"v1", "v2"} { // the others are off by default
		if legacyscheme.Scheme.Recognizes(s.kind.GroupKind().WithVersion(version)) {
			all = append(all, s.resource.GroupResource().WithVersion(version))
		}
	}
	return all
}

// KindFor returns the kind of s in the API version of resource.
func (s submission) KindFor(resource schema.GroupVersionResource, _ string) schema.GroupVersionKind {
	return resource.GroupVersion().WithKind(s.kind.Kind)
}
