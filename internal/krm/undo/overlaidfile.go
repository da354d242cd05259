package undo

import (
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// overlaidFile is a file of a bundle, with what the selected overlays do to it.
type overlaidFile struct {
	bundle, name string
	items        []*yaml.RNode
	// earlier has the items of the bundle that have had the same overlays.
	earlier map[*yaml.RNode]overlaid

	replaced bool
	// patches names the overlays' files that patch it after its last replacement, and superseded those before.
	patches, superseded []string
	// overlayOf names the overlay that each of those files belongs to.
	overlayOf map[string]string
	// documents are those of the last replacement and of the patches, by the name that each states.
	documents map[string][]*yaml.Node
}

// overlaidFiles returns the files that overlays act on, by name. The filter reports the faults of their text.
func overlaidFiles(overlays *Overlays, files map[string]overlay.File) []overlaidFile {
	names, byName := slices.Sorted(maps.Keys(files)), map[string]overlaidFile{}
	overlayOf := map[string]string{}
	for _, selected := range overlays.Names {
		prefix := path.Join("overlays", selected) + "/"
		for _, patches := range []bool{false, true} {
			for _, name := range fleetapi.NamesBelow(names, prefix) {
				target, isPatch := fleetapi.TargetOf(strings.TrimPrefix(name, prefix))
				if isPatch == patches && fleetapi.MayHoldManifests(name) {
					file := byName[target]
					file.bundle, file.name, file.overlayOf = overlays.Bundle, target, overlayOf
					overlayOf[name] = selected
					byName[target] = file.with(name, isPatch, files[name])
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b overlaidFile) int {
		return strings.Compare(a.name, b.name)
	})
}

func (f overlaidFile) with(name string, isPatch bool, layer overlay.File) overlaidFile {
	if f.documents == nil || !isPatch {
		f.documents = map[string][]*yaml.Node{}
	}
	if isPatch {
		f.patches = append(f.patches, name)
	} else {
		f.replaced, f.patches, f.superseded = true, nil, append(f.superseded, f.patches...)
	}
	for _, document := range documentsOf(layer) {
		stated := tree.Text(document, "metadata", "name")
		f.documents[stated] = append(f.documents[stated], document)
	}
	return f
}

// documentsOf returns copies of the documents of an overlay's file, as they are written.
func documentsOf(file overlay.File) []*yaml.Node {
	documents, _ := yamlio.Parse(file.Text)
	for _, document := range file.Documents {
		documents = append(documents, tree.Clone(document.YNode()))
	}
	for i, document := range documents {
		documents[i] = host.AsWritten(document)
	}
	return documents
}

// documentsFor returns the documents that may mean item. In a file of one resource, all do.
func (f overlaidFile) documentsFor(item *yaml.RNode) []*yaml.Node {
	names := []string{"", manifest.Name(item)}
	if len(f.items) == 1 {
		names = slices.Sorted(maps.Keys(f.documents))
	}
	var found []*yaml.Node
	for _, name := range names {
		for _, document := range f.documents[name] {
			if kind := tree.Text(document, "kind"); kind == "" || kind == manifest.Kind(item) {
				found = append(found, document)
			}
		}
	}
	return found
}

func (f overlaidFile) footprintOn(item *yaml.RNode) footprint {
	return footprintOf(item.YNode(), f.documentsFor(item))
}

func (f overlaidFile) isFinal() bool {
	return slices.ContainsFunc(f.items, func(item *yaml.RNode) bool { return f.earlier[item].final })
}

// prepare has filter pass over the file if that still has all that its overlays do, or else apply them again.
func (f overlaidFile) prepare(filter *overlay.Filter, record *filters.Record) error {
	if !slices.ContainsFunc(f.items, func(item *yaml.RNode) bool { return f.earlier[item].item != nil }) {
		return nil
	}
	again := f.replaced
	for _, item := range f.items {
		if !f.replaced {
			stale, err := f.isStale(item, record)
			if again = again || stale; err != nil {
				return err
			}
		}
	}
	if !again {
		f.noteStanding(filter, record)
		f.passOver(filter)
		return nil
	}
	for _, name := range f.superseded { // they were written for another text
		delete(filter.Files, name)
	}
	for _, item := range f.items {
		if was := f.earlier[item].entry.Overlays; was != nil {
			f.restoreIdentity(item, was)
		}
	}
	return nil
}

// isStale reports whether item needs the patches again. It refuses one that needs them and cannot get them.
func (f overlaidFile) isStale(item *yaml.RNode, record *filters.Record) (bool, error) {
	was, now := f.earlier[item].entry.Overlays, f.footprintOn(item)
	fields, layout := now.digests()
	switch {
	case was == nil:
		return fields != "" && host.IsResource(item), nil
	case wasRemoved(item, was):
		return false, nil
	case was.Fields == "": // from a Strata that noted none
		return fields != "" && now.once == "", nil
	case was.Layout != layout || was.Fields != fields && now.once != "":
		return false, record.Messagef(item, string(now.subject()),
			"has changed where %s acts, and a JSON patch that counts on positions or removes a field cannot be "+
				"applied twice; give %s its text from before the overlays, without the annotation %s, or %s",
			strings.Join(f.patches, " or "), path.Join(f.bundle, f.name), host.Applied, useOutput)
	default:
		return was.Fields != fields, nil
	}
}

// noteStanding records the patches that the file's items have from an earlier run.
func (f overlaidFile) noteStanding(filter *overlay.Filter, record *filters.Record) {
	for _, name := range f.patches {
		alone := overlaidFile{items: f.items}.with(name, true, filter.Files[name])
		for _, item := range f.items {
			if f.earlier[item].item != nil && len(alone.documentsFor(item)) > 0 {
				record.Standing = append(record.Standing, filters.Change{
					Stage: filters.Overlay, Layer: f.overlayOf[name], Action: filters.Changed,
					Source: filter.Files[name].Source, Item: item, Resource: manifest.IDOf(item),
				})
			}
		}
	}
}

// passOver keeps the patches from the file. A change of name is made again, so that new references follow it.
func (f overlaidFile) passOver(filter *overlay.Filter) {
	for _, item := range f.items {
		if was := f.earlier[item].entry.Overlays; was != nil && was.OldName != "" && len(f.items) == 1 {
			for _, name := range f.patches[1:] {
				delete(filter.Files, name)
			}
			name := tree.Get(item.YNode(), "metadata", "name")
			filter.Files[f.patches[0]] = overlay.File{
				Text:   []byte(`{"metadata": {"name": ` + tree.JSON(name) + `}}`),
				Source: filter.Files[f.patches[0]].Source,
			}
			tree.SetText(name, was.OldName)
			return
		}
	}
	filter.Applied = append(filter.Applied, f.name)
}

// restoreIdentity makes item the resource that the overlays' documents name: one that they have not removed or
// renamed, and that no bundle or function has moved to another namespace.
func (f overlaidFile) restoreIdentity(item *yaml.RNode, was *Overlays) {
	if was.OldName != "" {
		tree.SetText(tree.Get(item.YNode(), "metadata", "name"), was.OldName)
	}
	documents := f.documentsFor(item)
	if host.IsLocalConfig(item) && !host.IsConfig(item) {
		deletes := func(document *yaml.Node) bool { return tree.Text(document, "$patch") == "delete" }
		if f.replaced || slices.ContainsFunc(documents, deletes) {
			host.DeleteAnnotations(item, func(key string) bool { return key == host.LocalConfig })
		}
		return
	}
	var stated []string
	for _, document := range documents {
		if tree.Text(document, "metadata", "name") == manifest.Name(item) {
			stated = append(stated, tree.Text(document, "metadata", "namespace"))
		}
	}
	namespace := tree.Get(item.YNode(), "metadata", "namespace")
	switch {
	case namespace == nil || len(stated) == 0 || slices.Contains(stated, namespace.Value) || f.hasNamesake(item):
	case stated[0] != "":
		tree.SetText(namespace, stated[0])
	case f.replaced:
		tree.Delete(tree.Get(item.YNode(), "metadata"), "namespace")
	}
}

func (f overlaidFile) hasNamesake(item *yaml.RNode) bool {
	return slices.ContainsFunc(f.items, func(other *yaml.RNode) bool {
		return other != item && manifest.Name(other) == manifest.Name(item) &&
			manifest.Kind(other) == manifest.Kind(item)
	})
}
