package finding

// The codes for what Flux and Argo CD are asked to deploy.
const (
	// NotFollowed: an object deploys something that Strata cannot know.
	NotFollowed = "not-followed"
	// UnknownValue: a resource rests on a value that is encrypted, or made outside the repository.
	UnknownValue = "unknown-value"
	// ContestedResource: two bundles define one resource differently.
	ContestedResource = "contested-resource"
	// MissingPath: an object names a directory that its source does not have.
	MissingPath = "missing-path"
	// MissingSource: an object names a source that the cluster does not get.
	MissingSource = "missing-source"
	// UnsetVariable: nothing can supply a variable of Flux that has no default.
	UnsetVariable = "unset-variable"
	// MisspeltVariable: a variable of Flux is unknown, and looks like a slip of one that is known.
	MisspeltVariable = "misspelt-variable"
	// NoDecryption: an encrypted Secret is in a Kustomization that does not decrypt.
	NoDecryption = "no-decryption"
	// NoNamespace: neither a resource nor the object that deploys it gives it a namespace.
	NoNamespace = "no-namespace"
)
