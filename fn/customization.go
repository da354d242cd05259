package fn

import (
	"cmp"

	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// Customization is an entry of targetCustomizations in Fleet's fleet.yaml. It changes a bundle's
// options for the clusters that meet all of its criteria. With no criteria it matches no cluster.
type Customization struct {
	// Target and Options have every key that Fleet knows. Where a field below is set too, that one counts.
	Target
	Options

	// Name labels the entry in messages.
	Name string `json:"name,omitempty"`
	// ClusterName is the cluster's name, or its display name in Rancher.
	ClusterName string `json:"clusterName,omitempty"`
	// ClusterSelector tests the cluster's labels; {} matches every cluster.
	ClusterSelector *Selector `json:"clusterSelector,omitempty"`
	// ClusterGroup names a group that the cluster is in.
	ClusterGroup string `json:"clusterGroup,omitempty"`
	// ClusterGroupSelector tests the labels of a group that the cluster is in.
	ClusterGroupSelector *Selector `json:"clusterGroupSelector,omitempty"`

	// Namespace moves every resource into this namespace, and forbids cluster-scoped ones.
	Namespace string `json:"namespace,omitempty"`
	// DefaultNamespace is the namespace of the resources that name none.
	DefaultNamespace string `json:"defaultNamespace,omitempty"`
	// YAML holds the options of a bundle of plain manifests.
	YAML YAML `json:"yaml,omitzero"`
	// DoNotDeploy leaves the bundle out for the clusters that match.
	DoNotDeploy bool `json:"doNotDeploy,omitempty"`
}

// The parts of a Customization. Their fields are named as the keys of fleet.yaml are.
type (
	// Target has the criteria of a Customization, and its Line.
	Target = fleetapi.Target
	// Options has Namespace, DefaultNamespace, YAML, Kustomize, Helm, and the keys that change
	// nothing that is rendered.
	Options = fleetapi.Options
	// Selector is a label selector: Selector{MatchLabels: map[string]string{"env": "prod"}}, or with MatchExpressions.
	Selector = fleetapi.Selector
	// Requirement is one of MatchExpressions: Requirement{Key: "env", Operator: "In", Values: []string{"prod"}}.
	Requirement = fleetapi.Requirement
	// YAML selects overlays: YAML{Overlays: []string{"prod"}}.
	YAML = fleetapi.YAML
)

// MarshalJSON writes c as it stands in fleet.yaml.
func (c Customization) MarshalJSON() ([]byte, error) {
	c.align()
	return structs.MarshalJSON(c)
}

// UnmarshalJSON reads c as it stands in fleet.yaml.
func (c *Customization) UnmarshalJSON(text []byte) error {
	defer c.align()
	return structs.UnmarshalJSON(text, c)
}

// align gives the fields that c has twice the same value.
func (c *Customization) align() {
	align(&c.Name, &c.Target.Name)
	align(&c.ClusterName, &c.Target.ClusterName)
	align(&c.ClusterSelector, &c.Target.ClusterSelector)
	align(&c.ClusterGroup, &c.Target.ClusterGroup)
	align(&c.ClusterGroupSelector, &c.Target.ClusterGroupSelector)
	align(&c.Namespace, &c.Options.Namespace)
	align(&c.DefaultNamespace, &c.Options.DefaultNamespace)
	if c.YAML.Overlays == nil {
		c.YAML = c.Options.YAML
	}
	c.Options.YAML = c.YAML
}

func align[T comparable](own, embedded *T) {
	*own = cmp.Or(*own, *embedded)
	*embedded = *own
}
