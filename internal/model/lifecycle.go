package model

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Lifecycle is what a bundle's deployer does with its resources. A source fills it in, and diff reads it.
// The zero value is a deployer that is not known.
//
// A bundle is installed when a cluster first gets it, updated when it changes, and removed when the cluster no longer
// gets it. Another Bundle.Name, Release or Identity is a removal and an install.
type Lifecycle struct {
	// Deployer names the tool in messages.
	Deployer string
	// Release is the namespace/name of the Helm release as which the bundle is installed, or "". A release is
	// also updated when only its chart, values or options change, and keeps the ServerSide of its install.
	Release string
	// Identity has whatever else makes another install when it changes, in words such as "its history in shop".
	Identity string
	// PerChart is set if the deployer uninstalls a release that it finds installed from a chart of another name.
	PerChart bool
	// ServerSide is set if the resources are sent by server-side apply, and not merged by the client.
	ServerSide bool
	// NamesHooks is set if a hook that has only a generateName is given a name before it is sent.
	NamesHooks bool
	// Paused is set if changes are held back.
	Paused bool
	// Adoption says when a resource that exists already is taken over. AdoptOption names the option that allows it.
	Adoption    Adoption
	AdoptOption string
	// Policies are the exceptions to this rule: a resource is updated in place, and deleted when its bundle
	// drops it or is removed. The first that has an effect gives the reason for it.
	Policies []Policy

	// InertOptions are the paths in Bundle.Options whose change starts no update.
	InertOptions []string
	// OriginOptions are the paths in Bundle.Options that say where the deployer gets the files that were rendered,
	// such as a branch. What a change to one of them brings is not known.
	OriginOptions []string
}

// Adoption says when a deployer takes over a resource that it did not make. At other times it fails.
type Adoption int

// The kinds of adoption.
const (
	AdoptsAlways Adoption = iota
	AdoptsOnUpdate
	AdoptsNever
)

// Effect is a set of things that a deployer does with a resource.
type Effect uint

// The effects.
const (
	// KeptIfDropped stays on the cluster when an update no longer has it.
	KeptIfDropped Effect = 1 << iota
	// KeptIfRemoved stays on the cluster when its bundle is removed.
	KeptIfRemoved
	// Untracked is made beside the bundle's inventory. To become so is to be dropped, and it needs no adoption.
	Untracked
	// Transient is not on the cluster between updates, so it holds no data.
	Transient
	// NotCreated is left out by an update that adds it.
	NotCreated
	// NotUpdated is left as it is once it exists.
	NotUpdated
	// Runs is a hook that runs at every update.
	Runs
	// RecreatedOnInstall is deleted, if it exists, and made anew when its bundle is installed.
	RecreatedOnInstall
	// RecreatedOnUpdate is deleted and made anew at every update, whether it changes or not.
	RecreatedOnUpdate
	// RecreatedIfRefused is deleted and made anew if the API server refuses to update it.
	RecreatedIfRefused
	// Replaced is sent whole at every update, which clears the fields that the cluster has filled in.
	Replaced
	// AppliedServerSide is sent by server-side apply, although the Lifecycle is not ServerSide.
	AppliedServerSide

	// Kept stays on the cluster in either case.
	Kept = KeptIfDropped | KeptIfRemoved
	// Recreated is made anew in either case.
	Recreated = RecreatedOnInstall | RecreatedOnUpdate
)

// Policy gives effects to the resources that meet all its conditions. With no condition, it covers the whole bundle.
type Policy struct {
	Effects Effect
	// Why completes "since ...", as in "its bundle has keepResources".
	Why string

	// Role, unless it is Ordinary, is the role that the resource must have.
	Role Role
	// Kind is the kind that it must have, and ExceptKind one that it must not.
	Kind, ExceptKind string
	// With are marks that it must have, and Without marks that it must not.
	With, Without []Mark
}

// Mark is an annotation by which a resource asks for a treatment.
type Mark struct {
	Key string
	// Values are those of which it must have one. With none, any value counts.
	Values []string
	// InList is set if the annotation is a list with commas, AnyCase if case does not
	// matter, and OrLabel if a label does as well.
	InList, AnyCase, OrLabel bool
}

// IsKnown reports whether the deployer is.
func (l Lifecycle) IsKnown() bool { return l.Deployer != "" }

// Does reports whether the deployer gives a resource any of effects, and why.
func (l Lifecycle) Does(effects Effect, item *yaml.RNode, role Role) (why string, does bool) {
	policies := l.Policies
	if !l.IsKnown() {
		policies = policiesOfAnyDeployer()
	}
	for _, policy := range policies {
		if policy.Effects&effects != 0 && policy.covers(item, role) {
			return policy.Why, true
		}
	}
	return "", false
}

// DoesToAll is Does for the policies that have no condition.
func (l Lifecycle) DoesToAll(effects Effect) (why string, does bool) {
	for _, p := range l.Policies {
		coversAll := p.Role == Ordinary && p.Kind+p.ExceptKind == "" && len(p.With)+len(p.Without) == 0
		if p.Effects&effects != 0 && coversAll {
			return p.Why, true
		}
	}
	return "", false
}

func (p Policy) covers(item *yaml.RNode, role Role) bool {
	kind, metadata := manifest.Kind(item), tree.Get(item.YNode(), "metadata")
	has := func(mark Mark) bool { return mark.isIn(metadata) }
	lacks := func(mark Mark) bool { return !mark.isIn(metadata) }
	return (p.Role == Ordinary || p.Role == role) && (p.Kind == "" || p.Kind == kind) &&
		(p.ExceptKind == "" || p.ExceptKind != kind) &&
		!slices.ContainsFunc(p.With, lacks) && !slices.ContainsFunc(p.Without, has)
}

func (m Mark) isIn(metadata *yaml.Node) bool {
	return m.accepts(tree.Get(metadata, "annotations", m.Key)) ||
		m.OrLabel && m.accepts(tree.Get(metadata, "labels", m.Key))
}

func (m Mark) accepts(value *yaml.Node) bool {
	if value == nil || len(m.Values) == 0 {
		return value != nil
	}
	isWanted := func(text string) bool {
		return slices.ContainsFunc(m.Values, func(wanted string) bool {
			return text == wanted || m.AnyCase && strings.EqualFold(text, wanted)
		})
	}
	if !m.InList {
		return isWanted(value.Value)
	}
	return slices.ContainsFunc(strings.Split(value.Value, ","), func(entry string) bool {
		return isWanted(strings.TrimSpace(entry))
	})
}
