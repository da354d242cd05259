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
	// RealID is the ID without symbolic links, if it has any.
	RealID string
	// Name is that of the deployer's object. Under another name, the deployer takes it for another bundle.
	Name string
	// Parents has the IDs of the bundles through whose output it is found.
	Parents []string
	// Source is where it is defined, and Home the directory from which explain names its files.
	Source, Home finding.Position
	// Deployed is false if the cluster is offered the bundle and does not get it, or its settings cannot be read.
	Deployed bool
	// Style is "" if it is not deployed.
	Style Style
	// Namespace gets the resources that state none.
	Namespace string
	Lifecycle Lifecycle
	// Options has the settings that its deployer acts on, as a map. It may be nil, and must not be changed.
	Options *yaml.Node
	// Stored has the files of the repository that its deployer stores. A change to one upgrades the release.
	Stored []string
	// Implied are the objects that its deployer puts on the cluster beside it, such as a Namespace. They are
	// not rendered, but references may name them.
	Implied []*yaml.RNode
	// Explain says why a cluster gets the bundle as it does. It may be nil.
	Explain func(Cluster) Why
}

// Style says how a bundle's resources are made.
type Style string

// The styles.
const (
	Plain             Style = "plain"
	Kustomize         Style = "kustomize"
	Helm              Style = "helm"
	HelmThenKustomize Style = "helm, then kustomize"
)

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
