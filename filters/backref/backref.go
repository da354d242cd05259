// Package backref finds the fields in which one resource, the referrer, names another, the target.
//
// A Finder lists a referrer's references: from a built-in table, from extra rules in the format of kustomize's
// nameReference and, in a custom resource, from the names of its fields. An Index says which resources a reference
// can mean. Package rename keeps references pointing at a target that is renamed.
package backref

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref"
)

type (
	// NameBackReferences is an entry of kustomize's nameReference configuration. It embeds the resid.Gvk of a target,
	// and its Referrers, a types.FsSlice, are the fields that hold that target's name. An empty group or version
	// matches any, as does a referrer's empty kind.
	NameBackReferences = backref.NameBackReferences

	// NbrSlice is a list of NameBackReferences. It implements sort.Interface, in kustomize's order of kinds.
	// DeepCopy() returns a copy. MergeOne(rule) and MergeAll(rules) return a list with one entry for each target,
	// or an error if two rules for one field disagree on create.
	NbrSlice = backref.NbrSlice

	// Reference is one field that holds the name of another resource. Group, Kind, Namespace and Name are the
	// target's. Path is written like spec.volumes[0].secret.secretName, Node is the scalar there, and Tier says
	// how the field is known to be a reference.
	Reference = backref.Reference

	// Tier is a source of knowledge about references.
	Tier = backref.Tier

	// Installation is what is known of the place where resources will be installed: the Namespace of those that
	// state none, and further CustomResourceDefinitions, as Definitions. The zero value knows nothing.
	Installation = backref.Installation
)

// The tiers. The first two beat the others, which hold for custom resources only.
const (
	ByTable     = backref.ByTable
	ByRule      = backref.ByRule
	ByFieldName = backref.ByFieldName
	ByCRD       = backref.ByCRD
)

// Finder lists references. The zero value has the built-in table.
type Finder struct{ finder backref.Finder }

// NewFinder returns a Finder with the built-in table and the extra rules, which it checks.
func NewFinder(extra NbrSlice) (*Finder, error) {
	finder, err := backref.NewFinder(extra)
	if err != nil {
		return nil, err
	}
	return &Finder{*finder}, nil
}

// References returns the references in referrer, which must have no YAML aliases. A field that extra rules give
// several kinds appears once for each.
func (f *Finder) References(referrer *yaml.RNode) []Reference { return f.finder.References(referrer) }

// Index holds the resources that references may mean.
type Index struct{ index *backref.Index }

// NewIndex indexes the items that are bound for a cluster.
func NewIndex(items []*yaml.RNode) *Index { return &Index{backref.NewIndex(items)} }

// Resolve returns the resources that a reference of referrer can mean: none if its target is not in the index, and
// several if it does not tell them apart. No namespace and "default" stand for each other where there is no
// exact match.
func (x *Index) Resolve(referrer *yaml.RNode, ref Reference) []*yaml.RNode {
	return x.index.Resolve(referrer, ref)
}
