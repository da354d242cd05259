package undo

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// overlaid is an item that an earlier run's overlays changed.
type overlaid struct {
	item  *yaml.RNode
	entry Entry
}

// CheckOverlays tells filter which files have the chosen overlays already, and refuses a file that has others.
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
	for _, earlier := range h.overlaid[b.Dir] {
		switch was := earlier.entry.Overlays; {
		case was.Digest == now.Digest:
			h.removed[earlier.item] = was.Removed
			filter.Applied = append(filter.Applied, b.Inside(h.record.Origin(earlier.item).Path))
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
	return nil
}

// digestOfOverlays covers all that decides what the overlay stage does.
func digestOfOverlays(choice selection.Choice, files map[string]overlay.File) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%t %q %q\n", choice.Key.Deploy, choice.Key.Namespace, choice.Key.DefaultNamespace)
	names := slices.Sorted(maps.Keys(files))
	for _, selected := range choice.Overlays {
		prefix := path.Join("overlays", selected.Name.Name) + "/"
		fmt.Fprintf(hash, "%q\n", prefix)
		for _, name := range names {
			if strings.HasPrefix(name, prefix) {
				fmt.Fprintf(hash, "%q %q\n", name, files[name].Text)
				for _, document := range files[name].Documents {
					fmt.Fprintln(hash, tree.JSON(host.AsWritten(tree.Clone(document.YNode()))))
				}
			}
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// NoteOverlays marks each item that the overlay stage changed in the bundle at dir, for the config or
// the fleet.yaml named by.
func (h *History) NoteOverlays(dir, by string, changes []filters.Change) error {
	if h == nil {
		return nil
	}
	for _, change := range changes {
		if len(h.standing[change.Item]) > 0 && change.Stage == filters.Overlay {
			return h.record.Messagef(change.Item, "", confStands, "an overlay would now come after it")
		}
		applied := *h.overlays[dir]
		applied.Removed = change.Action == filters.Removed && host.IsConfig(change.Item)
		entries := h.entries[change.Item]
		at := slices.IndexFunc(entries, func(e Entry) bool { return e.Overlays != nil && e.Overlays.Bundle == dir })
		if at >= 0 {
			entries[at].Overlays = &applied
		} else {
			h.entries[change.Item] = append(entries, Entry{By: by, Overlays: &applied})
		}
	}
	return nil
}
