package explain

import (
	"slices"

	"github.com/strata-krm/strata/filters"
)

// alreadyChanged is the action of a layer whose work an earlier run has left in the files, so that this one did none.
const alreadyChanged filters.Action = "already changed"

// standing returns the changes of a stage that an earlier run made in place.
func standing(record *filters.Record, stage filters.Stage) (changes []filters.Change) {
	for _, change := range record.Standing {
		if change.Stage == stage {
			change.Action = alreadyChanged
			changes = append(changes, change)
		}
	}
	return changes
}

// standingByFile returns what each file of an overlay did in an earlier run.
func standingByFile(record *filters.Record) map[filters.Source][]Effect {
	effects := map[filters.Source][]Effect{}
	for _, change := range standing(record, filters.Overlay) {
		file := fileOf(change.Source)
		effects[file] = append(effects[file], effectOf(change))
	}
	return effects
}

// withStanding puts the standing changes of spec.conf where that stage runs among changes.
func withStanding(changes, conf []filters.Change) []filters.Change {
	at := slices.IndexFunc(changes, func(change filters.Change) bool {
		return change.Stage == filters.Conf || change.Stage == filters.NodeOverride || change.Stage == filters.Rename
	})
	if at < 0 {
		at = len(changes)
	}
	return slices.Concat(changes[:at], conf, changes[at:])
}
