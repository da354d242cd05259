package explain

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// ResourceReport has the history of each resource that a name matches.
type ResourceReport struct {
	Resources []History `json:"resources"`
}

// History is what the layers did to one resource, in order.
type History struct {
	Resource fielddiff.Resource `json:"resource"`
	// Source is where it is written, unless a step added or replaced it.
	Source fielddiff.Source `json:"source,omitzero"`
	Steps  []Step           `json:"steps"`
}

// Step is what one layer did to a resource.
type Step struct {
	Stage  filters.Stage    `json:"stage"`
	Layer  string           `json:"layer"`
	Action filters.Action   `json:"action"`
	Source fielddiff.Source `json:"source"`
	// Resource is the name after the step. The steps before a copy was made have its original's.
	Resource fielddiff.Resource `json:"resource"`
	Fields   []fielddiff.Field  `json:"fields,omitempty"`
}

// ParseName reads KIND/NAME or KIND/NAMESPACE/NAME.
func ParseName(text string) (filters.ID, bool) {
	switch parts := strings.Split(text, "/"); {
	case slices.Contains(parts, ""):
	case len(parts) == 2:
		return filters.ID{Kind: parts[0], Name: parts[1]}, true
	case len(parts) == 3:
		return filters.ID{Kind: parts[0], Namespace: parts[1], Name: parts[2]}, true
	}
	return filters.ID{}, false
}

// Resource explains the resources that have, or had, a name. The kind may be in any case.
func Resource(result *render.Result, wanted filters.ID, showSecrets bool) (ResourceReport, error) {
	record, items := *result.Record, result.Items()
	record.Changes = withStanding(record.Changes, standing(&record, filters.Conf))
	record.Changes = slices.Concat(standing(&record, filters.Overlay), record.Changes)
	changesOf := map[*yaml.RNode][]int{}
	seen := hiddenItems(result)
	for i, change := range record.Changes {
		changesOf[change.Item], items = append(changesOf[change.Item], i), append(items, change.Item)
	}
	var report ResourceReport
	show := fielddiff.Describer{ShowSecrets: showSecrets, Secrets: result.Secrets()}
	var known []string
	for _, item := range items {
		if seen[item] {
			continue
		}
		id := manifest.IDOf(item)
		seen[item], known = true, append(known, id.Kind+"/"+id.Name)
		if !strings.EqualFold(id.Kind, wanted.Kind) || wanted.Namespace != "" && wanted.Namespace != id.Namespace {
			continue
		}
		tookName := func(i int) bool { return renames(record.Changes[i], wanted.Name) }
		if id.Name == wanted.Name || slices.ContainsFunc(changesOf[item], tookName) {
			report.Resources = append(report.Resources, historyOf(item, &record, changesOf, show))
		}
	}
	if len(report.Resources) == 0 {
		return report, fmt.Errorf("the render has no %s; %s", wanted,
			show.Secrets.HideInName(structs.Suggest(wanted.Kind+"/"+wanted.Name, known)))
	}
	return report, nil
}

// hiddenItems returns the resources of the bundles that --bundle leaves out.
func hiddenItems(result *render.Result) map[*yaml.RNode]bool {
	hidden := map[*yaml.RNode]bool{}
	for _, b := range result.Bundles {
		for i := 0; b.Hidden && i < len(b.Items); i++ {
			hidden[b.Items[i]] = true
		}
	}
	return hidden
}

// renames reports whether a change took a name from its resource. A copy never had its original's.
func renames(change filters.Change, name string) bool {
	return change.Action != filters.Added && slices.ContainsFunc(change.Fields, func(field filters.Field) bool {
		return field.Path == "metadata.name" && tree.Text(field.Old) == name
	})
}

func historyOf(
	item *yaml.RNode, record *filters.Record, changesOf map[*yaml.RNode][]int, show fielddiff.Describer,
) History {
	history := History{Resource: fielddiff.Resource(manifest.IDOf(item)), Source: fielddiff.Source(record.Origin(item).Source),
		Steps: []Step{}}
	indexes := changesOf[item]
	for len(indexes) > 0 && record.Changes[indexes[0]].Action == filters.Added {
		inherited := changesOf[record.Changes[indexes[0]].From]
		before, _ := slices.BinarySearch(inherited, indexes[0])
		if before == 0 {
			break
		}
		indexes = slices.Concat(inherited[:before], indexes)
	}
	for _, i := range indexes {
		change := record.Changes[i]
		history.Steps = append(history.Steps, stepOf(change, show))
		if change.Source == record.Origin(item).Source && change.Action != filters.Changed &&
			change.Action != alreadyChanged {
			history.Source = fielddiff.Source{}
		}
	}
	return history
}

// stepOf describes a change. Show says which secrets are hidden.
func stepOf(change filters.Change, show fielddiff.Describer) Step {
	show.Resource, show.Source = fielddiff.Resource(change.Resource), change.Source
	return Step{
		Stage: change.Stage, Layer: change.Layer, Action: change.Action, Source: fielddiff.Source(change.Source),
		Resource: fielddiff.Resource(show.Secrets.HideInID(change.Resource)), Fields: show.Describe(change.Fields),
	}
}

// Print lays the report out.
func (r ResourceReport) Print(page *view.Page) {
	for _, history := range r.Resources {
		page.Heading("%s", history.Resource.String())
		if history.Source != (fielddiff.Source{}) {
			page.Line(1, view.Plain, "written in "+history.Source.String())
		}
		for _, step := range history.Steps {
			action := string(step.Action)
			if step.Action == filters.Added && len(step.Fields) > 0 {
				action = "copied"
			}
			page.Line(1, view.Plain, action+" by "+layerName(step.Stage, step.Layer), step.Source.String())
			for _, field := range step.Fields {
				field.PrintSettings(page, 2)
			}
			if step.Action == alreadyChanged {
				page.Line(2, view.Faint, "in place, by an earlier run; explain the package's source to see the fields")
			}
		}
		if len(history.Steps) == 0 {
			page.Line(1, view.Faint, "no layer changed it")
		}
	}
}
