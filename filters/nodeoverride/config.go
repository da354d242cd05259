package nodeoverride

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/structs"
)

// Overrides holds the settings that differ by node for one DaemonSet.
type Overrides struct {
	// Exclusive adds anti-affinity, which keeps two variants' pods off one node during a change.
	Exclusive bool `json:"exclusive,omitempty"`
	// Stack gives a node every label entry that matches it, in order, where it would get only the last.
	Stack bool `json:"stack,omitempty"`
	// SteadyLabel is the key of a node label that says "this node has no host entry".
	// Nodes that have it do not restart when hosts change.
	SteadyLabel string `json:"steadyLabel,omitempty"`
	// Labels are overrides for groups of nodes. Unless they stack, the last one that matches a node wins.
	Labels []LabelOverride `json:"labels,omitempty"`
	// Hosts are overrides for single nodes. They win over labels.
	Hosts []HostOverride `json:"hosts,omitempty"`
	// Inventory makes a host entry of each row of a table. Rows win over labels, and hosts win over rows.
	Inventory *Inventory `json:"inventory,omitempty"`
	// Line is where the overrides stand in the config, or 0.
	Line int `json:"-"`
	// Node is their place in the config's tree, or nil.
	Node *yaml.Node `json:"-"`
}

// LabelOverride is the override for the nodes that have some labels.
type LabelOverride struct {
	// Name is the id of the variant, and is required with selector or stack. Without it, the id is made from the label.
	Name string `json:"name,omitempty"`
	// Label selects the nodes by one label.
	Label Label `json:"label,omitempty,omitzero"`
	// Selector selects the nodes in place of label. Its operators are In, NotIn, Exists and DoesNotExist.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Skip leaves the nodes with no pod, unless they have a host entry.
	Skip bool `json:"skip,omitempty"`
	// Conf maps the pod's files to their changes: a map is merged, a scalar replaces, and null removes.
	Conf *yaml.Node `json:"conf,omitempty"`
	// Patch changes the DaemonSet: a map is a strategic merge patch, and a list is a JSON patch.
	Patch *yaml.Node `json:"patch,omitempty"`
	// Env sets literal variables of a container, by their names. Null removes one.
	Env *yaml.Node `json:"env,omitempty"`
	// Args sets flags of a container, by their names with the dashes. A list repeats one, and null removes it.
	Args *yaml.Node `json:"args,omitempty"`
	// Container names the container or init container that env and args are for. A pod with several needs it.
	Container string `json:"container,omitempty"`
	// Line is where the override stands in the config, or 0.
	Line int `json:"-"`
	// Node is its place in the config's tree, or nil.
	Node *yaml.Node `json:"-"`
}

// Label selects the nodes on which a label has one of some values.
type Label struct {
	// Key is the key of the node label.
	Key string `json:"key"`
	// Values lists the values that match.
	Values []string `json:"values"`
}

// HostOverride is the override for one node.
type HostOverride struct {
	// Name is the node's kubernetes.io/hostname label or, if it is longer than 63 characters, the node's name.
	Name string `json:"name"`
	// Extends names the label entries whose settings the host takes, in this order and before its own.
	Extends *[]string `json:"extends,omitempty"` // a pointer keeps the struct comparable
	// Skip leaves the node with no pod.
	Skip bool `json:"skip,omitempty"`
	// Conf maps the pod's files to their changes: a map is merged, a scalar replaces, and null removes.
	Conf *yaml.Node `json:"conf,omitempty"`
	// Patch changes the DaemonSet: a map is a strategic merge patch, and a list is a JSON patch.
	Patch *yaml.Node `json:"patch,omitempty"`
	// Env sets literal variables of a container, by their names. Null removes one.
	Env *yaml.Node `json:"env,omitempty"`
	// Args sets flags of a container, by their names with the dashes. A list repeats one, and null removes it.
	Args *yaml.Node `json:"args,omitempty"`
	// Container names the container or init container that env and args are for. A pod with several needs it.
	Container string `json:"container,omitempty"`
	// Line is where the override stands in the config, or 0.
	Line int `json:"-"`
	// Node is its place in the config's tree, or nil.
	Node *yaml.Node `json:"-"`
}

// Inventory is a table of nodes, and what each of them gets. Rows whose pods differ only in their files
// share one DaemonSet.
type Inventory struct {
	// From names the table, which is CSV or a YAML list: a file, by its path from the config's directory, or
	// ConfigMap/NAME/KEY. Its column "name" holds the nodes' names.
	From string `json:"from"`
	// Each is the host entry of every row. Each string in it is a template, in which .Host is the row.
	Each RowOverride `json:"each,omitzero"`
	// Line is where the inventory stands in the config, or 0.
	Line int `json:"-"`
	// Node is its place in the config's tree, or nil.
	Node *yaml.Node `json:"-"`
}

// RowOverride is the override for each row of an inventory.
type RowOverride struct {
	// Extends names the label entries whose settings a row takes, before those in its column "extends".
	Extends *yaml.Node `json:"extends,omitempty"`
	// Skip leaves the node with no pod, if it comes to true.
	Skip *yaml.Node `json:"skip,omitempty"`
	// Conf maps the pod's files to their changes: a map is merged, a scalar replaces, and null removes.
	Conf *yaml.Node `json:"conf,omitempty"`
	// Patch changes the DaemonSet: a map is a strategic merge patch, and a list is a JSON patch.
	Patch *yaml.Node `json:"patch,omitempty"`
	// Env sets literal variables of a container, by their names. Null removes one.
	Env *yaml.Node `json:"env,omitempty"`
	// Args sets flags of a container, by their names with the dashes. A list repeats one, and null removes it.
	Args *yaml.Node `json:"args,omitempty"`
	// Container names the container or init container that env and args are for. A pod with several needs it.
	Container string `json:"container,omitempty"`
}

// MarshalJSON writes Conf and Patch as the data that they hold.
func (o RowOverride) MarshalJSON() ([]byte, error) { return structs.MarshalJSON(o) }

// UnmarshalJSON fills Conf and Patch too.
func (o *RowOverride) UnmarshalJSON(text []byte) error { return structs.UnmarshalJSON(text, o) }

// MarshalJSON writes Conf and Patch as the data that they hold.
func (o LabelOverride) MarshalJSON() ([]byte, error) { return structs.MarshalJSON(o) }

// UnmarshalJSON fills Conf and Patch too.
func (o *LabelOverride) UnmarshalJSON(text []byte) error { return structs.UnmarshalJSON(text, o) }

// MarshalJSON writes Conf and Patch as the data that they hold.
func (o HostOverride) MarshalJSON() ([]byte, error) { return structs.MarshalJSON(o) }

// UnmarshalJSON fills Conf and Patch too.
func (o *HostOverride) UnmarshalJSON(text []byte) error { return structs.UnmarshalJSON(text, o) }
