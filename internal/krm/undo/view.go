package undo

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// View describes a run that writes nothing back, such as that of the command line. Its items may be those of
// several packages, or of a part of one.
type View struct {
	// Configs are those that run.
	Configs []*yaml.RNode
	// HoldsConfig, if it is set, reports whether a file that is not among the items has a config that runs.
	HoldsConfig func(file string) bool
	// Packages are the directories that are known to have a Kptfile.
	Packages []string
	// FleetFile is the path of the fleet.yaml that selects overlays, or "".
	FleetFile string
	// AfterOverlays is set if no overlay stage follows.
	AfterOverlays bool
}

// Read is Start for a View: it takes back what its configs did to items in place. What other configs did stays,
// as in output that was written without its configs. It returns a nil History if no item was rendered in place.
func Read(view View, items []*yaml.RNode, record *filters.Record) (*History, []*yaml.RNode, error) {
	isMarked := func(item *yaml.RNode) bool { return host.Annotation(item, host.Applied) != "" }
	if !slices.ContainsFunc(items, isMarked) {
		return nil, items, nil
	}
	v := viewer{
		View: view, record: record, byName: map[string][]string{},
		files: map[string]bool{view.FleetFile: view.FleetFile != ""}, configured: map[string]bool{},
	}
	for _, config := range view.Configs {
		file := record.Origin(config).Path
		v.byName[manifest.Name(config)] = append(v.byName[manifest.Name(config)], IDOf(file, config))
		v.files[cmp.Or(file, noFile)] = true
		if dir := v.packageOf(file); dir != "" && file != "" {
			v.configured[dir] = true
		}
	}
	h := newHistory(record)
	h.outdated = v.knows
	items, err := h.undo(items, v)
	return h, items, err
}

// viewer finds the configs that entries name, whose paths start at a package that may be unknown.
type viewer struct {
	View
	record *filters.Record
	// byName has the IDs of the configs, and files their files.
	byName map[string][]string
	files  map[string]bool
	// configured has the packages that hold a config.
	configured map[string]bool
}

// rooted marks a path in an annotation as starting at the root of the run. Only PassOn writes it.
const rooted = "/"

func (v viewer) locate(item *yaml.RNode, entries []Entry) []Entry {
	file := v.record.Origin(item).Path
	dir := cmp.Or(v.packageOf(file), v.rootOf(file, entries))
	entries = rebased(entries, func(name string) string {
		if fromRoot, is := strings.CutPrefix(name, rooted); is {
			return fromRoot
		}
		return path.Join(dir, name)
	})
	for i, entry := range entries {
		entries[i].By, entries[i].Via = v.withFile(entry.By, dir), v.withFile(entry.Via, dir)
	}
	return entries
}

func (v viewer) isConfigFile(file string) bool {
	return v.files[file] || v.HoldsConfig != nil && v.HoldsConfig(file)
}

// packageOf returns the innermost of the Packages that holds file, or "".
func (v viewer) packageOf(file string) string {
	for dir := range dirsAbove(file) {
		if slices.Contains(v.Packages, dir) {
			return dir
		}
	}
	return ""
}

// rootOf returns the innermost directory above file from which an entry leads to a config's file.
func (v viewer) rootOf(file string, entries []Entry) string {
	for dir := range dirsAbove(file) {
		leads := func(id string) bool { return id != "" && v.isConfigFile(path.Join(dir, fileOf(id))) }
		if slices.ContainsFunc(entries, func(e Entry) bool { return leads(e.By) || leads(e.Via) }) {
			return dir
		}
	}
	return path.Dir(v.FleetFile)
}

// withFile finds a config by its name where either side has no path for it: `kpt fn eval` sends none, and a plain
// stream has none.
func (v viewer) withFile(id, dir string) string {
	file := fileOf(id)
	for _, known := range v.byName[strings.TrimPrefix(id, file+"#")] {
		isBelow := dir == "." || strings.HasPrefix(known, dir+"/")
		if id != "" && !v.files[file] && (fileOf(known) == noFile || path.Base(file) == noFile && isBelow) {
			return known
		}
	}
	return id
}

// knows reports whether a config runs, or has been renamed or taken out of a package that has others.
func (v viewer) knows(id string) bool {
	file := fileOf(id)
	if path.Base(file) == noFile {
		return slices.Contains(v.byName[strings.TrimPrefix(id, file+"#")], id)
	}
	return id != "" && !strings.HasPrefix(file, "../") && (v.isConfigFile(file) || v.configured[v.packageOf(file)])
}

func (v viewer) redoes(entry Entry) bool {
	return (entry.Overlays == nil || !v.AfterOverlays) && (v.knows(entry.By) || v.knows(entry.Via))
}

// PassOn ends a History that served only the overlay stage. It leaves in the annotations what a later Read must
// know, and returns the items without the configs that an overlay has removed.
func (h *History) PassOn(items []*yaml.RNode) ([]*yaml.RNode, error) {
	if h == nil {
		return items, nil
	}
	var faults []error
	items = slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		entries := slices.DeleteFunc(h.entries[item], func(e Entry) bool { return e.Overlays != nil })
		if lost := h.lost[item]; lost != nil {
			entries = slices.Insert(entries, 0, Entry{By: lost.By, Via: lost.Via, Replaced: true})
		}
		entries = rebased(entries, func(file string) string { return rooted + file })
		faults = append(faults, h.record.Locate(item, putEntries(item, entries)))
		return h.removed[item]
	})
	return items, errors.Join(faults...)
}
