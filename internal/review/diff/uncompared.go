package diff

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
)

// notCompared returns what a gate cannot answer for: the parts of the change whose effect is not known.
func (c comparison) notCompared(failures []Failure) (found []finding.Finding) {
	add := func(b render.Bundle, format string, args ...any) {
		gap := gapIn(b, format, args...)
		if !b.Hidden && !c.current.record.Accepts(gap) && !slices.Contains(found, gap) {
			found = append(found, gap)
		}
	}
	if c.pair.New != nil {
		found = slices.DeleteFunc(slices.Clone(c.Unread), c.current.record.Accepts)
	}
	changesLooseYAML := sync.OnceValue(c.pair.ChangesLooseYAML)
	for _, b := range slices.Concat(bundlesOf(c.pair.New), bundlesOf(c.pair.Old)) {
		if c.needsClusters(b) && (c.pair.ChangesFilesOf(b) || changesLooseYAML()) {
			add(b, "has settings for some clusters only, and the change may touch those; give --clusters")
		}
		if !b.Lifecycle.IsKnown() && b.Why(*c.cluster.Latest()).AwaitsOverlay && c.pair.ChangesFilesOf(b) {
			add(b, "has overlays that nothing selects, and the change may touch those; give --overlay or --kustomize")
		}
	}
	for _, in := range c.current.installs {
		old := cmp.Or(in.counterpart, in)
		for _, option := range optionChanges(old.Options, in.Options) {
			if isAtAny(option.Path, in.Lifecycle.OriginOptions) {
				add(in.Bundle, "%s changes, so %s gets other files than those that are compared here",
					option.Path, in.Lifecycle.Deployer)
			}
		}
	}
	for _, failure := range failures {
		switch old := failure.old; {
		case !failure.Passes || !c.isLasting():
		case hasCode(old.Err, finding.EmptySubmodule):
			add(old, "has an empty submodule, whose commit may have changed")
		case failure.current.IsNotFollowed() && (!failure.Untouched || c.changesDefinitionOf(failure.current)):
			add(failure.current, "changes, and is not followed")
		case c.isRemoved(old):
			add(old, "is removed, and what goes with it is not known, since it cannot be rendered")
		case old.IsNotFollowed() && !failure.Untouched:
			add(old, "is not followed before the change")
		}
	}
	return found
}

// changesDefinitionOf reports whether the resource changes that defines a bundle of the new side.
func (c comparison) changesDefinitionOf(b render.Bundle) bool {
	return slices.ContainsFunc(c.matches, func(m match) bool {
		return !m.same && m.current != nil && c.current.record.Origin(m.current.item).Source == b.Source
	})
}

// isRemoved reports whether the deployer removes a bundle of the old side, whose settings may be unreadable.
func (c comparison) isRemoved(old render.Bundle) bool {
	if at := slices.IndexFunc(c.old.installs, func(in *install) bool { return in.ID == old.ID }); at >= 0 {
		return !c.old.installs[at].lasts()
	}
	return !slices.ContainsFunc(bundlesOf(c.pair.New), func(b render.Bundle) bool { return b.ID == old.ID })
}

func gapIn(b render.Bundle, format string, args ...any) finding.Finding {
	return finding.Finding{
		Code: finding.NotCompared, Severity: finding.Warning, Bundle: b.ID, Source: b.Home.Whole(),
		Text: fmt.Sprintf(format, args...),
	}
}

// needsClusters reports whether no cluster was given, and some cluster might get another version of a bundle.
func (c comparison) needsClusters(b render.Bundle) bool {
	if c.cluster.Latest().Name != "" {
		return false
	}
	why := b.Why(*c.cluster.Latest())
	return why.Skipped != "" || slices.ContainsFunc(why.Decisions, func(d model.Decision) bool { return !d.Matched })
}

func hasCode(err error, codes ...string) bool {
	return slices.ContainsFunc(finding.Split(err), func(f finding.Finding) bool {
		return slices.Contains(codes, f.Code)
	})
}
