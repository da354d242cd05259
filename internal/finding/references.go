package finding

// The codes for renames and references.
const (
	// StaleName: a renamed resource's old name is left where it looks like a reference.
	StaleName = "stale-name"
	// AmbiguousReference: a learned reference stays, since it can mean resources whose names differ.
	AmbiguousReference = "ambiguous-reference"
	// UnmatchableRule: the path of a nameReference rule can match nothing.
	UnmatchableRule = "unmatchable-rule"
	// PartedResources: a rename parts resources that belong together by their names.
	PartedResources = "parted-resources"
	// KustomizeNameClash: kustomize would take a name for that of a renamed resource.
	KustomizeNameClash = "kustomize-name-clash"
	// DoubtfulReference: a reference was followed, and the user should look at it.
	DoubtfulReference = "doubtful-reference"
	// UnsettledReference: a reference may mean a renamed resource, but only one of the two has a namespace.
	UnsettledReference = "unsettled-reference"
)
