package diff

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func isKind(item *yaml.RNode, group string, kinds ...string) bool {
	id := manifest.IDOf(item)
	return id.Group == group && slices.Contains(kinds, id.Kind)
}

func isDaemonSet(item *yaml.RNode) bool { return isKind(item, "apps", "DaemonSet") }

// isWorkload reports whether a resource replaces its pods when their template changes.
func isWorkload(item *yaml.RNode) bool {
	return isKind(item, "apps", "Deployment", "StatefulSet", "DaemonSet") || isKind(item, "argoproj.io", "Rollout")
}

func isAt(path, field string) bool {
	rest, below := strings.CutPrefix(path, field)
	return below && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (c *Change) touches(field string) bool {
	return slices.ContainsFunc(c.Fields, func(f fielddiff.Field) bool { return isAt(f.Path, field) || isAt(field, f.Path) })
}

func (c *Change) note(kind NoteKind, format string, args ...any) {
	c.Notes = append(c.Notes, Note{kind, fmt.Sprintf(format, args...)})
}

// hasRandomTemplate reports whether a workload's pod template differs from one render to the next.
func (e entry) hasRandomTemplate() bool {
	return e.renders != nil && isWorkload(e.item) &&
		slices.ContainsFunc(e.varyingFields(), func(path string) bool { return isAt(path, "spec.template") })
}

// noteRollout says what Kubernetes does with the update of a workload. Revised is set if its pod template changes.
func (c *Change) noteRollout(e entry, revised bool) {
	spec := tree.Get(e.item.YNode(), "spec")
	switch {
	case !isWorkload(e.item) || !revised && !e.hasRandomTemplate():
	case tree.Text(spec, "updateStrategy", "type") == "OnDelete":
		c.note(Held, "does not roll: with OnDelete, each pod changes when it is deleted")
	case tree.IsTrue(spec, "paused"):
		c.note(Held, "does not roll while it is paused")
	default:
		c.Rolls = true
		if !revised {
			c.note(Random, "rolls at every update, since its pod template has a random value")
		}
	}
}

// noteUsers names, at each changed ConfigMap and Secret, the workloads that use it and whose pods stay.
func (c comparison) noteUsers(changes []Change, entries []entry) {
	stores, restarted := map[filters.ID]*Change{}, map[filters.ID]bool{}
	for i := range changes {
		change, id := &changes[i], filters.ID(changes[i].Resource)
		restarted[id] = change.Action == filters.Added || change.Rolls || change.has(Held)
		if manifest.IsStore(id) && change.Action == filters.Changed &&
			slices.ContainsFunc([]string{"data", "stringData", "binaryData"}, change.touches) {
			stores[id] = change
		}
	}
	users := map[*Change][]string{}
	for _, e := range entries {
		id := e.id
		if len(stores) == 0 || !isWorkload(e.item) || restarted[id] {
			continue
		}
		for _, ref := range c.finder.References(e.item) {
			if store := stores[filters.ID{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}]; store != nil {
				users[store] = slices.Compact(append(users[store], id.String()))
			}
		}
	}
	for store, names := range users {
		store.note(Held, "does not roll %s, whose pod template stays the same", view.Some(names, maxNamed))
	}
}
