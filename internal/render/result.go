package render

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// Result is what a cluster gets.
type Result struct {
	// Bundles has every bundle that the cluster is offered, deployed or not.
	Bundles []Bundle
	// Record has the warnings, and says where each item came from and what changed it.
	Record *filters.Record
	// Later is the part of the Record's changes that Strata's stages made over all bundles.
	Later []filters.Change
	// Doubts are the source's findings that something outside the repository may make untrue.
	Doubts []finding.Finding
	// Err holds every fault. Bundles with no Err of their own are rendered all the same.
	Err error
	// Estate is what it is rendered from. It is nil for a stream.
	Estate *Repository
	// Folder has the files that it is rendered from. It is nil for a stream.
	Folder *folder.Folder

	inCRDsDir map[*yaml.RNode]bool
	// notFollowed names an object that the source has made no bundle of, since it cannot follow it.
	notFollowed string
}

// Items returns the resources of all bundles.
func (r *Result) Items() []*yaml.RNode {
	var items []*yaml.RNode
	for _, b := range r.Bundles {
		items = append(items, b.Items...)
	}
	return items
}

// Shown returns the resources of the bundles that are not Hidden.
func (r *Result) Shown() []*yaml.RNode {
	var items []*yaml.RNode
	for _, b := range r.Bundles {
		if !b.Hidden {
			items = append(items, b.Items...)
		}
	}
	return items
}

// Secrets returns the values that a report must hide wherever they have landed.
func (r *Result) Secrets() secret.Set { return secret.Of(r.Record.Secrets(r.Items())...) }

// Find returns the file or the directory of the Folder that a place is in, or nil.
func (r *Result) Find(at finding.Position) *folder.Entry {
	if r.Folder == nil || at.File == "" {
		return nil
	}
	name, inside := r.Folder.PathOf(at)
	if !inside {
		return nil
	}
	if entry := r.Folder.Find(name); entry != nil && entry.Path == name {
		return entry
	}
	return nil
}

// Role says how the deployer treats one of the Items.
func (r *Result) Role(item *yaml.RNode) model.Role {
	switch {
	case r.inCRDsDir[item]:
		return model.InCRDsDir
	case chart.HookEvents(item) != nil:
		return model.Hook
	default:
		return model.Ordinary
	}
}

// Bundle is one bundle on one cluster.
type Bundle struct {
	model.Bundle
	// Hidden is set if Options.Only leaves it out. The Result then has none of its warnings.
	Hidden bool
	// Chart is zero for a bundle without one.
	Chart Chart
	// Helm is nil unless templates have run. It is there even if they failed. Its values may be secret.
	Helm *build.HelmRun
	// Changes is the part of the Record that its build made.
	Changes []filters.Change
	// Items are its resources, as they are printed. There are none if Err is set.
	// Other results may share their nodes, so they are only to be read.
	Items []*yaml.RNode
	Err   error
	// Displaced is for the old side of a Pair. It says why the deployer removes a bundle that the new side has too.
	Displaced string

	planned *source.Bundle
	// output is nil if it is not built.
	output *build.Output
	// warnings are those that are not its build's.
	warnings []finding.Finding
}

// UsesHelm reports whether the bundle is a chart, or its deployer has Helm install it. That is known even if it fails.
func (b Bundle) UsesHelm() bool {
	return b.Lifecycle.Release != "" || b.planned != nil && b.planned.Inputs != nil && b.planned.Inputs.HasChart()
}

// Kustomized returns what kustomize has met in the bundle's build, if anything.
func (b Bundle) Kustomized() build.Kustomized {
	if b.output == nil {
		return build.Kustomized{}
	}
	return b.output.Kustomized
}

// Chart is what a Chart.yaml says of itself.
type Chart struct {
	Name, Version, AppVersion string
}

func bundleOf(planned *source.Bundle, output *build.Output) Bundle {
	b := Bundle{Bundle: planned.Bundle, planned: planned, output: output, warnings: slices.Clip(planned.Warnings)}
	if output != nil && output.Helm != nil {
		if b.Helm = output.Helm; b.Style != model.Plain {
			about := b.Helm.Chart.Metadata
			b.Chart = Chart{about.Name, about.Version, about.AppVersion}
		}
	}
	return b
}

// plainRoot holds the resources that belong to no bundle of a source.
func plainRoot() Bundle {
	return bundleOf(&source.Bundle{Bundle: model.Bundle{ID: ".", Deployed: true, Style: model.Plain}}, nil)
}
