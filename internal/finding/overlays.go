package finding

// The codes for overlays and templates.
const (
	// NoCluster: a bundle has customizations, and no cluster is given.
	NoCluster = "no-cluster"
	// CompetingClusters: two configs that are as near to a bundle describe different clusters.
	CompetingClusters = "competing-clusters"
	// MissingOverlay: a selected overlay has no files.
	MissingOverlay = "missing-overlay"
	// IdleOverlays: an overlays/ directory holds resources, and nothing selects an overlay.
	IdleOverlays = "idle-overlays"
	// OverlayNoEffect: an overlay's file cannot change what a chart or a kustomization makes.
	OverlayNoEffect = "overlay-no-effect"
	// EmptyReplacement: a file with no resource replaces one that has some.
	EmptyReplacement = "empty-replacement"
	// ReplacedByName: the items do not say which file they are from, so an overlay replaces them by name.
	ReplacedByName = "replaced-by-name"
	// MissesKustomization: an added resource misses the prefix, namespace and labels of the kustomization.
	MissesKustomization = "misses-kustomization"
	// PatchChangesKind: a patch names another kind than its resource has.
	PatchChangesKind = "patch-changes-kind"
	// SuspectPatch: a patch does something that is seldom meant.
	SuspectPatch = "suspect-patch"
	// FleetPatch: Fleet would read or apply an overlay's file in another way.
	FleetPatch = "fleet-patch"
	// UnmatchedSelector: a template's namespaceSelector matches no Namespace.
	UnmatchedSelector = "unmatched-selector"
	// TemplateData: a template's data is not the resource that it asks for.
	TemplateData = "template-data"
)
