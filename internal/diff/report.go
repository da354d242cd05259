package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/delta"
)

// Report is what a change does.
type Report struct {
	// Clusters counts those of both sides.
	Clusters        int      `json:"clusters"`
	AddedClusters   []string `json:"addedClusters,omitempty"`
	RemovedClusters []string `json:"removedClusters,omitempty"`
	// Groups has each distinct change once, those for the most clusters first.
	Groups   []Group   `json:"groups"`
	Masked   []Masked  `json:"masked,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
}

// Group is the changes that exactly these clusters get.
type Group struct {
	Clusters []string `json:"clusters"`
	Changes  []Change `json:"changes"`
}

// Change is what happens to one resource.
type Change struct {
	Action   filters.Action `json:"action"`
	Resource delta.Resource `json:"resource"`
	Bundle   string         `json:"bundle"`
	// CopyOf names what a node override copied it from. The Fields of an added copy compare it with that.
	CopyOf string `json:"copyOf,omitempty"`
	// Replaces names the removed resource that differs from an added one by the hash in its name. Fields then compares those.
	Replaces string        `json:"replaces,omitempty"`
	Fields   []delta.Field `json:"fields,omitempty"`
	Rolls    bool          `json:"rolls,omitempty"`
	Nodes    *NodeCounts   `json:"nodes,omitempty"`
	Notes    []Note        `json:"notes,omitempty"`

	// secrets is Fields with nothing hidden, so that different values are different changes.
	secrets []delta.Field
}

// NodeCounts says on how many nodes a DaemonSet's pod is replaced, new or gone.
type NodeCounts struct {
	Rolled  int `json:"rolled"`
	Started int `json:"started"`
	Stopped int `json:"stopped"`
}

// Note is a consequence that the fields do not show.
type Note struct {
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
}

// NoteKind lets a program pick notes out.
type NoteKind string

// The kinds of notes.
const (
	Immutable NoteKind = "immutable" // the API server refuses the update
	Prune     NoteKind = "prune"     // a variant must be deleted
	Held      NoteKind = "held"      // pods stay as they are
)

// Masked is a field that differs between two renders of one side.
type Masked struct {
	Resource delta.Resource `json:"resource"`
	Path     string         `json:"path"`
}

// Failure is a bundle that is not compared, because it cannot be rendered.
type Failure struct {
	Bundle string `json:"bundle"`
	// Side is old, new or both.
	Side     string   `json:"side"`
	Clusters []string `json:"clusters"`
	Errors   []string `json:"errors"`
}

// Differs reports whether any cluster gets something else.
func (r Report) Differs() bool { return len(r.Groups) > 0 }

func reportOf(pairs []*pair) Report {
	report := Report{Groups: groupsOf(pairs), Failures: failuresOf(pairs)}
	seen := map[Masked]bool{}
	for _, p := range pairs {
		report.Clusters += len(p.clusters)
		if p.old == nil {
			report.AddedClusters = append(report.AddedClusters, p.clusters...)
		} else if p.current == nil {
			report.RemovedClusters = append(report.RemovedClusters, p.clusters...)
		}
		for _, field := range p.found.masked {
			if !seen[field] {
				seen[field], report.Masked = true, append(report.Masked, field)
			}
		}
	}
	slices.Sort(report.AddedClusters)
	slices.Sort(report.RemovedClusters)
	return report
}

func groupsOf(pairs []*pair) []Group {
	type shared struct {
		change Change
		pairs  []int
	}
	var changes []*shared
	byContent := map[string]*shared{}
	for i, p := range pairs {
		occurrences := map[string]int{} // resources with no name can be alike
		for _, change := range p.found.changes {
			content := change.content()
			occurrences[content]++
			content += fmt.Sprint(occurrences[content])
			if byContent[content] == nil {
				byContent[content] = &shared{change: change}
				changes = append(changes, byContent[content])
			}
			byContent[content].pairs = append(byContent[content].pairs, i)
		}
	}
	groups, places := []Group{}, map[string]int{}
	for _, s := range changes {
		audience := fmt.Sprint(s.pairs)
		at, known := places[audience]
		if !known {
			at, places[audience], groups = len(groups), len(groups), append(groups, Group{})
			for _, i := range s.pairs {
				groups[at].Clusters = append(groups[at].Clusters, pairs[i].clusters...)
			}
			slices.Sort(groups[at].Clusters)
		}
		groups[at].Changes = append(groups[at].Changes, s.change)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(b.Clusters), len(a.Clusters)) })
	return groups
}

// content is the same for two changes only if they do the same.
func (c Change) content() string {
	if c.secrets != nil {
		c.Fields = c.secrets
	}
	text, _ := json.Marshal(c) // its values are JSON already
	return string(text)
}

func failuresOf(pairs []*pair) []Failure {
	var failures []Failure
	places := map[[2]string]int{}
	for _, p := range pairs {
		old, current := cmp.Or(p.old, &snapshot{}).failed, cmp.Or(p.current, &snapshot{}).failed
		for _, bundle := range keysOf(old, current) {
			side := "both"
			if old[bundle] == nil {
				side = "new"
			} else if current[bundle] == nil {
				side = "old"
			}
			at, known := places[[2]string{bundle, side}]
			if !known {
				at, places[[2]string{bundle, side}], failures = len(failures), len(failures), append(failures, Failure{Bundle: bundle, Side: side})
			}
			f := &failures[at]
			f.Clusters, f.Errors = append(f.Clusters, p.clusters...), append(append(f.Errors, old[bundle]...), current[bundle]...)
		}
	}
	for i, f := range failures {
		slices.Sort(f.Clusters)
		slices.Sort(f.Errors)
		failures[i].Errors = slices.Compact(f.Errors)
	}
	return failures
}
