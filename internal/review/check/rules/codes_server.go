package rules

import "github.com/strata-krm/strata/internal/finding"

// serverCodes describes the codes that invalidField gives beside its own, and that of a refused update.
func serverCodes() []Rule {
	return []Rule{{
		Code: finding.UnknownField, Severity: finding.Error,
		Doc: "A resource has a field that its kind does not have, such as `livenesProbe`. `kubectl` refuses it, " +
			"and a client that does not ask for strict validation loses it in silence",
		Remedy: "Take the suggested name, or mend the indentation. Accept it if the field is newer than Strata",
	}, {
		Code: finding.WrongType, Severity: finding.Error,
		Doc: "A value cannot be read as its field's type, such as `replicas: \"2\"`, or `value: true` for a " +
			"variable",
		Remedy: "Add or remove the quotes, as the message says",
	}, {
		Code: finding.UnservedAPI, Severity: finding.Error,
		Doc: "The cluster's version, or the CRD, does not serve this API version or kind, such as `policy/v1beta1` " +
			"on 1.25",
		Remedy: "Use the version that the message names. If the cluster turns a beta on, name it in " +
			"`--api-versions`",
	}, {
		Code: finding.InvalidCRD, Severity: finding.Error,
		Doc:    "A custom resource cannot be created, since the API server would refuse its CRD",
		Remedy: "Mend the CRD's field that the message names",
	}, {
		Code: finding.RefusedUpdate, Severity: finding.Error,
		Varies: "note `immutable` of `diff`",
		Doc: "A resource could be created as it is, but the live one cannot be changed into it, as with a " +
			"Deployment's `spec.selector`",
		Remedy: "Keep the old value, give the resource a new name, or delete it before the change is applied",
	}, {
		Code: finding.ValidatorFault, Severity: finding.Error,
		Doc: "There is no verdict: Kubernetes' code failed on the resource, or it has CEL rules and a list or map " +
			"of over 20,000 elements",
		Remedy: "Try it with `kubectl apply --dry-run=server`, and accept it if that passes",
	}}
}
