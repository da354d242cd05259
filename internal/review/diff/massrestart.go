package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/report/view"
)

// noteMassRestarts notes each DaemonSet whose variants together stop more pods at once than it allows.
// The note goes to the default or, if that has not changed, to the first variant that has.
func (c comparison) noteMassRestarts(changes []Change) {
	if !c.isLasting() || len(c.old.record.Variants)+len(c.current.record.Variants) == 0 {
		return
	}
	changed := map[filters.ID]*Change{}
	for i := range changes {
		changed[filters.ID(changes[i].Resource)] = &changes[i]
	}
	rolls := func(id filters.ID) bool { return changed[id] != nil && changed[id].Rolls }
	old := nodes.Side{Items: c.old.items(), Record: c.old.record}
	current := nodes.Side{Items: c.current.items(), Record: c.current.record}
	for _, restart := range nodes.MassRestarts(old, current, c.Nodes, rolls) {
		if at := slices.IndexFunc(restart.DaemonSets, func(id filters.ID) bool { return changed[id] != nil }); at >= 0 {
			changed[restart.DaemonSets[at]].note(MassRestart, "%s", c.describeMassRestart(restart))
		}
	}
}

func (c comparison) describeMassRestart(restart nodes.MassRestart) string {
	var causes []string
	if restart.Rolled > 0 {
		causes = append(causes, view.Count(restart.Rolling, "DaemonSet")+" rolling, each with its own budget")
	}
	if restart.Moved > 0 {
		causes = append(causes, view.Count(restart.Moved, "node")+" changing variant")
	}
	text := fmt.Sprintf("%d pods of %s stop at once, and maxUnavailable allows %d: %s",
		restart.Rolled+restart.Moved, restart.DaemonSets[0].Name, restart.Allowed, strings.Join(causes, ", and "))
	if c.Nodes == nil {
		text += "; --nodes gives the exact count"
	}
	return text
}
