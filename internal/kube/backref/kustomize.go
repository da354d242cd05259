package backref

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// At the end of a build, kustomize points each reference at the resource that
// has the reference's text among its previous names. This file reads that
// history as kustomize does, and leaves it such that kustomize agrees with Follow.

// chooseAsKustomize narrows found[start:] to those that once had the name,
// and then to those from the referrer's own base.
func chooseAsKustomize(found []*entry, start int, referrer *yaml.RNode, name string) []*entry {
	if len(found)-start < 2 || !host.FromKustomizeBuild(referrer) {
		return found
	}
	found = prefer(found, start, func(e *entry) bool { return e.wasNamed(name) })
	prefixes, suffixes := host.Annotation(referrer, host.Prefixes), host.Annotation(referrer, host.Suffixes)
	for _, allowNone := range [...]bool{true, false} {
		found = prefer(found, start, func(e *entry) bool {
			return endAlike(prefixes, host.Annotation(e.item, host.Prefixes), allowNone) &&
				endAlike(suffixes, host.Annotation(e.item, host.Suffixes), allowNone)
		})
	}
	return found
}

// endAlike reports whether one comma-separated list is the end of the other.
func endAlike(a, b string, allowNone bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	before, found := strings.CutSuffix(b, a)
	return a == b || a == "" && allowNone || a != "" && found && strings.HasSuffix(before, ",")
}

func (e *entry) wasNamed(name string) bool {
	return slices.ContainsFunc(e.history, func(id host.PreviousID) bool { return id.Name == name })
}

// named returns the resources that answer to a name where e lies.
func (x *Index) named(e *entry, name string) []*entry {
	if e.class.clusterScoped {
		return x.at(nil, address{class: e.class, namespace: anyNamespace, name: name})
	}
	return x.within(nil, e.class, e.id.Namespace, name)
}

// yieldNewNames makes every resource give up a previous name that another has
// now taken, as in a swap. The references that still use it are then ours to mend.
func (r *follower) yieldNewNames() {
	for _, e := range r.index.entries {
		if e.move == nil || !e.inBuild {
			continue
		}
		name := manifest.Name(e.item)
		for _, other := range r.index.named(e, name) {
			if other != e {
				r.forget(other, name, e.move)
			}
		}
	}
}

// avoidMisreading keeps kustomize from rewriting a reference that means something else than a renamed resource.
func (r *follower) avoidMisreading(from view, ref *Reference, name string, targets []*entry) {
	misread := ref.target.kustomize
	for _, kind := range misread.kinds {
		mistaken := Reference{Group: anyGroup, Kind: kind, Namespace: ref.Namespace, Name: name, target: extraName}
		mistaken.stated = ref.stated && !misread.ignoresNamespace
		// A RoleBinding sees the accounts of every namespace that one of its subjects names.
		wide := from
		wide.clusterScoped = from.clusterScoped || kind == "ServiceAccount"
		for _, e := range r.index.resolveKind(nil, wide, &mistaken) {
			if e.move == nil || manifest.Name(e.item) == name || slices.Contains(targets, e) ||
				r.forgotten[e].has(name) {
				continue
			}
			r.forget(e, name, e.move)
			r.record.Warn(r.messagef(from, ref,
				"kustomize would take %q for the renamed %s, so outer layers must use its new name %q",
				name, e.id, manifest.Name(e.item)).WithCode(finding.KustomizeNameClash))
		}
	}
}

// forgetting is the names that a resource must no longer answer to, and a move that is the cause.
type forgetting struct {
	names []string
	cause *Move
}

func (f forgetting) has(name string) bool { return slices.Contains(f.names, name) }

func (r *follower) forget(e *entry, name string, cause *Move) {
	r.forgotten[e] = forgetting{append(r.forgotten[e].names, name), cause}
}

// writeHistories lets outer layers go on using an old name wherever it can mean nothing else.
func (r *follower) writeHistories() {
	for _, e := range r.index.entries {
		forgotten := r.forgotten[e]
		if !e.inBuild || e.move == nil && forgotten.cause == nil {
			continue
		}
		namespace := effective(manifest.Namespace(e.item))
		now := host.PreviousID{Kind: e.id.Kind, Namespace: namespace, Name: manifest.Name(e.item)}
		history := slices.Clone(e.history)
		if old := e.id.Name; e.move != nil && len(r.index.named(e, old)) == 1 {
			history = append(history, host.PreviousID{Kind: now.Kind, Namespace: now.Namespace, Name: old})
		}
		for i := range history {
			if forgotten.has(history[i].Name) {
				history[i].Name = now.Name // not deleted: kustomize finds a subject by its first namespace
			}
		}
		// With the new name there too, kustomize still mends the namespace of a reference that Follow rewrote.
		host.SetHistory(e.item, slices.Compact(append(history, now)))
	}
}
