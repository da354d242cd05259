package validate

import (
	"cmp"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	podsecurity "k8s.io/pod-security-admission/api"
)

// complete does what the allocators and the admission of every cluster do, as far as that
// depends on the resource alone. For a new resource, live is nil.
func complete(obj, live object) field.ErrorList {
	switch obj := obj.(type) {
	case *core.Service:
		return allocate(obj, live)
	case *core.Namespace:
		_, errs := podsecurity.PolicyToEvaluate(obj.Labels, podsecurity.Policy{})
		return errs
	case *core.Pod:
		// Admission does this, and a projected token is invalid without it.
		if _, mirror := obj.Annotations[core.MirrorPodAnnotationKey]; !mirror {
			obj.Spec.ServiceAccountName = cmp.Or(obj.Spec.ServiceAccountName, "default")
			obj.Spec.DeprecatedServiceAccount = obj.Spec.ServiceAccountName //nolint:staticcheck // must be equal
		}
	}
	return nil
}

// settle gives a new resource the status that controllers soon would, where the rules for an update read it.
func settle(obj object) {
	switch obj := obj.(type) {
	case *core.PersistentVolumeClaim:
		obj.Status.Phase = core.ClaimBound
		obj.Status.Capacity = obj.Spec.Resources.Requests.DeepCopy()
	case *apiextensions.CustomResourceDefinition:
		obj.Status.AcceptedNames = obj.Spec.Names
		apiextensions.SetCRDCondition(obj, apiextensions.CustomResourceDefinitionCondition{
			Type: apiextensions.Established, Status: apiextensions.ConditionTrue,
		})
	}
}
