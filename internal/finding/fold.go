package finding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Folded is a finding as a report has it: once, with its clusters. Its fields are the shape of its JSON.
type Folded struct {
	Finding
	// Others are the further resources that have the finding from the same cause.
	Others   []ID     `json:"otherResources,omitempty"`
	Clusters []string `json:"clusters"`
	// Places has the clusters by the Bundle of each finding that was gathered.
	Places map[string][]string `json:"-"`
}

// Counted returns the finding with the number of its other resources in its text.
func (f Folded) Counted() Finding {
	switch len(f.Others) {
	case 0:
	case 1:
		f.Text += " [and 1 more resource]"
	default:
		f.Text += fmt.Sprintf(" [and %d more resources]", len(f.Others))
	}
	return f.Finding
}

// Fold gathers the findings of many clusters, so that each is said once. The zero value is ready to use.
type Fold struct {
	// ByCause makes one finding of those that one line gives to several resources, as a template's line
	// does, and of those that lack one Target.
	ByCause bool

	groups map[Finding]*group
}

// group is the findings that are said as one: the first of them, and all their resources and clusters.
type group struct {
	first     Finding
	resources map[ID]bool
	clusters  map[string]map[string]bool // by bundle
	// severalTargets is set if they do not all have the Target of first.
	severalTargets bool
}

// Add gathers a finding that some clusters have.
func (f *Fold) Add(found Finding, clusters ...string) {
	if f.groups == nil {
		f.groups = map[Finding]*group{}
	}
	found.Node = nil
	key := f.keyOf(found)
	g := f.groups[key]
	if g == nil {
		g = &group{first: found, resources: map[ID]bool{}, clusters: map[string]map[string]bool{}}
		f.groups[key] = g
	}
	g.severalTargets = g.severalTargets || found.Target != g.first.Target
	g.resources[found.Resource] = true
	if found != g.first && Compare(found, g.first) < 0 {
		g.first = found
	}
	if g.clusters[found.Bundle] == nil {
		g.clusters[found.Bundle] = map[string]bool{}
	}
	for _, cluster := range clusters {
		g.clusters[found.Bundle][cluster] = true
	}
}

func (f *Fold) keyOf(found Finding) Finding {
	found.Bundle, found.Target, found.Cause = "", ID{}, ""
	switch {
	case !f.ByCause:
	case found.Source.IsGenerated(): // the line differs with the values of each cluster
		found.Source.Line = 0
	case found.Source.Line > 0:
		found.Resource = ID{Group: found.Resource.Group, Kind: found.Resource.Kind}
	}
	return found
}

// Len counts the distinct findings, whatever their targets.
func (f *Fold) Len() int { return len(f.groups) }

// List returns the findings in the order of their places. No list in it is nil, which JSON would write as null.
func (f *Fold) List() []Folded {
	type need struct {
		code, cause string
		target      ID
	}
	list := make([]Folded, 0, len(f.groups))
	byNeed := map[need]int{}
	byFirst := func(a, b *group) int { return Compare(a.first, b.first) }
	for _, g := range slices.SortedFunc(maps.Values(f.groups), byFirst) {
		at, n := len(list), need{g.first.Code, g.first.Cause, g.first.Target}
		if f.ByCause && n.target != (ID{}) && !g.severalTargets {
			if earlier, known := byNeed[n]; known {
				at = earlier
			}
			byNeed[n] = at
		}
		if at == len(list) {
			list = append(list, Folded{Finding: g.first, Clusters: []string{}, Places: map[string][]string{}})
		}
		list[at].Others = slices.AppendSeq(list[at].Others, maps.Keys(g.resources))
		for bundle, clusters := range g.clusters {
			list[at].Clusters = slices.AppendSeq(list[at].Clusters, maps.Keys(clusters))
			list[at].Places[bundle] = append(list[at].Places[bundle], slices.Sorted(maps.Keys(clusters))...)
		}
	}
	for i := range list {
		folded := &list[i]
		slices.Sort(folded.Clusters)
		slices.SortFunc(folded.Others, compareIDs)
		folded.Clusters = slices.Compact(folded.Clusters)
		folded.Others = slices.DeleteFunc(slices.Compact(folded.Others), func(id ID) bool { return id == folded.Resource })
	}
	return list
}

// Compare orders findings by their places.
func Compare(a, b Finding) int {
	if order := cmp.Or(cmp.Compare(a.Source.File, b.Source.File), cmp.Compare(a.Source.Line, b.Source.Line)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Source.Stream, b.Source.Stream), compareIDs(a.Resource, b.Resource),
		cmp.Compare(a.Field, b.Field), cmp.Compare(a.Text, b.Text), cmp.Compare(a.Code, b.Code),
		cmp.Compare(a.Severity, b.Severity), compareIDs(a.Target, b.Target), cmp.Compare(a.Cause, b.Cause),
		cmp.Compare(a.Bundle, b.Bundle))
}

func compareIDs(a, b ID) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Group, b.Group))
}
