package diff

import (
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/model"
)

// why returns the reason for which the resource's deployer gives it any of effects, or "".
func (e entry) why(effects model.Effect) string {
	why, _ := e.in.Lifecycle.Does(effects, e.item, e.role)
	return why
}

func (e entry) is(effects model.Effect) bool {
	_, does := e.in.Lifecycle.Does(effects, e.item, e.role)
	return does
}

// keeper says why a resource of the old side stays when its bundle drops it or is removed, or returns "".
func (e entry) keeper() string {
	if e.in.lasts() {
		return e.why(model.KeptIfDropped)
	}
	return e.why(model.KeptIfRemoved)
}

// changesHands reports whether a resource that both sides have belongs to another install afterwards.
func (m match) changesHands() bool {
	return m.old.in.Lifecycle.IsKnown() && (!m.old.in.lasts() || m.old.in.counterpart != m.current.in)
}

// moves reports whether a resource that both sides have gets another install or another role.
func (m match) moves() bool { return m.changesHands() || m.old.role != m.current.role }

// isResent reports whether an update does something to a resource whose manifest stays the same.
func (m match) isResent() bool {
	e := m.current
	return (e.is(model.RecreatedOnUpdate|model.Replaced) || e.hasRandomTemplate()) && e.in.isUpdated()
}

// noteLifecycle says what the deployer and the API server do with a resource that comes, changes or goes.
func (c comparison) noteLifecycle(change *Change, m match) {
	switch {
	case m.old == nil || m.old.is(model.Transient):
		if m.current != nil && m.current.in.lasts() && m.current.is(model.NotCreated) {
			change.noteLeftOut(*m.current, model.NotCreated)
		}
	case m.current == nil:
		c.noteRemoval(change, *m.old)
	case m.changesHands():
		c.noteHandover(change, m)
	case !m.current.in.isUpdated() && len(change.Fields) == 0: // only its random values differ
	case m.current.is(model.RecreatedOnUpdate):
		c.noteRecreation(change, m, "since "+m.current.why(model.RecreatedOnUpdate))
	case m.current.is(model.Untracked) && !m.old.is(model.Untracked) && m.old.keeper() == "":
		c.noteUntracking(change, m)
	case m.old.is(model.Untracked) && !m.adopts():
		change.noteOwnership(m)
	default:
		c.noteUpdate(change, m)
	}
}

// noteLeftOut covers a change that an update passes over. A hook for other events is meant to wait for those.
func (c *Change) noteLeftOut(e entry, effect model.Effect) {
	switch {
	case len(c.Fields) == 0:
	case e.role == model.Hook:
		c.note(Held, "has no effect yet, since %s", e.why(effect))
	default:
		c.note(NotApplied, "%s; apply it yourself", e.why(effect))
	}
}

func (c comparison) noteRemoval(change *Change, old entry) {
	keepsAll, _ := old.in.Lifecycle.DoesToAll(model.KeptIfRemoved)
	switch keeper, loss := old.keeper(), c.lossOf(old); {
	case keeper != "":
		change.note(Kept, "stays on the cluster, since %s", keeper)
	case loss != "" && keepsAll != "":
		change.note(DataLoss, "%s; %s, but that holds only when the whole bundle goes", loss, keepsAll)
	case loss != "":
		change.note(DataLoss, "%s", loss)
	}
}

// noteRecreation covers a resource that is deleted and made anew. The cause may be empty.
func (c comparison) noteRecreation(change *Change, m match, cause string) {
	change.Rolls = isWorkload(m.current.item)
	if loss := c.lossOf(*m.old); loss != "" && cause != "" {
		change.note(DataLoss, "%s; it is then made anew, %s", loss, cause)
	} else if loss != "" {
		change.note(DataLoss, "%s; it is then made anew", loss)
	}
}

// noteUntracking covers a resource that leaves its bundle's inventory, and so is deleted although it is still rendered.
func (c comparison) noteUntracking(change *Change, m match) {
	cause := "it leaves its release, now that " + m.current.why(model.Untracked)
	if loss := c.lossOf(*m.old); loss != "" {
		change.note(DataLoss, "%s: %s", loss, cause)
	} else if m.current.is(model.NotCreated) {
		change.note(NotApplied, "is deleted and not made again: %s", cause)
	}
}

// noteHandover covers a resource that one install gives up and another gets.
func (c comparison) noteHandover(change *Change, m match) {
	old, current := *m.old, *m.current
	moved, keeper, recreated := old.in.counterpart != current.in, old.keeper(), model.RecreatedOnInstall
	if moved {
		change.FromBundle = old.in.ID
	}
	if current.in.lasts() {
		recreated = model.RecreatedOnUpdate
	}
	switch {
	case keeper == "":
		if moved {
			change.note(Uninstall,
				"moves from the bundle %s, so %s uninstalls it there and installs it here, in no set order",
				old.in.ID, old.in.Lifecycle.Deployer)
		}
		c.noteRecreation(change, m, "")
	case current.is(recreated):
		c.noteRecreation(change, m, "since "+current.why(recreated))
	case !m.adopts():
		change.noteOwnership(m)
	default:
		if moved {
			change.note(Kept, "moves from the bundle %s and stays on the cluster, since %s", old.in.ID, keeper)
		}
		c.noteUpdate(change, m)
	}
}

// adopts reports whether the new side takes over a resource that the old side leaves on the cluster.
func (m match) adopts() bool {
	in := m.current.in
	// Helm knows its own resources by the name of their release, which it puts on all but the untracked ones.
	isOwn := in.Lifecycle.Release != "" && in.Lifecycle.Release == m.old.in.Lifecycle.Release &&
		!m.old.is(model.Untracked)
	return isOwn || m.current.is(model.Untracked) || in.Lifecycle.Adoption == model.AdoptsAlways ||
		in.Lifecycle.Adoption == model.AdoptsOnUpdate && in.lasts()
}

func (c *Change) noteOwnership(m match) {
	c.note(Ownership, "stays on the cluster, since %s, and Helm refuses to install over it without %s",
		m.old.keeper(), m.current.in.Lifecycle.AdoptOption)
}

// noteUpdate covers a resource that stays on the cluster, and is sent to the API server again.
func (c comparison) noteUpdate(change *Change, m match) {
	current := *m.current
	if current.is(model.NotUpdated) && (current.in.lasts() || current.role != model.Hook) {
		change.noteLeftOut(current, model.NotUpdated)
		return
	}
	server := c.server.By(m.method())
	var refusals []finding.Finding
	if len(change.Fields) > 0 || current.is(model.Replaced) {
		refusals = slices.DeleteFunc(server.Update(m.old.item, current.item).Problems, func(f finding.Finding) bool {
			return f.Code != finding.RefusedUpdate
		})
	}
	if len(refusals) > 0 && current.is(model.RecreatedIfRefused) {
		cause := "since the API server refuses the update and " + current.why(model.RecreatedIfRefused)
		if c.noteRecreation(change, m, cause); !change.has(DataLoss) {
			change.note(Recreated, "is deleted and made anew, %s", cause)
		}
		return
	}
	for _, refusal := range refusals {
		text := finding.Finding{Field: refusal.Field, Text: refusal.Text}.Error()
		if !c.ShowSecrets {
			text = c.secrets.Hide(text)
		}
		if why := current.why(model.Replaced); why != "" {
			text += "; it is replaced whole, since " + why
		}
		change.note(Immutable, "%s", text)
	}
	if len(refusals) == 0 {
		change.noteAccepted(m, server)
	}
}

// method says how the deployer sends the resource. One that is not known is taken to apply server-side.
func (m match) method() validate.Method {
	lifecycle := m.current.in.Lifecycle
	if lifecycle.Release != "" && m.current.in.lasts() {
		lifecycle = m.current.in.counterpart.Lifecycle
	}
	switch {
	case m.current.is(model.Replaced):
		return validate.Replace
	case lifecycle.ServerSide || !lifecycle.IsKnown() || m.current.is(model.AppliedServerSide):
		return validate.ServerSide
	default:
		return validate.Merge
	}
}

// noteAccepted says what follows from an update that the API server takes.
func (c *Change) noteAccepted(m match, server validate.Server) {
	var effect validate.Effect
	if c.touches("spec") {
		effect = server.EffectOf(m.old.item, m.current.item)
	}
	for _, field := range effect.Kept {
		c.note(NotApplied, "%s: the cluster keeps %s, since the API server fills the field in from the live resource",
			field.Path, field.Value)
	}
	if loss := lossByScaling(m.old.item, m.current.item); loss != "" {
		c.note(DataLoss, "%s", loss)
	}
	c.noteRollout(*m.current, c.touches("spec.template") && !effect.KeepsRevision)
}
