package diff

import (
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// Report is what a change does.
type Report struct {
	// Clusters counts those of both sides.
	Clusters        int      `json:"clusters"`
	AddedClusters   []string `json:"addedClusters,omitempty"`
	RemovedClusters []string `json:"removedClusters,omitempty"`
	// DisplayNames has, by its name, what Rancher calls each cluster that has such a name.
	DisplayNames map[string]string `json:"displayNames,omitempty"`
	// Project is set if the project file has changed.
	Project *ProjectChange `json:"project,omitempty"`
	// Groups has each distinct change once, those for the most clusters first.
	Groups []Group `json:"groups"`
	// Findings are those that only the new side has. Warnings are all that its render gave, old ones too.
	Findings []finding.Folded `json:"findings,omitempty"`
	Warnings []finding.Folded `json:"warnings,omitempty"`
	// Commands are the kubectl label commands that are due on the nodes.
	Commands []string  `json:"commands,omitempty"`
	Masked   []Masked  `json:"masked,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
	// NotCompared are the parts of the change whose effect is not known. A gate refuses them.
	NotCompared []finding.Folded `json:"notCompared,omitempty"`
	// Errors say why the run fails, apart from its Failures.
	Errors []string `json:"errors,omitempty"`
	// Deployed has the bundles that each cluster gets, on either side.
	Deployed map[string][]string `json:"-"`

	// strict is set if warnings fail the run.
	strict bool
	// needsClusters is set if there are customizations, and no cluster was given for them to match.
	needsClusters bool
	// followed, if it is set, is the report with each linked bundle named by where it lies. See followLinks.
	followed *Report
}

// Group is the changes that exactly these clusters get.
type Group struct {
	Clusters []string       `json:"clusters"`
	Bundles  []BundleChange `json:"bundles,omitempty"`
	Changes  []Change       `json:"changes"`
}

// BundleChange is what happens to a bundle, apart from its resources.
type BundleChange struct {
	Action filters.Action `json:"action"`
	// Bundle is its directory, and FromBundle the one that it had, if that was another.
	Bundle     string       `json:"bundle"`
	FromBundle string       `json:"fromBundle,omitempty"`
	Chart      *ChartChange `json:"chart,omitempty"`
	// Fields are its options on the cluster, at their paths in fleet.yaml.
	Fields []fielddiff.Field `json:"fields,omitempty"`
	Notes  []Note            `json:"notes,omitempty"`

	// onlyUpgraded is set if neither its options nor its resources change.
	onlyUpgraded bool
}

// isOnlyNoted reports whether the bundle itself stays as it is, and has a note on what its upgrade does.
func (b BundleChange) isOnlyNoted() bool {
	return b.Chart == nil && len(b.Fields) == 0 && (hasNote(b.Notes, Hook) || hasNote(b.Notes, Held))
}

// ChartChange has a bundle's chart on each side that has one.
type ChartChange struct {
	Old Chart `json:"old,omitzero"`
	New Chart `json:"new,omitzero"`
}

// Chart is what a Chart.yaml says of itself.
type Chart struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion,omitempty"`
}

// Change is what happens to one resource.
type Change struct {
	Action   filters.Action     `json:"action"`
	Resource fielddiff.Resource `json:"resource"`
	Bundle   string             `json:"bundle"`
	// FromBundle is the bundle that it was in, if that was another.
	FromBundle string `json:"fromBundle,omitempty"`
	// CopyOf names what a node override copied it from. The Fields of an added copy compare it with that.
	CopyOf string `json:"copyOf,omitempty"`
	// Replaces names the removed resource that differs from an added one by the hash in its name.
	// Fields then compares those.
	Replaces string            `json:"replaces,omitempty"`
	Fields   []fielddiff.Field `json:"fields,omitempty"`
	// Brief, for a CRD, is what a page shows in place of Fields.
	Brief []fielddiff.Field `json:"brief,omitempty"`
	Rolls bool              `json:"rolls,omitempty"`
	Nodes *NodeCounts       `json:"nodes,omitempty"`
	Notes []Note            `json:"notes,omitempty"`

	// secrets is Fields with nothing hidden, so that different values are different changes.
	secrets []fielddiff.Field
	// relocated, for an added resource, compares it with a removed one of the same name in another namespace.
	relocated *Change
}

// NodeCounts says on how many nodes a DaemonSet's pod is replaced, new or gone.
type NodeCounts struct {
	Rolled  int `json:"rolled"`
	Started int `json:"started"`
	Stopped int `json:"stopped"`
}

// Note is a consequence that the fields do not show.
type Note struct {
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
}

// NoteKind lets a program pick notes out.
type NoteKind string

// The kinds of notes.
const (
	Immutable   NoteKind = "immutable"    // the API server refuses the update
	Ownership   NoteKind = "ownership"    // Helm refuses to install over what another release left
	Uninstall   NoteKind = "uninstall"    // a release is uninstalled, or a resource leaves one for another
	DataLoss    NoteKind = "data-loss"    // what is deleted holds data
	NotApplied  NoteKind = "not-applied"  // Helm leaves the change out of an upgrade
	MassRestart NoteKind = "mass-restart" // a DaemonSet's variants stop more pods at once than it allows
	Label       NoteKind = "label"        // a node must lose or get a steady label
	Prune       NoteKind = "prune"        // a variant must be deleted
	Kept        NoteKind = "kept"         // what the repository drops stays on the cluster
	Held        NoteKind = "held"         // pods, or a paused bundle, stay as they are
	Hook        NoteKind = "hook"         // an upgrade runs Helm's hooks
	Recreated   NoteKind = "recreated"    // the deployer deletes and creates what cannot be updated
	Random      NoteKind = "random"       // pods restart for a value that is masked
)

func hasNote(notes []Note, kind NoteKind) bool {
	return slices.ContainsFunc(notes, func(note Note) bool { return note.Kind == kind })
}

func (c Change) has(kind NoteKind) bool { return hasNote(c.Notes, kind) }

func (c Change) restartsPods() bool { return c.Rolls && (c.Nodes == nil || c.Nodes.Rolled > 0) }

// Masked is a field that differs between two renders of one side.
type Masked struct {
	Resource fielddiff.Resource `json:"resource"`
	Path     string             `json:"path"`
}

// Failure is a bundle that is not compared, because it cannot be rendered.
type Failure struct {
	Bundle string `json:"bundle"`
	// Side is old, new or both.
	Side     string   `json:"side"`
	Clusters []string `json:"clusters"`
	Errors   []string `json:"errors"`
	// Untouched is set if it fails on both sides, and none of its files has changed.
	Untouched bool `json:"untouched,omitempty"`
	// Passes is set if it does not fail the run, because the change repairs it, removes it or leaves it untouched,
	// or because it is only not followed.
	Passes bool `json:"passes,omitempty"`

	// old and current are the bundle on each side on which it fails, until the failure is gathered.
	old, current render.Bundle
}

// Differs reports whether any cluster gets something else.
func (r Report) Differs() bool { return len(r.Groups) > 0 }
