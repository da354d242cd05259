// Package undo serves hosts that write in place, and so send Strata's output
// back to it. It notes on each item what a run did, and takes that back before the next.
package undo

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const (
	// noFile stands for the file of a config that has none.
	noFile = "-"
	// maxKept bounds a replaced resource that we keep, since all annotations together may hold 256 KiB.
	maxKept = 64 << 10

	useOutput = "restore the package from its source, and render it with `kpt fn render -o DIR`"
)

// History is what this and earlier runs did to the items.
// A nil History notes nothing. Paths in its entries are relative to
// the root of this run, and in the annotations to each item's own package.
type History struct {
	record *filters.Record
	// packageOf returns the directory that the paths in an item's annotation start from.
	packageOf func(*yaml.RNode) string
	// via is the functionConfig, or "" if the run takes its configs from the items.
	via     string
	entries map[*yaml.RNode][]Entry
	made    map[*yaml.RNode]bool

	// done holds the configs whose work an earlier function of the host's pipeline has done.
	done map[string]bool
	// outdated reports whether a config is run now, or no longer exists.
	outdated func(id string) bool
	// lost holds the items that a template replaced and that cannot be restored, with that template's entry.
	lost map[*yaml.RNode]*Entry

	// regenerated holds the configs whose results of an earlier run have been taken out.
	regenerated map[string]bool

	// files has the items that are left once the earlier run is taken back, by path.
	files    map[string][]*yaml.RNode
	overlaid map[string][]overlaid // by bundle
	overlays map[string]*Overlays  // by bundle
	// patched has the files that overlays act on, until their footprints are noted.
	patched []overlaidFile
	// removed holds the configs that an overlay removed in an earlier run.
	removed map[*yaml.RNode]bool

	// standing holds the entries of spec.conf that cannot be undone, until this run has asked for each again.
	standing map[*yaml.RNode][]Entry
	// confDigests has the digest of the changes that spec.conf is making to an item, unless its entry stands.
	confDigests map[*yaml.RNode]string
}

// IDOf names the config item, which lies in file, as the annotation does.
func IDOf(file string, item *yaml.RNode) string {
	return cmp.Or(file, noFile) + "#" + manifest.Name(item)
}

// IsDone reports whether a config must not run: an earlier function of the host's pipeline has run
// it, or an overlay has removed it.
func (h *History) IsDone(config string, item *yaml.RNode) bool {
	return h != nil && (h.done[config] || h.removed[item])
}

// note adds an entry to an item, unless this run made the item: then the next makes it afresh.
func (h *History) note(item *yaml.RNode, entry Entry) {
	if entry.Via = h.via; !h.made[item] {
		h.entries[item] = append(h.entries[item], entry)
	}
	if entry.Generated {
		h.made[item] = true
	}
}

// NoteGenerated notes that a config made item.
func (h *History) NoteGenerated(config string, item *yaml.RNode) {
	if h != nil {
		h.note(item, Entry{By: config, Generated: true})
	}
}

// Has reports whether item is left once the earlier run is taken back.
func (h *History) Has(item *yaml.RNode) bool {
	return h == nil || slices.Contains(h.files[h.record.Origin(item).Path], item)
}

// HadResults reports whether an earlier run of config had made items.
func (h *History) HadResults(config string) bool { return h != nil && h.regenerated[config] }

// NoteChanges notes what one config did in one stage.
func (h *History) NoteChanges(config string, changes []filters.Change) {
	if h == nil {
		return
	}
	edits := make(map[*yaml.RNode][]Edit, len(changes))
	for _, change := range changes {
		switch {
		case change.Action == filters.Added:
			h.NoteGenerated(config, change.Item)
			if change.From != nil {
				host.DropHeader(change.Item)
			}
		case change.Action == filters.Replaced:
			entry := Entry{By: config, Replaced: true, Was: h.textToKeep(change)}
			if entry.Was != "" {
				entry.Result = digestOf(host.Content(change.Item))
			}
			h.note(change.Item, entry)
			h.entries[change.Item] = h.withoutConf(change.Item, h.entries[change.Item])
			delete(h.lost, change.Item)
		case change.Stage == filters.Conf:
			h.noteConf(config, change)
		default:
			for _, field := range change.Fields {
				edits[change.Item] = append(edits[change.Item], editsOf(tree.Path(field.Path), field.Old, field.New)...)
			}
		}
	}
	for item, edits := range edits {
		h.note(item, Entry{By: config, Edits: edits})
	}
}

func (h *History) textToKeep(change filters.Change) string {
	if manifest.IsSecret(change.From) || h.lost[change.Item] != nil || len(h.standing[change.Item]) > 0 {
		return ""
	}
	was := yaml.NewRNode(tree.Clone(change.From.YNode()))
	host.DeleteAnnotations(was, host.IsBookkeeping)
	text, err := yamlio.Encode(was.YNode())
	if err != nil || len(text) > maxKept {
		return ""
	}
	return string(text)
}

// Mark writes each item's entries into its annotation.
func (h *History) Mark(items []*yaml.RNode) ([]*yaml.RNode, error) {
	faults := make([]error, len(items))
	parallel.Each(len(items), func(i int) { faults[i] = h.mark(items[i]) })
	return items, errors.Join(faults...)
}

// Check stands in for Mark in a run that writes nothing back. It refuses the same items.
func (h *History) Check(items []*yaml.RNode) ([]*yaml.RNode, error) {
	var faults []error
	for i := 0; h != nil && i < len(items); i++ {
		faults = append(faults, h.checkRedone(items[i]))
	}
	return items, errors.Join(faults...)
}

// checkRedone refuses an item that has a change which cannot be taken back, and which this run did not ask for.
func (h *History) checkRedone(item *yaml.RNode) error {
	if h.lost[item] != nil {
		return h.record.Messagef(item, "",
			"a template replaced this resource in an earlier run and no longer does, and what it held was not kept, "+
				"or is out of date; %s",
			useOutput)
	}
	if len(h.standing[item]) > 0 {
		return h.record.Messagef(item, "", confStands, "it no longer names the resource")
	}
	return nil
}

func (h *History) mark(item *yaml.RNode) error {
	entries := h.entries[item]
	if err := h.checkRedone(item); err != nil || len(entries) == 0 {
		return err
	}
	if dir := h.packageOf(item); dir != "." {
		entries = rebased(entries, func(file string) string { return host.Relative(dir, file) })
	}
	return h.record.Locate(item, putEntries(item, entries))
}

// rebased returns entries with each path in them moved.
func rebased(entries []Entry, move func(file string) string) []Entry {
	moveID := func(id string) string {
		at := strings.LastIndex(id, "#")
		if at < 0 {
			return id
		}
		return move(id[:at]) + id[at:]
	}
	moved := make([]Entry, len(entries))
	for i, entry := range entries {
		entry.By, entry.Via = moveID(entry.By), moveID(entry.Via)
		if entry.Overlays != nil {
			entry.Overlays = new(*entry.Overlays)
			entry.Overlays.Bundle = move(entry.Overlays.Bundle)
		}
		moved[i] = entry
	}
	return moved
}
