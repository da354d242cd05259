package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// warnOfMissedVariants catches a layer that changes or deletes a resource, and not what node overrides
// have made of it. The layer has left items, and its changes stand in the record from start on.
func (t *trace) warnOfMissedVariants(items []*yaml.RNode, start int, kustomization filters.Source) {
	changed := make(map[*yaml.RNode][]filters.Field, len(items)) // has a key for each of items
	for _, item := range items {
		changed[item] = nil
	}
	for _, change := range t.record.Changes[start:] {
		changed[change.Item] = change.Fields
	}
	var warnings []filters.Message
	missed := map[filters.Message][]string{}
	note := func(source filters.Source, made filters.Change, field, text string) {
		warning := source.Messagef(manifest.IDOf(made.From), field, "%s", text)
		if missed[warning] == nil {
			warnings = append(warnings, warning)
		}
		missed[warning] = append(missed[warning], manifest.Name(made.Item))
	}
	for _, made := range t.record.Changes[:start] {
		own, isLeft := changed[made.Item]
		if made.Stage != filters.NodeOverride || made.Action != filters.Added || !isLeft {
			continue
		}
		fields, originalIsLeft := changed[made.From]
		if !originalIsLeft {
			note(kustomization, made, "", "deleting this leaves ")
		}
		for _, field := range fields {
			if misses(field, made.Item.YNode(), own) {
				note(cmp.Or(field.Source, kustomization), made, field.Path, "this change does not reach ")
			}
		}
	}
	for _, warning := range warnings {
		warning.Text += view.Some(missed[warning], 3) + ", which node overrides have made of it; " +
			"give the patch a target whose name is a pattern for all, or apply it before Strata runs"
		t.record.Warn(warning.WithCode(finding.PatchMissesVariant))
	}
}

// misses reports whether a copy lacks a change of its original. The same layer has changed the copy's own fields.
func misses(change filters.Field, copied *yaml.Node, own []filters.Field) bool {
	steps, err := tree.Path(change.Path).Steps()
	if err != nil || change.Path == "metadata.name" || strings.Contains(change.Path, "config.kubernetes.io/") {
		return false
	}
	// The copy's lists may be longer or shorter, so a position in one says nothing.
	list := slices.IndexFunc(steps, func(step tree.Step) bool { return step.InList && step.Name == "" })
	place := steps
	if list >= 0 {
		place = steps[:list]
	}
	reached := slices.ContainsFunc(own, func(field filters.Field) bool {
		other, _ := tree.Path(field.Path).Steps() // Diff wrote the path
		shared := min(len(place), len(other))
		return slices.Equal(place[:shared], other[:shared])
	})
	parent, value := tree.Follow(copied, steps)
	// An override's single value would have won over the patch. A file of several lines would have been merged.
	overridden := list < 0 && tree.IsScalar(value) && !tree.Equal(value, change.Old) &&
		!strings.Contains(value.Value, "\n")
	// A variant may have dropped the container or the volume.
	return !reached && !overridden && (parent != nil || list >= 0) && !tree.Equal(value, change.New)
}
