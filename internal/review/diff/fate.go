package diff

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// changesHands reports whether a resource that both sides have belongs to another release afterwards.
func (m match) changesHands() bool {
	return m.old.in.forFleet && (!m.old.in.lasts() || m.old.in.counterpart != m.current.in)
}

// noteFate says what Fleet, Helm and the API server do with a resource that comes, changes or goes.
func (c comparison) noteFate(change *Change, m match) {
	switch {
	case m.current == nil:
		change.noteRemoval(*m.old)
	case m.old != nil && m.changesHands():
		if change.noteHandover(*m.old, *m.current); m.old.keeper() != "" && !change.has(Ownership) {
			c.noteRefusal(change, m)
		}
	case m.current.inCRDsDir && m.current.in.forFleet && m.current.in.lasts():
		if len(change.Fields) > 0 {
			change.note(NotApplied,
				"Helm applies a chart's crds/ only when it first installs the release; apply it yourself")
		}
	case m.old != nil:
		c.noteRefusal(change, m)
	}
}

func (c *Change) noteRemoval(old entry) {
	switch keeper, loss := old.keeper(), old.loss(); {
	case keeper != "":
		c.note(Kept, "stays on the cluster, since %s", keeper)
	case loss != "" && old.in.isSet("keepResources"):
		c.note(DataLoss, "%s; keepResources holds only when the whole bundle goes", loss)
	case loss != "":
		c.note(DataLoss, "%s", loss)
	}
}

// noteHandover covers a resource that one release gives up and another gets.
func (c *Change) noteHandover(old, current entry) {
	moved := old.in.counterpart != current.in
	if moved {
		c.FromBundle = old.in.dir
	}
	keeper := old.keeper()
	if keeper == "" && moved {
		c.note(Uninstall,
			"moves from the bundle %s, so Fleet uninstalls it there and installs it here, in no set order", old.in.dir)
	}
	if keeper == "" && isWorkload(current.item) {
		c.Rolls, c.Notes = true, slices.DeleteFunc(c.Notes, func(note Note) bool { return note.Kind == Held })
	}
	// An upgrade always takes over what it finds.
	// An install does so only if it is told to, or has the old release's name.
	adopts := current.in.lasts() || current.in.isSet("helm", "takeOwnership") || current.in.helmName == old.in.helmName
	switch loss := old.loss(); {
	case keeper == "" && loss != "":
		c.note(DataLoss, "%s; it is then made anew", loss)
	case keeper == "":
	case !adopts && !current.inCRDsDir && !current.isHook():
		c.note(Ownership,
			"stays on the cluster, since %s, and Helm refuses to install over it without helm.takeOwnership", keeper)
	case moved:
		c.note(Kept, "moves from the bundle %s and stays on the cluster, since %s", old.in.dir, keeper)
	}
}

// isHook reports whether Helm makes the resource anew each time, and leaves it when it uninstalls.
func (e entry) isHook() bool { return e.annotation("helm.sh/hook") != "" }

func (e entry) runsOnUpgrade() bool {
	return e.isHook() && strings.Contains(e.annotation("helm.sh/hook"), "-upgrade")
}

// keeper says why a resource of the old side stays when its release drops it or is uninstalled, or returns "".
func (e entry) keeper() string {
	switch {
	case strings.EqualFold(strings.TrimSpace(e.annotation("helm.sh/resource-policy")), "keep"):
		return "it has helm.sh/resource-policy: keep"
	case !e.in.forFleet:
		return ""
	case !e.in.lasts() && e.in.isSet("keepResources"):
		return "its bundle has keepResources"
	case e.inCRDsDir:
		return "it is in a chart's crds/"
	case e.isHook():
		return "it is a Helm hook"
	case manifest.IsCRD(e.item) && !e.in.isSet("deleteCRDResources"):
		return "Fleet keeps a CRD without deleteCRDResources"
	default:
		return ""
	}
}

// loss says what data goes when the resource is deleted, or returns "".
func (e entry) loss() string {
	spec := tree.Get(e.item.YNode(), "spec")
	switch {
	case isKind(e.item, "", "PersistentVolumeClaim"):
		return "is deleted with its data, unless its volume's reclaim policy is Retain"
	case isKind(e.item, "", "PersistentVolume"):
		return "is deleted, and the cluster loses its data"
	case isKind(e.item, "", "Namespace"):
		return "is deleted with all the resources and data in it"
	case manifest.IsCRD(e.item):
		return "is deleted with every " + tree.Text(spec, "names", "kind") + " and its data"
	case isKind(e.item, "apps", "StatefulSet") && len(tree.Items(spec, "volumeClaimTemplates")) > 0 &&
		tree.Text(spec, "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete":
		return "is deleted with its claims and their data"
	default:
		return ""
	}
}

func (c comparison) noteRefusal(change *Change, m match) {
	if len(change.Fields) == 0 || m.current.isHook() {
		return
	}
	for _, problem := range c.server().Update(m.old.item, m.current.item).Problems {
		if problem.Code == finding.RefusedUpdate {
			change.note(Immutable, "%s", filters.Message{Field: problem.Field, Text: problem.Text})
		}
	}
}
