package finding

// The codes for Argo CD's Applications.
const (
	// DuplicateApplication: two Applications have one name.
	DuplicateApplication = "duplicate-application"
	// UnknownDestination: no cluster Secret has an Application's destination.
	UnknownDestination = "unknown-destination"
	// NoValue: an ApplicationSet's template has printed a parameter that is missing.
	NoValue = "no-value"
	// UnknownArgoField: an Application or an ApplicationSet has a field that the API server drops.
	UnknownArgoField = "unknown-argocd-field"
)
