package diff

import (
	"path"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/render"
)

// unexplored is a bundle that could not be rendered, and so may deploy files that no render has read.
type unexplored struct {
	bundle      string
	acceptances []filters.Acceptance
}

// unexplored returns none if a failure stops the run anyway, or if the user has picked a part of the repository.
func (c comparison) unexplored(failures []Failure) unexplored {
	stopsRun := func(failure Failure) bool { return !failure.Passes }
	if !c.isLasting() || c.Checker.Options.Partial || slices.ContainsFunc(failures, stopsRun) {
		return unexplored{}
	}
	return unexplored{c.pair.New.Unexplored(), c.current.record.Acceptances()}
}

// addUnreadChanges gives the first outcome that has an unexplored bundle a gap for each directory with changes
// that only such a bundle could deploy, unless there are gaps already. Call it once all clusters are compared.
func (g *gatherer) addUnreadChanges(old, current *render.Repository) {
	at := slices.IndexFunc(g.outcomes, func(o gathered) bool { return o.rest.unexplored.bundle != "" })
	if at < 0 || slices.ContainsFunc(g.outcomes, func(o gathered) bool { return len(o.rest.notCompared) > 0 }) {
		return
	}
	found := &g.outcomes[at].rest
	var record filters.Record
	record.Accept(found.unexplored.acceptances...)
	said := map[string]bool{}
	for _, file := range render.UnreadChanges(old, current) {
		gap := file.Messagef(finding.ID{}, "",
			"is not rendered, and may deploy %s, which changes and which no other bundle reads", file)
		gap.Code, gap.Severity, gap.Bundle = finding.NotCompared, finding.Warning, found.unexplored.bundle
		if dir := path.Dir(file.File); !record.Accepts(gap) && !said[dir] {
			found.notCompared, said[dir] = append(found.notCompared, gap), true
		}
	}
}
