package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
)

// notCompared returns what a gate cannot answer for: the parts of the change whose effect is not known.
func (c comparison) notCompared(failures []Failure) (found []finding.Finding) {
	add := func(b render.Bundle, format string, args ...any) {
		if gap := gapIn(b, format, args...); !b.Hidden && !c.current.record.Accepts(gap) && !slices.Contains(found, gap) {
			found = append(found, gap)
		}
	}
	for _, b := range slices.Concat(bundlesOf(c.pair.New), bundlesOf(c.pair.Old)) {
		if c.needsClusters(b) && (c.pair.ChangesFilesOf(b) || c.pair.ChangesLooseYAML()) {
			add(b, "has settings for some clusters only, and the change may touch those; give --clusters")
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
		if !failure.Passes || !c.isLasting() {
			continue
		}
		old := failure.old
		at := slices.IndexFunc(c.old.installs, func(in *install) bool { return in.ID == old.ID })
		switch {
		case hasCode(old.Err, finding.EmptySubmodule):
			add(old, "has an empty submodule, whose commit may have changed")
		case at >= 0 && !c.old.installs[at].lasts(), at < 0 && !slices.ContainsFunc(bundlesOf(c.pair.New),
			func(b render.Bundle) bool { return b.ID == old.ID }):
			add(old, "is removed, and what goes with it is not known, since it cannot be rendered")
		}
	}
	return found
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
	return slices.ContainsFunc(finding.Split(err), func(f finding.Finding) bool { return slices.Contains(codes, f.Code) })
}
