// Package source says what a deployment tool must tell Strata: which clusters a repository has, and which
// bundles each of them gets. Only a source knows its tool. Each is a package below this one.
package source

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/scope"
)

// Kind is a tool whose repositories Strata reads.
type Kind struct {
	// Tool names it in messages.
	Tool string
	// Flag is the flag that names its roots, and Usage is that flag's help. The kind with no flag is the default.
	Flag, Usage string
	Open        func(Repository) (Source, error)
	// Detect returns the estates that a repository seems to have for the tool, for `strata init`.
	Detect func(*Scan) []Guess
}

// Source is an open repository. It is safe for concurrent use.
type Source interface {
	// Clusters returns at least one.
	Clusters() []model.Cluster
	// Discover returns what a cluster gets, as far as the files alone tell. Clusters whose plans have the very
	// same Bundles, and that serve the same APIs, are rendered once.
	Discover(model.Cluster) Plan
}

// Plan is what a cluster gets.
type Plan struct {
	// Bundles are in the order in which they are printed.
	Bundles []*Bundle
	// Warnings are those that belong to no single bundle.
	Warnings []finding.Finding
	// Doubts are findings that something outside the repository may make untrue. Only check and diff report them.
	Doubts []finding.Finding
	// MayOverlap is set if the deployer applies each bundle whatever the others hold, and so two may have one resource.
	MayOverlap bool
	// OneOwner is set if it then marks each resource as one bundle's, so that two fight over it even if they agree.
	OneOwner bool
	// InfersAPIs is set if charts are also to see the APIs that the other bundles use, where the cluster lists none.
	InfersAPIs bool
	// Elsewhere has the IDs of the Parents that are among the Bundles only while they fail, since they belong to
	// another cluster, or make bundles and no resources.
	Elsewhere []string
	// Owners is nil unless the source tells what becomes of a bundle when an object above it is deleted.
	Owners Owners
	// Settle, if it is set, gives a record the policy and the acceptances that the files ask for.
	Settle func(*filters.Record)
	// Revise is set if what bundles build to names other bundles, or supplies their inputs. The first plan's is
	// called with the latest builds, until nothing changes.
	Revise func([]Built) Plan
}

// Bundle is a bundle with what it is built from. It must not change once it is in a Plan.
type Bundle struct {
	model.Bundle
	// Object is its name among the Owners of its Plan, or "".
	Object string
	// Dir is the directory whose files belong to it, or "". A fault there fails the bundle.
	Dir string
	// Inputs is nil if there is nothing to build.
	Inputs *build.Inputs
	// Warnings are those of its settings, whether or not it is built.
	Warnings []finding.Finding
	// Configs are the Strata configs that it holds. If it fails, so do the bundles that they reach.
	Configs []Config
	// ConfigFaults, if it is set, returns the faults of those configs, for when they are not going to run.
	ConfigFaults func() error
}

// Config is a Strata config in a bundle's files.
type Config struct {
	Source finding.Position
	Scope  scope.Scope
}

// Built is a bundle with the resources that it has come to so far. They are shared, and must not be changed.
type Built struct {
	*Bundle
	// Items are those of its build. There are none if it has Failed.
	Items  []*yaml.RNode
	Record *filters.Record
	Failed bool
}
