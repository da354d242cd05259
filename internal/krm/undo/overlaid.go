package undo

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// What overlays change is not kept, so they cannot be taken back. A later run must select the same overlays. It
// applies them again to each file that has changed where they act.

// overlaid is an item that an earlier run's overlays changed.
type overlaid struct {
	item  *yaml.RNode
	entry Entry
	// final is set if this run must leave the item alone, since another function of the host has worked on it.
	final bool
}

// CheckOverlays tells filter which files have the chosen overlays already, and makes the other files fit to get
// them again. It refuses a file that has other overlays.
func (h *History) CheckOverlays(choice selection.Choice, filter *overlay.Filter) error {
	if h == nil {
		return nil
	}
	b := choice.Bundle
	now := &Overlays{Bundle: b.Dir, Digest: digestOfOverlays(choice, filter.Files)}
	for _, selected := range choice.Overlays {
		now.Names = append(now.Names, selected.Name.Name)
	}
	h.overlays[b.Dir] = now
	changesNothing := len(now.Names) == 0 && filter.Namespace+filter.DefaultNamespace == "" && choice.Key.Deploy
	same := map[*yaml.RNode]overlaid{}
	for _, earlier := range h.overlaid[b.Dir] {
		switch was := earlier.entry.Overlays; {
		case was.Digest == now.Digest:
			same[earlier.item], h.removed[earlier.item] = earlier, was.Removed
		case changesNothing && b.FleetFile == nil && !h.outdated(earlier.entry.By): // another config's overlays
		case slices.Equal(was.Names, now.Names):
			return h.record.Messagef(earlier.item, "",
				"the overlays %v or the bundle's namespace have changed since they were applied in place, "+
					"which cannot be undone; %s", was.Names, useOutput)
		default:
			return h.record.Messagef(earlier.item, "",
				"the overlays %v were applied in place, which cannot be undone, and now %v are selected; %s", was.Names,
				now.Names, useOutput)
		}
	}
	var faults []error
	for _, file := range overlaidFiles(now, filter.Files) {
		file.items, file.earlier = h.files[path.Join(b.Dir, file.name)], same
		if file.isFinal() {
			file.noteStanding(filter, h.record)
			filter.Applied = append(filter.Applied, file.name)
			continue
		}
		h.patched, faults = append(h.patched, file), append(faults, file.prepare(filter, h.record))
	}
	return errors.Join(faults...)
}

// digestOfOverlays covers all that decides what the overlay stage does. A file of the package counts as the
// documents that a host would send for it, and an inline file as its text.
func digestOfOverlays(choice selection.Choice, files map[string]overlay.File) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%t %q %q\n", choice.Key.Deploy, choice.Key.Namespace, choice.Key.DefaultNamespace)
	inline := choice.Bundle.Inline
	all := maps.Clone(files)
	maps.Copy(all, inline)
	names := slices.Sorted(maps.Keys(all))
	for _, selected := range choice.Overlays {
		prefix := path.Join("overlays", selected.Name.Name) + "/"
		fmt.Fprintf(hash, "%q\n", prefix)
		for _, name := range fleetapi.NamesBelow(names, prefix) {
			if file, isInline := inline[name]; isInline {
				fmt.Fprintf(hash, "%q %q\n", name, file.Text)
			} else if documents := documentsOf(files[name]); len(documents) > 0 {
				fmt.Fprintf(hash, "%q \"\"\n", name)
				for _, document := range documents {
					fmt.Fprintln(hash, tree.JSON(document))
				}
			}
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// NoteOverlays marks each item that the overlay stage changed in the bundle at dir, for the config or
// the fleet.yaml named by.
func (h *History) NoteOverlays(dir, by string, changes []filters.Change) {
	if h == nil {
		return
	}
	for _, change := range changes {
		applied := h.overlaysOn(change.Item, dir)
		if applied == nil {
			applied = new(*h.overlays[dir])
			h.note(change.Item, Entry{By: by, Generated: change.Action == filters.Added, Overlays: applied})
		}
		applied.Removed = change.Action == filters.Removed && host.IsConfig(change.Item)
		for _, field := range change.Fields {
			if field.Path == "metadata.name" && !h.made[change.Item] {
				applied.OldName = cmp.Or(applied.OldName, tree.Text(field.Old))
			}
		}
	}
}

// NoteFootprints notes how the overlays of all bundles have left the fields that their patches act on.
// They have just removed the items in gone.
func (h *History) NoteFootprints(gone map[*yaml.RNode]bool) {
	if h == nil {
		return
	}
	for _, file := range h.patched {
		for _, item := range file.items {
			switch applied := h.overlaysOn(item, file.bundle); {
			case applied == nil || file.replaced:
			case gone[item] || wasRemoved(item, applied):
				applied.Fields, applied.Layout = "", ""
			default:
				applied.Fields, applied.Layout = file.footprintOn(item).digests()
			}
		}
	}
}

// wasRemoved reports whether item stays only for its host's sake. A config is local-config in any case.
func wasRemoved(item *yaml.RNode, applied *Overlays) bool {
	return applied.Removed || host.IsLocalConfig(item) && !host.IsConfig(item)
}

// overlaysOn returns the record of the overlays of the bundle at dir in the entries of item, or nil.
func (h *History) overlaysOn(item *yaml.RNode, dir string) *Overlays {
	for _, entry := range h.entries[item] {
		if entry.Overlays != nil && entry.Overlays.Bundle == dir {
			return entry.Overlays
		}
	}
	return nil
}
