package validate

import (
	"cmp"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// paramsOf returns the objects of any namespace that a binding selects as its policy's parameters.
func (c *settings) paramsOf(kind *admissionv1.ParamKind, ref *admissionv1.ParamRef) []*yaml.RNode {
	if kind == nil || ref == nil {
		return nil
	}
	selector := must(metav1.LabelSelectorAsSelector(ref.Selector))
	group := schema.FromAPIVersionAndKind(kind.APIVersion, kind.Kind).Group
	return slices.DeleteFunc(c.all(group, kind.Kind), func(item *yaml.RNode) bool {
		set := labels.Set{}
		for key, value := range tree.Pairs(tree.Get(item.YNode(), "metadata", "labels")) {
			set[key.Value] = value.Value
		}
		return manifest.Name(item) != ref.Name && !selector.Matches(set)
	})
}

// params returns the parameters with which the policy is run, once for each. One that takes none is run with nil.
func (e evaluation) params() (params []runtime.Object, found bool) {
	if e.policy.Spec.ParamKind == nil || e.binding.ParamRef == nil {
		return []runtime.Object{nil}, true
	}
	server, wanted := e.review.cluster.server, cmp.Or(e.binding.ParamRef.Namespace, e.review.namespace.object.Name)
	for _, item := range e.binding.params {
		doc := newDocument(item.YNode(), server.release)
		var obj object = &unstructured.Unstructured{Object: doc.fields()}
		isNamespaced := manifest.Namespace(item) != ""
		if k, _ := server.kindFor(item, doc); k != nil {
			obj, _ = k.decode(doc)
			isNamespaced = isNamespaced || k.strategy().NamespaceScoped() && !server.isCatalogued(item)
		}
		if !isNamespaced || e.review.cluster.namespaceOf(item) == wanted {
			params = append(params, versioned(obj, doc.kind))
		}
	}
	return params, len(params) > 0
}

// lackParams only warns where the server would deny, since the parameters may come from elsewhere.
func (e evaluation) lackParams() {
	missing := "takes its parameters from a " + e.policy.Spec.ParamKind.Kind + " that is not among the manifests"
	action := e.binding.ParamRef.ParameterNotFoundAction
	if action == nil || *action != admissionv1.DenyAction || *e.policy.Spec.FailurePolicy != admissionv1.Fail ||
		e.match.byUnseenLabels || e.review.cluster.incomplete {
		e.leaveOpen(missing)
		return
	}
	text := fmt.Sprintf("ValidatingAdmissionPolicy %s %s, and without one it refuses %s",
		e.policy.Name, missing, e.what)
	problem := e.doc.root.problem(finding.AdmissionPolicy, text)
	problem.Target = e.policy.id()
	e.outcome.add(finding.Warning, problem)
}
