package filters

import "sigs.k8s.io/kustomize/kyaml/yaml"

// Variant is one DaemonSet of a set that node overrides made. The variants of
// one Base are recorded in falling precedence: hosts, rows, labels from last to
// first, and then the default, whose ID is "" and whose Item is Base.
// A steady twin comes just before the variant that it doubles.
type Variant struct {
	Base, Item *yaml.RNode
	// Before is Base as it was before it was split.
	Before *yaml.RNode
	ID     string
	// Layer is that of the override's changes.
	Layer string
	// Host is set for a host override.
	Host string
	// LabelKey and LabelValues select the nodes of a host, or of a single entry with a
	// label. Without them, Host is a node's name.
	LabelKey    string
	LabelValues []string
	// Source is the override's place in the config.
	Source Source
	// Entries are those whose settings the variant has, in the order in which they were applied.
	Entries []*Entry
	// Rows is set, in place of Host and Entries, for a variant that rows of an inventory share.
	Rows []*Entry
	// Copies are the Secrets and ConfigMaps that were made for it. A steady twin shares them.
	Copies []*yaml.RNode
	// Steady is set for a twin that runs on the nodes which have the steady label.
	Steady bool
	// Split is shared by the variants of one Base.
	Split *Split
}

// Split is what a config asked for one DaemonSet.
type Split struct {
	// Entries are in falling precedence, and include those that have no variant.
	Entries []*Entry
	// Stack says that a node gets every label entry that matches it.
	Stack bool
	// SteadyLabel is the key of the label that marks a node as having no host entry, or "".
	SteadyLabel string
}

// Entry is one element of a DaemonSet's labels or hosts, or a row of its inventory.
type Entry struct {
	// Layer names the entry, as in "host node-7" or "label pool=big".
	Layer string
	// Host is set for a host entry.
	Host string
	// Requirements are what a node's labels must meet. A host that has none is a node's name.
	Requirements []Requirement
	// Skip says that the entry's nodes get no pod.
	Skip bool
	// Source is the entry's place in the config, or in the inventory.
	Source Source
	// Row is set for a row of an inventory, whose Host is a node's name.
	Row *Row
}

// Row is what one row of an inventory comes to, which its variant does not tell.
type Row struct {
	// Extends has the label entries whose settings it takes, in order.
	Extends []*Entry
	// Files has a change for each file that its node sees otherwise than the default's. Item is the original store.
	Files []Change
}

// Requirement is a condition on one label of a node.
type Requirement struct {
	Key string
	// Operator is In, NotIn, Exists or DoesNotExist.
	Operator string
	Values   []string
}
