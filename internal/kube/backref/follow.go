package backref

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// Move says that a resource has been given a new name.
type Move struct {
	// Item has its new name already.
	Item    *yaml.RNode
	OldName string
	// Stage, Layer and Source say what renamed it. The changes to its referrers are recorded under them.
	Stage  filters.Stage
	Layer  string
	Source filters.Source
}

// follower is one round of renames.
type follower struct {
	index     *Index
	scope     scope.Scope
	record    *filters.Record
	forgotten map[*entry]forgetting
	faults    []error

	inScope bool     // the referrer that is being mended
	targets []*entry // reused for each reference
	edits   []edit   // reused for each referrer
}

type edit struct {
	ref   *Reference
	text  string
	cause *Move
}

// mend decides on all the references of one referrer before it changes any, since one can depend on another.
// It reports whether it changed any.
func (r *follower) mend(referrer *entry, references []Reference) bool {
	from := referrer.view()
	r.inScope = r.reaches(referrer)
	r.edits = r.edits[:0]
	for i := range references {
		ref := &references[i]
		r.targets = r.preferOwnSide(r.index.resolve(r.targets[:0], from, ref))
		name := ref.Name
		if target, cause := r.decide(from, ref); target != nil {
			name = manifest.Name(target.item)
			r.edits = append(r.edits, edit{ref, ref.TextFor(name), cause})
		}
		if ref.target.kustomize.kinds != nil && referrer.inBuild {
			r.avoidMisreading(from, ref, name, r.targets)
		}
	}
	r.apply(from.referrer)
	return len(r.edits) > 0
}

// preferOwnSide chooses among resources of one identity, which the directories
// of one package may each have, those on the referrer's side of the scope.
func (r *follower) preferOwnSide(targets []*entry) []*entry {
	if len(targets) < 2 || slices.ContainsFunc(targets, func(e *entry) bool { return e.id != targets[0].id }) {
		return targets
	}
	return prefer(targets, 0, func(e *entry) bool { return r.reaches(e) == r.inScope })
}

func (r *follower) reaches(e *entry) bool {
	if r.scope.Dir() == "." {
		return true
	}
	// This is Scope.Contains with the path cleaned only once, since every round may ask of every twin.
	if e.path == "" {
		e.path = path.Clean(strings.ReplaceAll(r.record.Origin(e.item).Path, `\`, "/"))
	}
	rest, found := strings.CutPrefix(e.path, r.scope.Dir())
	return found && strings.HasPrefix(rest, "/")
}

// decide returns the target whose name ref must take, and why, or nil if ref stays as it is.
func (r *follower) decide(from view, ref *Reference) (*entry, *Move) {
	at := slices.IndexFunc(r.targets, func(e *entry) bool { return e.move != nil || r.forgotten[e].has(ref.Name) })
	if at < 0 {
		if len(r.targets) == 0 {
			r.doubtNamespace(from, ref)
		}
		return nil, nil
	}
	target, name := r.targets[at], manifest.Name(r.targets[at].item)
	if other := slices.IndexFunc(r.targets, func(e *entry) bool { return manifest.Name(e.item) != name }); other >= 0 {
		r.refuse(ref, finding.AmbiguousReference, r.messagef(from, ref,
			"%q is ambiguous: it can mean %s, now named %q, or %s, now named %q; give both one name, "+
				"or make the reference tell them apart",
			ref.Name, target.id, name, r.targets[other].id, manifest.Name(r.targets[other].item)))
		return nil, nil
	}
	if name == ref.Name {
		return nil, nil
	}
	if !r.inScope {
		r.refuse(ref, finding.StaleName, r.messagef(from, ref,
			"refers to %s, which is renamed to %q, but lies outside the config's directory %s; "+
				"set globalScope: true, or move the config up",
			target.id, name, r.scope.Dir()))
		return nil, nil
	}
	r.caution(from, ref, target)
	if target.move == nil {
		return target, r.forgotten[target].cause
	}
	return target, target.move
}

// refuse fails the round for a reference that cannot follow. A learned one may be no reference at all,
// so it gets a warning.
func (r *follower) refuse(ref *Reference, code string, message filters.Message) {
	if ref.Tier.isLearned() {
		r.record.Warn(message.WithCode(code))
	} else {
		r.faults = append(r.faults, message)
	}
}

// caution warns of a rewritten reference that the user should look at.
func (r *follower) caution(from view, ref *Reference, target *entry) {
	if ref.target.caution != "" {
		message := r.messagef(from, ref, "follows %s to %q; %s", target.id, manifest.Name(target.item),
			ref.target.caution)
		r.record.Warn(message.WithCode(finding.DoubtfulReference))
	}
	usual, namespace := ref.target.usualNamespace, target.id.Namespace
	if usual != "" && namespace != usual && effective(namespace) != effective(from.namespace) {
		message := r.messagef(from, ref,
			"follows %s, which is right only if the controller reads that namespace and not %s", target.id, usual)
		r.record.Warn(message.WithCode(finding.DoubtfulReference))
	}
}

// doubtNamespace refuses a reference that would mean a renamed resource if
// whichever of the two has no namespace were installed in that of the other.
func (r *follower) doubtNamespace(from view, ref *Reference) {
	classes := r.index.byKind[ref.Kind]
	if ref.target.kindFrom == fromResources {
		classes = r.index.classesOfRule(ref.parent)
	}
	for _, c := range classes {
		elsewhere := address{class: c, name: ref.Name}
		if ref.Namespace == "" {
			elsewhere.namespace = anyNamespace
		}
		for _, e := range r.index.at(nil, elsewhere) {
			if e.move != nil && (ref.Kind == "" || c.in(ref.Group)) &&
				effective(e.id.Namespace) != effective(ref.Namespace) {
				message := r.messagef(from, ref, "%q may mean %s, which is renamed, but only one of the two "+
					"has a namespace; give both one", ref.Name, e.id)
				r.faults = append(r.faults, r.record.Refuse(message.WithCode(finding.UnsettledReference)))
				return
			}
		}
	}
}

// apply makes the edits, and records one change for each run of them that has one cause.
func (r *follower) apply(referrer *yaml.RNode) {
	if len(r.edits) == 0 {
		return
	}
	fields := make([]filters.Field, len(r.edits))
	values := make([][2]yaml.Node, len(r.edits))
	start := 0
	for i, edit := range r.edits {
		values[i][0] = *edit.ref.Node
		tree.SetText(edit.ref.Node, edit.text)
		values[i][1] = *edit.ref.Node
		fields[i] = filters.Field{
			Path: pathOf(edit.ref.steps), Old: &values[i][0], New: &values[i][1], Via: string(edit.ref.Tier),
		}
		if cause := edit.cause; i+1 == len(r.edits) || !sameLayer(cause, r.edits[i+1].cause) {
			r.record.Add(filters.Change{
				Stage: cause.Stage, Layer: cause.Layer, Source: cause.Source,
				Action: filters.Changed, Item: referrer, Fields: fields[start : i+1 : i+1],
			})
			start = i + 1
		}
	}
}

func sameLayer(a, b *Move) bool {
	return a.Stage == b.Stage && a.Layer == b.Layer && a.Source == b.Source
}

func (r *follower) messagef(from view, ref *Reference, format string, args ...any) filters.Message {
	return placed(r.record.Messagef(from.referrer, pathOf(ref.steps), format, args...), ref.Node.Line)
}

// placed moves a message about a resource to one of its lines, if those count in its source.
func placed(message filters.Message, line int) filters.Message {
	if message.Source.Line > 0 {
		message.Source = message.Source.At(line)
	}
	return message
}
