package fn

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
	"github.com/strata-krm/strata/internal/applied"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/tree"
)

// overlaid is an item that an earlier run's overlays changed.
type overlaid struct {
	item  *yaml.RNode
	entry applied.Entry
}

// checkOverlays tells filter which files have its overlays already, and refuses a file that has others.
func (h *history) checkOverlays(b *bundle, filter *overlay.Filter, deploy bool) error {
	if h == nil {
		return nil
	}
	now := &applied.Overlays{Bundle: b.dir, Digest: digestOf(*filter, deploy)}
	for _, selected := range filter.Overlays {
		now.Names = append(now.Names, selected.Name)
	}
	h.overlays[b] = now
	changesNothing := len(now.Names) == 0 && filter.Namespace+filter.DefaultNamespace == "" && deploy
	for _, earlier := range h.overlaid[b.dir] {
		switch was := earlier.entry.Overlays; {
		case was.Digest == now.Digest:
			filter.Applied = append(filter.Applied, strings.TrimPrefix(h.record.Origin(earlier.item).Path, b.dir+"/"))
		case changesNothing && b.fleetFile == "" && !h.outdated(earlier.entry.By): // another config's overlays
		case slices.Equal(was.Names, now.Names):
			return h.record.Messagef(earlier.item, "",
				"the overlays %v or the bundle's namespace have changed since they were applied in place, which cannot be undone; %s", was.Names, useOutput)
		default:
			return h.record.Messagef(earlier.item, "",
				"the overlays %v were applied in place, which cannot be undone, and now %v are selected; %s", was.Names, now.Names, useOutput)
		}
	}
	return nil
}

// digestOf covers all that decides what the overlay stage does.
func digestOf(filter overlay.Filter, deploy bool) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%t %q %q\n", deploy, filter.Namespace, filter.DefaultNamespace)
	names := slices.Sorted(maps.Keys(filter.Files))
	for _, selected := range filter.Overlays {
		prefix := path.Join("overlays", selected.Name) + "/"
		fmt.Fprintf(hash, "%q\n", prefix)
		for _, name := range names {
			if strings.HasPrefix(name, prefix) {
				fmt.Fprintf(hash, "%q %q\n", name, filter.Files[name].Text)
				for _, document := range filter.Files[name].Documents {
					fmt.Fprintln(hash, tree.JSON(host.AsWritten(tree.Clone(document.YNode()))))
				}
			}
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// noteOverlays marks each item that the overlay stage changed in a bundle.
func (h *history) noteOverlays(b *bundle, changes []filters.Change) {
	if h == nil {
		return
	}
	entry := applied.Entry{By: path.Join(b.dir, b.fleetFile) + "#", Overlays: h.overlays[b]}
	if len(b.configs) > 0 {
		entry.By = b.configs[0].id()
	}
	for _, change := range changes {
		entries := h.entries[change.Item]
		if !slices.ContainsFunc(entries, func(e applied.Entry) bool { return e.Overlays != nil && e.Overlays.Bundle == b.dir }) {
			h.entries[change.Item] = append(entries, entry)
		}
	}
}
