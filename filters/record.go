package filters

import (
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
)

// Record is what the filters of one run did, in order. Results, explanations
// and diffs are views of it. The zero value is ready to use, by one goroutine.
type Record struct {
	// Policy says how warnings and mistakes are treated.
	Policy Policy

	Changes  []Change
	Variants []Variant
	// Standing has what an earlier run did in place, and this one has left as it is. These changes have no Fields.
	Standing []Change
	// Files are the directories that stages may read from. Of two that have a file, the first counts.
	Files    []Files
	Warnings []Message
	// Accepted holds the findings that an Acceptance kept out of Warnings.
	Accepted []Message
	// Notes are worth saying and are no finding, such as how many resources could not be checked.
	Notes []Message

	acceptances []Acceptance
	requested   Policy
	secrets     []string

	origins  map[*yaml.RNode]Origin
	places   map[*yaml.Node]Source
	admitted map[*yaml.RNode]bool
	warned   map[Message]bool
}

// Policy says how warnings and mistakes are treated.
type Policy string

// The policies. The empty one is Default.
const (
	Default Policy = "default" // a mistake is refused, a warning is not
	Strict  Policy = "strict"  // a warning fails the run too
	Lenient Policy = "lenient" // a mistake that Fleet ignores is a warning
)

// Stage names the kind of work that made a change.
type Stage string

// The stages, in the order in which they run.
const (
	Kustomize    Stage = "kustomize"
	Overlay      Stage = "overlay"
	Namespace    Stage = "namespace"
	Template     Stage = "template"
	Conf         Stage = "conf"
	NodeOverride Stage = "node override"
	Rename       Stage = "rename"
)

// Action is what a layer did to a resource.
type Action string

// The actions.
const (
	Added    Action = "added"
	Replaced Action = "replaced"
	Changed  Action = "changed"
	Removed  Action = "removed"
)

// Change is what one layer did to one resource.
type Change struct {
	Stage Stage
	// Layer names the overlay, template, override or rule within its stage.
	Layer  string
	Action Action
	// Source is the file and line that asked for the change.
	Source Source
	// Item is the resource. It stays the same value through later changes and renames.
	Item *yaml.RNode
	// Resource is the identity of Item just after the change.
	Resource ID
	// From is the item that an added one was copied from, or a replaced one as it was.
	From *yaml.RNode
	// Fields lists every difference from the item as it was, or from From.
	Fields []Field
	// Written has the patches, or the template's result, that asked for the change. Their lines count in Source.
	Written []*yaml.Node
}

// Field is one changed field. Its values may be a Secret's: mask them before showing them.
type Field struct {
	// Path is written like spec.containers[name=app].args[0] or data["app.conf"].
	Path string
	// Old is nil for a new field, and New for a removed one.
	Old, New *yaml.Node
	// Line is the line of the Change's Source that set the field, or 0.
	Line int
	// Source, if it is set, is the place of that line. It differs from the Change's where an overlay
	// has patched a config.
	Source Source
	// Via says how a rewritten reference was known to be one: "table", "nameReference", "field name" or "CRD". It is
	// empty for other fields.
	Via string
}

// Add records a change, with the identity that its item has now.
func (r *Record) Add(change Change) {
	change.Resource = manifest.IDOf(change.Item)
	r.Changes = append(r.Changes, change)
}

// Warn records a warning, unless it has been given already.
func (r *Record) Warn(warning Message) {
	if r.warned == nil {
		r.warned = map[Message]bool{}
	}
	switch {
	case r.warned[warning]:
	case r.Accepts(warning):
		r.Accepted = append(r.Accepted, warning)
	default:
		r.Warnings = append(r.Warnings, warning)
	}
	r.warned[warning] = true
}

// Request sets the policy that a config asks for, unless the caller has set one. Strict beats
// Lenient, whichever is first.
func (r *Record) Request(policy Policy) {
	if r.Policy == r.requested && (policy == Strict || policy == Lenient && r.Policy == "") {
		r.Policy, r.requested = policy, policy
	}
}

// Mistake returns a mistake that Fleet ignores as an error, or under Lenient records it as a warning.
func (r *Record) Mistake(mistake Message) error {
	if r.Policy == Lenient {
		r.Warn(mistake)
		return nil
	}
	return mistake.WithCode("") // a refusal cannot be accepted
}

// ErrWarnings is the Verdict on a strict run that has warnings.
var ErrWarnings = errors.New("warnings fail the run in strict mode")

// Verdict returns ErrWarnings if the policy is Strict and there were warnings.
func (r *Record) Verdict() error {
	if r.Policy == Strict && len(r.Warnings) > 0 {
		return ErrWarnings
	}
	return nil
}
