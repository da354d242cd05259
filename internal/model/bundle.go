// Package model holds what every command knows of clusters and bundles, whichever tool deploys them.
package model

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
)

// Bundle is what is deployed to a cluster as a unit: a directory under Fleet, a kustomization, or an
// object of Flux or Argo CD.
type Bundle struct {
	// ID tells it from the cluster's other bundles, and is a path: --out writes it there. Under Fleet it is
	// the directory, with a last segment such as @prod.yaml where two bundles share that.
	ID string
	// Name is that of the deployer's object. Under another name, the deployer takes it for another bundle.
	Name string
	// Source is where it is defined.
	Source finding.Position
	// Namespace gets the resources that state none.
	Namespace string
	Lifecycle Lifecycle
	// Options has the settings that its deployer acts on, as a map. It may be nil.
	Options *yaml.Node
}

// Role says how a deployer treats a resource.
type Role int

// The roles.
const (
	// Ordinary resources are created, updated and pruned with their bundle.
	Ordinary Role = iota
	// Hook is made at an event of its release, and is no part of the release.
	Hook
	// InCRDsDir comes from a chart's crds/, which Helm installs before the rest.
	InCRDsDir
)
