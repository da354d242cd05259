package fn

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
)

// applyOverlays runs the overlay stage on each bundle, and loads the configs that it adds or changes.
func (j *job) applyOverlays(items []*yaml.RNode) ([]*yaml.RNode, error) {
	choices, err := j.choose()
	if err != nil {
		return nil, err
	}
	resources := slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool { return j.bundleFiles[item] })
	definitions := slices.Concat(j.Definitions, manifest.CRDsAmong(resources))
	stage := selection.Stage{
		Record: j.Record,
		Prepare: func(choice selection.Choice, filter *overlay.Filter) error {
			filter.Definitions, filter.Installation = definitions, j.installation()
			j.addOverlayFiles(choice, filter.Files)
			return j.history.CheckOverlays(choice, filter)
		},
		Done: func(choice selection.Choice, changes []filters.Change) {
			j.history.NoteOverlays(choice.Bundle.Dir, j.selectorOf(choice.Bundle), changes)
		},
	}
	start := len(j.Record.Changes)
	kept, added, err := stage.Run(choices, resources)
	if err != nil {
		return nil, err
	}
	// What is not kept stays among the items as an input, because a host that writes in place deletes
	// what it does not get back.
	gone := map[*yaml.RNode]bool{}
	for _, item := range resources {
		if len(kept) > 0 && item == kept[0] {
			kept = kept[1:]
		} else {
			gone[item], j.inputs[item] = true, true
		}
	}
	j.history.NoteFootprints(gone)
	return append(items, added...), j.reload(added, gone, j.Record.Changes[start:])
}

// choose returns what each bundle gets on the cluster.
func (j *job) choose() (choices []selection.Choice, err error) {
	var cluster *model.Cluster
	if j.Cluster != nil {
		cluster = &model.Cluster{Name: j.Cluster.Name, Labels: j.Cluster.Labels}
		for _, group := range j.Cluster.Groups {
			cluster.Groups = append(cluster.Groups, model.Group(group))
		}
	}
	var faults []error
	for _, b := range j.bundles {
		choice := selection.Choice{Err: b.Err}
		if b.Err == nil {
			choice = b.Choose(cluster, nil)
		}
		for _, warning := range slices.Concat(b.Warnings, choice.Warnings) {
			j.Record.Warn(warning)
		}
		choices, faults = append(choices, choice), append(faults, choice.Err, choice.RefuseGenerators())
	}
	return choices, finding.Join(faults...)
}

func (j *job) addOverlayFiles(choice selection.Choice, files map[string]overlay.File) {
	own := j.overlayFiles[choice.Bundle]
	maps.Copy(files, own)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if at := slices.IndexFunc(own[name].Documents, host.IsResource); at >= 0 {
			choice.WarnIfIdle(j.Record, own[name].Documents[at])
			return
		}
	}
}

// selectorOf names what selects a bundle's overlays, for the annotation of a run in place.
func (j *job) selectorOf(b *selection.Bundle) string {
	for _, selecting := range b.Configs() {
		if c := j.selecting[selecting.Item]; c != nil {
			return c.id
		}
	}
	if b.FleetFile != nil && len(b.FleetFile.Documents) > 0 {
		return j.Record.Origin(b.FleetFile.Documents[0]).Path + "#"
	}
	return b.Dir + "#"
}

// reload brings the configs up to date with the overlay stage. A config that was given runs even if its twin is gone.
func (j *job) reload(added []*yaml.RNode, gone map[*yaml.RNode]bool, changes []filters.Change) error {
	changed := map[*yaml.RNode]bool{}
	for _, change := range changes {
		changed[change.Item] = true
	}
	var stale []*config
	j.configs = slices.DeleteFunc(j.configs, func(c *config) bool {
		if gone[c.item] && j.Record.Origin(cmp.Or(c.given, c.item)).Path != "" {
			c.spec, c.template = Spec{DropInputs: c.spec.DropInputs}, nil
		} else if changed[c.item] {
			stale = append(stale, c)
			return true
		}
		return false
	})
	for _, item := range added {
		if host.IsConfig(item) {
			stale = append(stale, &config{item: item})
		}
	}
	placePatchedNodes(j.Record, changes)
	return j.load(stale)
}
