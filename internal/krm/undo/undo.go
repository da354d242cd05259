package undo

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Run describes the configs of the run that is starting.
type Run struct {
	// Configs has the ID of each config that it runs.
	Configs []string
	// Via is the ID of the functionConfig, or "" if that is no Strata or ManagedResource.
	Via string
	// ViaHasPath is set if the host sent the functionConfig with its path.
	ViaHasPath bool
}

// Start takes back what an earlier run of the same configs did to items, so that run starts from what the user wrote.
func Start(run Run, items []*yaml.RNode, record *filters.Record) (*History, []*yaml.RNode, error) {
	turn := turnOf(run, items, record)
	h := newHistory(record)
	h.packageOf, h.via, h.outdated = turn.packageOf, turn.via, turn.outdated
	items, err := h.undo(items, turn)
	return h, items, err
}

// reader is the kind of run that reads annotations: a host's turn, or a view.
type reader interface {
	// locate returns entries with paths that start at the root of the run.
	locate(item *yaml.RNode, entries []Entry) []Entry
	// redoes reports whether the work of entry is going to be done again.
	redoes(entry Entry) bool
}

func newHistory(record *filters.Record) *History {
	return &History{
		record:      record,
		entries:     map[*yaml.RNode][]Entry{},
		made:        map[*yaml.RNode]bool{},
		done:        map[string]bool{},
		lost:        map[*yaml.RNode]*Entry{},
		regenerated: map[string]bool{},
		files:       map[string][]*yaml.RNode{},
		overlaid:    map[string][]overlaid{},
		overlays:    map[string]*Overlays{},
		removed:     map[*yaml.RNode]bool{},
		standing:    map[*yaml.RNode][]Entry{},
		confDigests: map[*yaml.RNode]string{},
	}
}

func (h *History) undo(items []*yaml.RNode, run reader) ([]*yaml.RNode, error) {
	var faults []error
	items = slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		generated, err := h.undoItem(item, run)
		faults = append(faults, h.record.Locate(item, err))
		if file := h.record.Origin(item).Path; !generated {
			h.files[file] = append(h.files[file], item)
		}
		return generated
	})
	return items, errors.Join(faults...)
}

// undoItem goes through an item's entries from the last to the first. generated says that the item itself must go.
func (h *History) undoItem(item *yaml.RNode, run reader) (generated bool, err error) {
	entries, err := takeEntries(item)
	if len(entries) == 0 {
		return false, err
	}
	var kept []Entry
	var later string
	for _, entry := range slices.Backward(run.locate(item, entries)) {
		switch {
		case entry.Overlays != nil:
			final := later != "" || h.lost[item] != nil || !run.redoes(entry)
			if entry.Generated && !final {
				return true, nil
			}
			kept = append(kept, entry)
			bundle := entry.Overlays.Bundle
			h.overlaid[bundle] = append(h.overlaid[bundle], overlaid{item, entry, final})
		case !run.redoes(entry):
			kept, later = append(kept, entry), entry.By
			h.done[entry.By] = true
		case later != "":
			return false, tree.Errorf(nil, "",
				"the config %s changed this resource after %s did, so that cannot be run again in place; %s", later,
				entry.By, useOutput)
		case entry.Generated:
			h.regenerated[entry.By] = true
			return true, nil
		case entry.Replaced && !entry.canRestore(item):
			kept, h.lost[item] = h.withoutConf(item, kept), &entry
		case entry.Replaced:
			kept, err = h.withoutConf(item, kept), restore(item, entry.Was)
		case entry.Conf != "":
			var stands bool
			if stands, err = h.undoConf(item, entry); stands {
				kept = append(kept, entry)
			}
		default:
			err = revert(item.YNode(), entry.Edits)
		}
		var unclear finding.Finding
		if errors.As(err, &unclear) {
			return false, tree.Errorf(nil, tree.Path(unclear.Field), "%s; undo that edit, or %s", unclear.Text, useOutput)
		}
	}
	slices.Reverse(kept)
	h.entries[item] = kept
	return false, manifest.CheckShape(item.YNode())
}

// canRestore reports whether what a template replaced was kept, and item has not been edited since.
func (e Entry) canRestore(item *yaml.RNode) bool {
	return e.Was != "" && (e.Result == "" || e.Result == digestOf(host.Content(item)))
}

// restore gives item the content that a template replaced.
func restore(item *yaml.RNode, was string) error {
	documents, err := yamlio.Parse([]byte(was))
	if err != nil || len(documents) != 1 || manifest.Check(documents[0]) != nil {
		return tree.Errorf(nil, tree.Keys("metadata", "annotations", host.Applied),
			"does not hold the resource that a template replaced")
	}
	host.Overwrite(item, yaml.NewRNode(documents[0]))
	return nil
}
