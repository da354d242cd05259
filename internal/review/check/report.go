package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/report/view"
)

// Report is what a check found. Its fields are the shape of its JSON.
type Report struct {
	// AssumedKubeVersion is what charts were told of the clusters that have no version, if there are such.
	AssumedKubeVersion string           `json:"assumedKubeVersion,omitempty"`
	Findings           []finding.Folded `json:"findings"`
	Unchecked          []Unchecked      `json:"unchecked"`
	// UnknownValues counts the values that were not judged since they are not known, as encrypted ones are.
	UnknownValues int `json:"unknownValues,omitempty"`
	// Notes say what charts and admission would ask the cluster.
	Notes    []finding.Folded `json:"notes,omitempty"`
	Accepted int              `json:"accepted"`
	// Resources counts a resource once, however many clusters get it. The unchecked are among them.
	Resources int `json:"resources"`
	Clusters  int `json:"clusters"`
	// DisplayNames has, by its name, what Rancher calls each cluster that has such a name.
	DisplayNames map[string]string `json:"displayNames,omitempty"`
	// Incomplete says that a bundle failed, so that no target which it may hold counted as missing.
	Incomplete bool `json:"incomplete,omitempty"`
	// Commands label the nodes that are due a steady label.
	Commands []string `json:"commands,omitempty"`
	// Deployed has the bundles that each cluster gets.
	Deployed map[string][]string `json:"-"`
	// RealBundles has, for each bundle that is reached through a link, where it lies.
	RealBundles map[string]string `json:"-"`
	// Strict makes a warning fail the check.
	Strict bool `json:"-"`
}

// Unchecked counts the resources of a kind that has no schema.
type Unchecked struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Count      int      `json:"count"`
	Clusters   []string `json:"clusters"`
}

// Fails reports whether there is an error, or in strict mode any finding.
func (r Report) Fails() bool { return r.errors() > 0 || r.Strict && len(r.Findings) > 0 }

func (r Report) errors() int {
	count := 0
	for _, entry := range r.Findings {
		if isError(entry.Finding) {
			count++
		}
	}
	return count
}

// Summary counts the findings and the resources in one line.
func (r Report) Summary() string {
	summary := view.Count(r.errors(), "error") + ", " + view.Count(len(r.Findings)-r.errors(), "warning") +
		" in " + view.Count(r.Resources, "resource")
	if r.Clusters > 1 {
		summary += " of " + view.Count(r.Clusters, "cluster")
	}
	unchecked := 0
	for _, kind := range r.Unchecked {
		unchecked += kind.Count
	}
	if unchecked > 0 {
		summary += fmt.Sprintf("; %d unchecked", unchecked)
	}
	isNotFollowed := func(note finding.Folded) bool { return note.Code == finding.NotFollowed }
	if others := slices.DeleteFunc(slices.Clone(r.Notes), isNotFollowed); len(others) < len(r.Notes) {
		summary += fmt.Sprintf("; %d not followed", len(r.Notes)-len(others))
	}
	if r.UnknownValues > 0 {
		summary += "; " + view.Count(r.UnknownValues, "unknown value")
	}
	if r.AssumedKubeVersion != "" {
		summary += "; Kubernetes " + r.AssumedKubeVersion + " assumed"
	}
	return summary
}

func (r Report) summaryWithAccepted() string {
	if r.Accepted == 0 {
		return r.Summary()
	}
	return fmt.Sprintf("%s; %d accepted", r.Summary(), r.Accepted)
}

// Print lays the report out, errors first. A reader who does not see standard error gets the summary too.
func (r Report) Print(page *view.Page) {
	if page.WithFaults {
		page.Heading("strata check: " + r.summaryWithAccepted())
	}
	for _, errors := range []bool{true, false} {
		for _, entry := range r.Findings {
			if isError(entry.Finding) == errors {
				page.Line(0, view.Plain, string(entry.Severity)+": "+entry.Counted().Error()+r.forClusters(entry.Clusters))
			}
		}
	}
	r.printAppendix(page)
}

// printAppendix says what was not checked, and what is left to do. The web page has it too.
func (r Report) printAppendix(page *view.Page) {
	if r.Incomplete && r.Resources > 0 {
		page.Heading("A missing target is not reported if a bundle that is not rendered may hold it")
	}
	if len(r.Unchecked) > 0 {
		page.Heading("Unchecked, for want of a schema; --crds adds CRDs")
	}
	for _, kind := range r.Unchecked {
		page.Line(1, view.Plain, strconv.Itoa(kind.Count), kind.Kind, kind.APIVersion+r.forClusters(kind.Clusters))
	}
	if len(r.Notes) > 0 {
		page.Heading("Unchecked, for want of a cluster")
	}
	r.printNotes(page)
	if len(r.Commands) > 0 {
		page.Heading(nodes.CommandsAdvice)
	}
	for _, command := range r.Commands {
		page.Line(1, view.Plain, command)
	}
}

// printNotes says only once what many releases of one chart share.
func (r Report) printNotes(page *view.Page) {
	wordsOf := func(note finding.Folded) string { return note.Resource.String() + note.Field + note.Text }
	places := map[string]int{}
	for _, note := range r.Notes {
		places[wordsOf(note)]++
	}
	for _, note := range r.Notes {
		count, line := places[wordsOf(note)], note.Counted().Error()+r.forClusters(note.Clusters)
		if count > 1 {
			line += " [and at " + view.Count(count-1, "more place") + "]"
		}
		if delete(places, wordsOf(note)); count > 0 {
			page.Line(1, view.Plain, line)
		}
	}
}

// forClusters is ForClusters with the clusters' display names.
func (r Report) forClusters(names []string) string {
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = cmp.Or(r.DisplayNames[name], name)
	}
	slices.Sort(shown)
	return ForClusters(shown, r.Clusters)
}

// maxNamed is the number of names that a message lists before it counts the rest.
const maxNamed = 3

// ForClusters ends a message with the clusters that it is for, if there are several in total.
func ForClusters(names []string, total int) string {
	switch {
	case total == 1 || len(names) == 0:
		return ""
	case len(names) == total:
		return " [all clusters]"
	default:
		return " [" + view.Some(names, maxNamed) + "]"
	}
}
