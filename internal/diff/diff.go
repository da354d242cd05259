// Package diff says what a change to a repository does to each of its clusters.
// A Report has the shape that -o json prints.
package diff

import (
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/fleet"
	"github.com/strata-krm/strata/internal/nodes"
	"github.com/strata-krm/strata/internal/parallel"
)

// Side is the repository before or after the change.
type Side struct {
	// Repository is nil if the side has nothing at all.
	Repository *bundle.Repository
	Clusters   []fleet.Cluster
	// Rendered sees each distinct result once, one at a time.
	Rendered func(*bundle.Result, []fleet.Cluster)
}

// Options say what a report holds.
type Options struct {
	// Nodes, if it is set, has the nodes of the cluster.
	Nodes       *nodes.Set
	ShowSecrets bool
}

// pair is the clusters that have the same two results.
type pair struct {
	old, current *snapshot // nil on the side that lacks the clusters
	clusters     []string
	found        findings
}

// Compare renders both sides for all their clusters, which it pairs by name.
func Compare(old, current Side, options Options) (Report, error) {
	finder, err := backref.NewFinder(nil)
	if err != nil {
		return Report{}, err
	}
	resources := &pool{}
	pairs := pairUp(resources.render(old, old.Clusters, old.Rendered), resources.render(current, current.Clusters, current.Rendered))

	// Only a second render tells a change from a chart's randomness.
	var olds, currents []*snapshot
	for _, p := range pairs {
		if !p.old.equals(p.current) {
			olds, currents = append(olds, p.old), append(currents, p.current)
		}
	}
	resources.maskVarying(old, olds)
	resources.maskVarying(current, currents)

	parallel.Each(len(pairs), func(i int) {
		pairs[i].found = comparison{Options: options, finder: finder, old: pairs[i].old, current: pairs[i].current}.run()
	})
	return reportOf(pairs), nil
}

func pairUp(old, current map[string]*snapshot) []*pair {
	if len(old) == 1 && len(current) == 1 { // the only cluster is the same one, whatever its name
		old = map[string]*snapshot{keysOf(current, nil)[0]: old[keysOf(old, nil)[0]]}
	}
	var pairs []*pair
	known := map[[2]*snapshot]*pair{}
	for _, name := range keysOf(old, current) {
		key := [2]*snapshot{old[name], current[name]}
		if known[key] == nil {
			known[key] = &pair{old: key[0], current: key[1]}
			pairs = append(pairs, known[key])
		}
		known[key].clusters = append(known[key].clusters, name)
	}
	return pairs
}
