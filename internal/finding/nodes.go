package finding

// The codes for conf, in spec.conf and in node overrides.
const (
	// ConfUnseen: no container mounts or reads the file that conf changes.
	ConfUnseen = "conf-unseen"
	// ConfIdleNull: a null names a setting that the file does not have.
	ConfIdleNull = "conf-null-removes-nothing"
	// ConfLookalike: a change adds a setting that the file has in another spelling.
	ConfLookalike = "conf-lookalike-setting"
	// ConfRespelled: kustomize may have respelled a number that is written as text.
	ConfRespelled = "conf-number-respelled"
	// ConfSyntax: a change leaves a JSON, YAML or TOML file that does not parse.
	ConfSyntax = "conf-breaks-syntax"
	// ConfDiskStays: an override takes a disk out of a file, and a variable of the pod still names it.
	ConfDiskStays = "conf-disk-stays"
)

// The codes for node overrides, whatever the nodes.
const (
	// OverrideUnreachable: no node could ever run an entry, or the default.
	OverrideUnreachable = "override-unreachable"
	// OverridePatch: an override's patch may not do what was meant.
	OverridePatch = "override-patch"
	// TolerationLost: an override's patch drops a toleration.
	TolerationLost = "toleration-lost"
	// PatchMissesVariant: an outer kustomization changes a resource, and not its variants or copies.
	PatchMissesVariant = "patch-misses-variant"
)

// The codes for inventories.
const (
	// CellTypeUnclear: a cell that reads as a number, true or false becomes a string in a new setting.
	CellTypeUnclear = "cell-type-unclear"
	// PlaceholderNotFilled: an entry beside an inventory has a row's placeholder.
	PlaceholderNotFilled = "placeholder-not-filled"
	// DaemonSetPerRow: most rows of an inventory get a DaemonSet each.
	DaemonSetPerRow = "daemonset-per-row"
)

// The codes for node overrides on the nodes that --nodes gives.
const (
	// HostNotFound: a host entry names none of the nodes.
	HostNotFound = "host-not-found"
	// OverrideUnused: none of the nodes runs an entry.
	OverrideUnused = "override-unused"
	// NodeWithoutPod: an override's patch keeps the pod off a node that it was meant for.
	NodeWithoutPod = "node-without-pod"
	// NodeWithTwoPods: an override's patch puts a pod on a node that has a like one from another DaemonSet.
	NodeWithTwoPods = "node-with-two-pods"
	// OverrideHeldBack: an overridden host has the steady label.
	OverrideHeldBack = "override-held-back"
)
