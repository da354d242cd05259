package fn

import (
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/applied"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/yamlio"
)

// undo takes back what an earlier run of the same configs did, so that this one starts from what the user wrote.
func (j *job) undo(items []*yaml.RNode) ([]*yaml.RNode, error) {
	turn := j.turnIn(items)
	h := &history{
		record: j.Record, packages: turn.packages, via: turn.via, outdated: turn.outdated,
		entries: map[*yaml.RNode][]applied.Entry{}, made: map[*yaml.RNode]bool{}, done: map[string]bool{}, lost: map[*yaml.RNode]bool{},
		overlaid: map[string][]overlaid{}, overlays: map[*bundle]*applied.Overlays{},
	}
	j.history = h
	var faults []error
	items = slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		generated, err := h.undoItem(item, turn)
		faults = append(faults, j.Record.Locate(item, err))
		return generated
	})
	return items, errors.Join(faults...)
}

// undoItem goes through an item's entries from the last to the first. generated says that the item itself must go.
func (h *history) undoItem(item *yaml.RNode, turn turn) (generated bool, err error) {
	entries, err := applied.Take(item)
	if len(entries) == 0 {
		return false, err
	}
	dir := h.packageOf(item)
	var kept []applied.Entry
	var later string
	for _, entry := range slices.Backward(rebased(entries, func(file string) string { return path.Join(dir, file) })) {
		switch {
		case entry.Overlays != nil:
			kept = append(kept, entry)
			h.overlaid[entry.Overlays.Bundle] = append(h.overlaid[entry.Overlays.Bundle], overlaid{item, entry})
		case !turn.redoes(entry):
			kept, later = append(kept, entry), entry.By
			h.done[entry.By] = true
		case later != "":
			return false, tree.Errorf(nil, "", "the config %s changed this resource after %s did, so that cannot be run again in place; %s", later, entry.By, useOutput)
		case entry.Generated:
			return true, nil
		case entry.Replaced && entry.Was == "":
			h.lost[item] = true
		case entry.Replaced:
			err = restore(item, entry.Was)
		default:
			err = applied.Revert(item.YNode(), entry.Edits)
		}
		var unclear *tree.Error
		if errors.As(err, &unclear) {
			return false, tree.Errorf(nil, unclear.Field, "%s; undo that edit, or %s", unclear.Message, useOutput)
		}
	}
	slices.Reverse(kept)
	h.entries[item] = kept
	return false, manifest.CheckShape(item.YNode())
}

// restore gives item the content that a template replaced.
func restore(item *yaml.RNode, was string) error {
	documents, err := yamlio.Parse([]byte(was))
	if err != nil || len(documents) != 1 || manifest.Check(documents[0]) != nil {
		return tree.Errorf(nil, tree.Keys("metadata", "annotations", host.Applied), "does not hold the resource that a template replaced")
	}
	host.Overwrite(item, yaml.NewRNode(documents[0]))
	return nil
}

// turn is the place of this run among the functions that the host runs on the package.
type turn struct {
	via      string
	packages map[string]bool
	// inPipeline is set if the host runs every config of the package in turn, as `kpt fn render` and `kustomize fn run` do.
	inPipeline bool
	running    map[string]bool
	// existing holds the configs among the items, and is nil if the host may have left some out.
	existing map[string]bool
	// laterFiles holds the files of the configs that the Kptfile runs after this one.
	laterFiles []string
}

func (j *job) turnIn(items []*yaml.RNode) turn {
	t := turn{packages: map[string]bool{".": true}, running: map[string]bool{}, existing: map[string]bool{}}
	for _, dir := range host.PackageDirs(items) {
		t.packages[dir], t.inPipeline = true, true
	}
	var mutators []string
	for _, item := range items {
		switch file := j.Record.Origin(item).Path; {
		case IsConfig(item) || isConfigMap(item):
			t.existing[idOf(file, item)] = true
		case host.IsKptFile(item) && path.Base(file) == "Kptfile":
			if t.packages[path.Dir(file)] = true; file == "Kptfile" {
				mutators = host.MutatorConfigs(item)
			}
		}
	}
	seesAll := true
	for _, c := range j.configs {
		t.running[c.id()] = true
		if c.given && IsConfig(c.item) {
			t.via = c.id()
			t.inPipeline = t.inPipeline || j.Record.Origin(j.Configs[0]).Path != ""
			seesAll = t.existing[t.via]
			if at := slices.Index(mutators, c.path); at >= 0 && t.inPipeline {
				t.laterFiles = mutators[at+1:]
			}
		}
	}
	if !seesAll || t.inPipeline && t.via == "" && mutators == nil && len(t.existing) == 0 { // a selector is at work
		t.existing = nil
	}
	return t
}

// redoes reports whether this run, or one that the host starts after it, does the work of entry again.
func (t turn) redoes(entry applied.Entry) bool {
	if entry.Via != "" && (entry.Via == t.via || t.isGone(entry.Via) || t.runsLater(entry.Via)) {
		return true
	}
	// In a pipeline, a config that an earlier function ran as an item is not run a second time.
	if entry.Via != "" && t.inPipeline && (t.via != "" || !t.running[entry.Via]) {
		return false
	}
	return t.outdated(entry.By) || t.runsLater(entry.By)
}

func (t turn) outdated(id string) bool { return t.running[id] || t.isGone(id) }

// isGone reports whether the config was deleted, moved or renamed.
func (t turn) isGone(id string) bool {
	file := fileOf(id)
	return t.existing != nil && !t.existing[id] && path.Base(file) != noFile && !strings.HasPrefix(file, "../")
}

// runsLater reports whether the host runs the config after this one: kpt renders a subpackage before its parent.
func (t turn) runsLater(id string) bool {
	return t.inPipeline && strings.HasPrefix(id, "../") || slices.Contains(t.laterFiles, fileOf(id))
}

func fileOf(id string) string { return id[:max(strings.LastIndex(id, "#"), 0)] }
