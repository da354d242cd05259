package nodeoverride

import "sigs.k8s.io/kustomize/kyaml/yaml"

// Overrides holds the settings that differ by node for one DaemonSet.
type Overrides struct {
	// Exclusive adds anti-affinity, which keeps two variants' pods off one node during a change.
	Exclusive bool `json:"exclusive,omitempty"`
	// Labels are overrides for groups of nodes. The last one that matches a node wins.
	Labels []LabelOverride `json:"labels,omitempty"`
	// Hosts are overrides for single nodes. They win over labels.
	Hosts []HostOverride `json:"hosts,omitempty"`
	// Line is where the overrides stand in the config, or 0.
	Line int `json:"-"`
}

// LabelOverride is the override for the nodes that have a label.
type LabelOverride struct {
	// Name is the id of the variant. Without it, the id is made from the label.
	Name string `json:"name,omitempty"`
	// Label selects the nodes.
	Label Label `json:"label"`
	// Conf maps the pod's files to their changes: a map is merged, a scalar replaces, and null removes.
	Conf *yaml.Node `json:"conf,omitempty"`
	// Patch changes the DaemonSet: a map is a strategic merge patch, and a list is a JSON patch.
	Patch *yaml.Node `json:"patch,omitempty"`
	// Line is where the override stands in the config, or 0.
	Line int `json:"-"`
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
	// Conf maps the pod's files to their changes: a map is merged, a scalar replaces, and null removes.
	Conf *yaml.Node `json:"conf,omitempty"`
	// Patch changes the DaemonSet: a map is a strategic merge patch, and a list is a JSON patch.
	Patch *yaml.Node `json:"patch,omitempty"`
	// Line is where the override stands in the config, or 0.
	Line int `json:"-"`
}
