package fn

import "github.com/strata-krm/strata/internal/krm/fleetapi"

// A Customization and its parts. Their fields are named as the keys of Fleet's fleet.yaml are.
type (
	// Customization is an entry of targetCustomizations. It embeds a Target and Options, and has DoNotDeploy.
	// It changes a bundle's options for the clusters that meet all of its criteria. With none it matches no cluster.
	Customization = fleetapi.Customization
	// Target has the criteria: Name, ClusterName, ClusterSelector, ClusterGroup and ClusterGroupSelector.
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
