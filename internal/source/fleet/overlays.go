package fleet

import (
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/krm/undo"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// selected is an overlay of the bundle, or of one of its parts.
type selected struct {
	selection.Overlay
	// top is the directory in the bundle that it acts on, and dir the one that holds its files.
	top, dir string
}

// overlaysOf lists the overlays of a choice in the order in which they are applied.
func (b *bundle) overlaysOf(choice selection.Choice) []selected {
	var all []selected
	for _, unit := range append(slices.Clip(choice.Parts), choice) {
		top := b.nameOf(unit.Bundle)
		for _, chosen := range unit.Overlays {
			if !chosen.Missing {
				all = append(all, selected{chosen, top, path.Join(top, overlaysDir, chosen.Name.Name)})
			}
		}
	}
	return all
}

// nameOf returns the directory in the bundle of one of its parts, or "." for the bundle itself.
func (b *bundle) nameOf(unit *selection.Bundle) string {
	if unit == b.selected {
		return "."
	}
	return b.selected.Inside(unit.Dir)
}

// overlayFile is a file of a selected overlay.
type overlayFile struct {
	// name is its path in the bundle, and target that of the file which it acts on.
	name, target string
	isPatch      bool
}

// filesOf returns an overlay's files, replacements before patches, as they are applied.
func (b *bundle) filesOf(chosen selected) []overlayFile {
	var replacements, patches []overlayFile
	for _, name := range b.namesBelow(chosen.dir + "/") {
		target, isPatch := fleetapi.TargetOf(strings.TrimPrefix(name, chosen.dir+"/"))
		if f := (overlayFile{name, path.Join(chosen.top, target), isPatch}); isPatch {
			patches = append(patches, f)
		} else {
			replacements = append(replacements, f)
		}
	}
	return append(replacements, patches...)
}

// namesBelow returns the sorted names of the files, inline ones too, that start with prefix.
func (b *bundle) namesBelow(prefix string) []string {
	b.sort.Do(func() {
		names := slices.AppendSeq(slices.Collect(maps.Keys(b.files)), maps.Keys(b.inline))
		slices.Sort(names)
		b.names = slices.Compact(names)
	})
	return fleetapi.NamesBelow(b.names, prefix)
}

// applyOverlays runs the overlay stage. Files has the overlays' files that it is to use, by their paths in the bundle.
func (b *builder) applyOverlays(
	items []*yaml.RNode, files map[string]overlay.File, history *undo.History,
) ([]*yaml.RNode, error) {
	byOwner := map[string]map[string]overlay.File{} // by its directory
	for name, file := range files {
		owner := b.repo.selector.OverlayOwner(path.Join(b.dir, name))
		if owner == nil || folder.IsBelow(overlaysDir, name) {
			owner = b.selected
		}
		if byOwner[owner.Dir] == nil {
			byOwner[owner.Dir] = map[string]overlay.File{}
		}
		byOwner[owner.Dir][owner.Inside(path.Join(b.dir, name))] = file
	}
	options := b.job.Options
	var definitions []*yaml.RNode
	if b.recipe.Namespace+b.recipe.DefaultNamespace != "" || len(b.recipe.choice.Parts) > 0 {
		definitions = b.job.KnownDefinitions()
	}
	if len(b.recipe.choice.Parts) > 0 {
		definitions = append(definitions, manifest.CRDsAmong(items)...)
	}
	stage := selection.Stage{Record: b.record, Prepare: func(choice selection.Choice, filter *overlay.Filter) error {
		// Of the inline files, the filter itself takes in only the plain manifests.
		maps.DeleteFunc(filter.Files, func(name string, _ overlay.File) bool {
			return folder.IsBelow(overlaysDir, name) || b.isTemplate(name)
		})
		maps.Copy(filter.Files, byOwner[choice.Bundle.Dir])
		filter.Definitions, filter.Fleet = definitions, choice.Bundle == b.selected && b.isForFleet()
		filter.Installation = backref.Installation{Namespace: options.Namespace, Definitions: options.Definitions}
		return history.CheckOverlays(choice, filter)
	}}
	kept, added, err := stage.Run([]selection.Choice{b.recipe.choice}, items)
	return append(kept, added...), err
}
