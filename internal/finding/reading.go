package finding

// The codes for input that other tools would read in another way.
const (
	// RepeatedKey: a map has a key twice, and the last counts.
	RepeatedKey = "repeated-key"
	// MergeKeyOrder: a map has a key of its own before a << that brings another value for it.
	MergeKeyOrder = "merge-key-order"
	// Respelled: an unquoted key or value, such as y or 1.30, is read as other text.
	Respelled = "respelled"
	// NoBreakSpace: a no-break space after a colon makes a key and its value one text.
	NoBreakSpace = "no-break-space"
	// KptFunction: a Kptfile lists a function, or gives Strata arguments or selectors, that only kpt would use.
	KptFunction = "kpt-function"
	// EmptySubmodule: a git submodule in a bundle is not initialised, so its files are missing.
	EmptySubmodule = "empty-submodule"
)
