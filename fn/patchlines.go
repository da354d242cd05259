package fn

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
)

// patchLines lets what overlays have patched into a config point at the patches.
// Filters count lines in the config's own file, so while they run, those nodes
// have lines that no file has. Each stands for one of these places.
type patchLines []filters.Source

const firstPatchLine = 1 << 30

// markPatchedConfigs gives the patched nodes of each Strata document among items their lines.
func markPatchedConfigs(items []*yaml.RNode, changes []filters.Change) patchLines {
	var lines patchLines
	mark := func(n *yaml.Node, source filters.Source) {
		lines = append(lines, source)
		tree.Walk(n, func(inner *yaml.Node) {
			if inner.Line == 0 || inner == n && tree.IsScalar(n) && n.Line < firstPatchLine {
				inner.Line = firstPatchLine + len(lines) - 1
			}
		})
	}
	var patches []filters.Change
	for _, change := range slices.Backward(changes) { // the last patch of a field wins
		if change.Stage != filters.Overlay || change.Action != filters.Changed || manifest.Kind(change.Item) != Kind || !slices.Contains(items, change.Item) {
			continue
		}
		patches = append(patches, change)
		for _, field := range change.Fields {
			if key, value := entryAt(change.Item.YNode(), tree.Path(field.Path)); value != nil && field.New != nil {
				mark(value, change.Source.At(field.Line))
				if key != nil && (key.Line == 0 || tree.IsScalar(value) && key.Line < firstPatchLine) {
					key.Line = firstPatchLine + len(lines) - 1
				}
			}
		}
	}
	for _, change := range patches { // what has moved in its list since
		mark(change.Item.YNode(), change.Source)
	}
	return lines
}

// entryAt returns the value at a path, and its key if it is in a map.
func entryAt(n *yaml.Node, path tree.Path) (key, value *yaml.Node) {
	steps, _ := path.Steps() // Diff wrote the path
	parent, n := tree.Follow(n, steps)
	for key, value := range tree.Pairs(parent) {
		if value == n {
			return key, n
		}
	}
	return nil, n
}

func (lines patchLines) place(source filters.Source) filters.Source {
	if i := source.Line - firstPatchLine; i >= 0 && i < len(lines) {
		return lines[i]
	}
	return source
}

// resolve puts the real places into a record, and into the faults that it returns.
func (lines patchLines) resolve(record *filters.Record, err error) error {
	if len(lines) == 0 {
		return err
	}
	for i, change := range record.Changes {
		record.Changes[i].Source = lines.place(change.Source)
		for n, field := range change.Fields {
			if field.Line > 0 && max(field.Line, change.Source.Line) >= firstPatchLine {
				change.Fields[n].Source = lines.place(change.Source.At(field.Line))
				change.Fields[n].Line = change.Fields[n].Source.Line
			}
		}
	}
	for i, variant := range record.Variants {
		record.Variants[i].Source = lines.place(variant.Source)
	}
	for i, warning := range record.Warnings {
		record.Warnings[i].Source = lines.place(warning.Source)
	}
	var faults []error
	for _, fault := range filters.Messages(err) {
		fault.Source = lines.place(fault.Source)
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}
