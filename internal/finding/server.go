package finding

// The codes for what the API server would refuse.
const (
	// UnknownField: a resource has a field that its kind does not have.
	UnknownField = "unknown-field"
	// WrongType: a value cannot be read as its field's type.
	WrongType = "wrong-type"
	// InvalidField: a field is missing, or its value breaks a rule.
	InvalidField = "invalid-field"
	// UnservedAPI: the cluster does not serve a resource's API version or kind.
	UnservedAPI = "unserved-api"
	// InvalidCRD: a custom resource cannot be created, since its CRD cannot.
	InvalidCRD = "invalid-crd"
	// RefusedUpdate: a resource could be created as it is, but the live one cannot be changed into it.
	RefusedUpdate = "refused-update"
	// DroppedField: the server takes a resource, and does not store one of its fields.
	DroppedField = "dropped-field"
	// ServerSideApply: a resource could be created, but not by server-side apply.
	ServerSideApply = "server-side-apply"
	// NoSchema: there is nothing to judge a resource by, and the user has asked that there be.
	NoSchema = "no-schema"
	// InvalidPod: the server takes a workload, and refuses the pods or claims that its controller makes.
	InvalidPod = "invalid-pod"
	// PodSecurity: a pod breaks the level that its Namespace enforces.
	PodSecurity = "pod-security"
	// LimitRange: a pod or a claim is outside a LimitRange of its namespace.
	LimitRange = "limit-range"
	// ResourceQuota: a pod lacks what a quota requires, or something does not fit into one.
	ResourceQuota = "resource-quota"
	// AdmissionPolicy: a ValidatingAdmissionPolicy denies a resource or its pods, or warns of them.
	AdmissionPolicy = "admission-policy"
	// ValidatorFault: Kubernetes' code failed on a resource, and gave no verdict.
	ValidatorFault = "validator-fault"
)
