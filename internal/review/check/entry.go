package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// Entry is a finding as a report has it: once, with its clusters. Its fields are the shape of its JSON.
type Entry struct {
	fielddiff.Finding
	// Others are the further resources that the same line gives the same finding, as a template's does.
	Others   []fielddiff.Resource `json:"otherResources,omitempty"`
	Clusters []string             `json:"clusters"`
}

// Message returns the entry without its severity and clusters.
func (e Entry) Message() filters.Message {
	text := e.Text
	if len(e.Others) > 0 {
		text += fmt.Sprintf(" [and %s]", view.Count(len(e.Others), "more resource"))
	}
	return filters.Message{
		Source: filters.Source(e.Source), Resource: filters.ID(e.Resource), Field: e.Field, Text: text, Code: e.Code,
	}
}

func (e Entry) isError() bool { return e.Severity == string(Error) }

// folder gathers findings, so that each is said once. The zero value is ready to use.
type folder struct {
	byKey map[Finding]*folded
}

// folded has the resources and clusters that something holds for, and the first of its lines.
type folded struct {
	line      int
	resources map[filters.ID]bool
	clusters  map[string]bool
}

func newFolded(line int) *folded { return &folded{line, map[filters.ID]bool{}, map[string]bool{}} }

func (f *folded) add(resource filters.ID, clusters []string) {
	f.resources[resource] = true
	for _, cluster := range clusters {
		f.clusters[cluster] = true
	}
}

// isGenerated reports whether a line counts in the output of a chart or a kustomization, and not in the file.
func isGenerated(source filters.Source) bool {
	return source.File != "" && source.Stream != "" && source.Stream != "stdin"
}

func (f *folder) add(found Finding, clusters []string) {
	key := found
	switch {
	case isGenerated(found.Source): // the line differs with the values of each cluster
		key.Source.Line = 0
	case found.Source.Line > 0:
		key.Resource = filters.ID{Group: found.Resource.Group, Kind: found.Resource.Kind}
	}
	if f.byKey == nil {
		f.byKey = map[Finding]*folded{}
	}
	if f.byKey[key] == nil {
		f.byKey[key] = newFolded(found.Source.Line)
	}
	same := f.byKey[key]
	same.line = min(same.line, found.Source.Line)
	same.add(found.Resource, clusters)
}

// entries returns the findings in the order of their places.
func (f *folder) entries() []Entry {
	entries := make([]Entry, 0, len(f.byKey))
	for key, same := range f.byKey {
		var resources []fielddiff.Resource
		for id := range same.resources {
			resources = append(resources, fielddiff.Resource(id))
		}
		slices.SortFunc(resources, func(a, b fielddiff.Resource) int {
			return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
		})
		key.Source, key.Resource = key.Source.At(same.line), filters.ID(resources[0])
		first := fielddiff.FindingOf(key.Message, string(key.Severity))
		entries = append(entries, Entry{first, resources[1:], sortedKeys(same.clusters)})
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		order := cmp.Or(cmp.Compare(a.Source.File, b.Source.File), cmp.Compare(a.Source.Line, b.Source.Line))
		if order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.String(), b.String()),
			cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Resource.Group, b.Resource.Group))
	})
	return entries
}

// sortedKeys never returns nil, which JSON would write as null.
func sortedKeys[V any](set map[string]V) []string {
	keys := slices.AppendSeq(make([]string, 0, len(set)), maps.Keys(set))
	slices.Sort(keys)
	return keys
}
