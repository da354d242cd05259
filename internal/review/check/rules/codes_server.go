package rules

import "github.com/strata-krm/strata/internal/finding"

// serverCodes describes the codes that invalidField gives beside its own, and that of a refused update.
func serverCodes() []Rule {
	return []Rule{{
		Code: finding.UnknownField, Severity: finding.Error,
		Varies: "error; warning if the schema is a catalogue's and has no similar field",
		Doc: "A field is unknown, such as `livenesProbe`, or newer than the cluster. `kubectl` rejects it, " +
			"and clients without strict validation silently lose it",
		Remedy: "Take the suggested name, or mend the indentation. Accept it if the field is newer than Strata",
	}, {
		Code: finding.WrongType, Severity: finding.Error,
		Doc: "A value cannot be read as its field's type, such as `replicas: \"2\"`, or `value: true` for a " +
			"variable",
		Remedy: "Add or remove the quotes, as the message says",
	}, {
		Code: finding.DroppedField, Severity: finding.Warning,
		Doc: "The API server drops a field, usually because its feature gate is off in the cluster's version, " +
			"as for `hostUsers` in 1.31",
		Remedy: "Remove the field. Accept it if the cluster turns the gate on",
	}, {
		Code: finding.NoSchema, Severity: finding.Error, Varies: "error, with `--require-schemas`",
		Doc:    "A kind has no schema, so its resources cannot be checked",
		Remedy: "Give its CRD, or a catalogue that has it, with `--crds`",
	}, {
		Code: finding.UnservedAPI, Severity: finding.Error,
		Doc: "The cluster's version, or the CRD, does not serve this API version or kind, such as `policy/v1beta1` " +
			"on 1.25",
		Remedy: "Use the version that the message names. If the cluster turns a beta on, name it in " +
			"`--api-versions`",
	}, {
		Code: finding.InvalidCRD, Severity: finding.Error,
		Doc: "The API server would reject a custom resource's CRD, or the catalogue's file for its kind is " +
			"unreadable",
		Remedy: "Mend the CRD's field that the message names",
	}, {
		Code: finding.RefusedUpdate, Severity: finding.Error, Conditional: true,
		Varies: "note `immutable` of `diff`",
		Doc:    "The API server would reject the update, as it does for a Deployment's `spec.selector`",
		Remedy: "Keep the old value, give the resource a new name, or delete it before the change is applied",
	}, {
		Code: finding.ValidatorFault, Severity: finding.Error,
		Doc: "There is no verdict: Kubernetes' code failed on the resource, or it has CEL rules and a list or map " +
			"of over 20,000 elements",
		Remedy: "Try it with `kubectl apply --dry-run=server`, and accept it if that passes",
	}}
}
