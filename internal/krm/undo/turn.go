package undo

import (
	"iter"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
)

// turn is the place of this run among the functions that the host runs on the package.
type turn struct {
	record   *filters.Record
	via      string
	packages map[string]bool
	// inPipeline is set if the host runs every config of the package in turn, as `kpt fn render` and
	// `kustomize fn run` do.
	inPipeline bool
	running    map[string]bool
	// existing holds the configs among the items, and is nil if the host may have left some out.
	existing map[string]bool
	// laterFiles holds the files of the configs that the Kptfile runs after this one.
	laterFiles []string
}

func turnOf(run Run, items []*yaml.RNode, record *filters.Record) turn {
	t := turn{
		record: record, via: run.Via, packages: map[string]bool{".": true},
		running: map[string]bool{}, existing: map[string]bool{},
	}
	for _, dir := range host.PackageDirs(items) {
		t.packages[dir], t.inPipeline = true, true
	}
	var mutators []string
	for _, item := range items {
		switch file := record.Origin(item).Path; {
		case host.IsConfig(item) || host.IsConfigMap(item):
			t.existing[IDOf(file, item)] = true
		case host.IsKptFile(item) && path.Base(file) == host.Kptfile:
			if t.packages[path.Dir(file)] = true; file == host.Kptfile {
				mutators = host.MutatorConfigs(item)
			}
		}
	}
	for _, config := range run.Configs {
		t.running[config] = true
	}
	if t.via != "" {
		t.inPipeline = t.inPipeline || run.ViaHasPath
		if at := slices.Index(mutators, fileOf(t.via)); at >= 0 && t.inPipeline {
			t.laterFiles = mutators[at+1:]
		}
	}
	// With a selector, kpt sends only some items: not the functionConfig's, or in a pipeline no config and no Kptfile.
	if t.via != "" && !t.existing[t.via] || t.via == "" && t.inPipeline && mutators == nil && len(t.existing) == 0 {
		t.existing = nil
	}
	return t
}

// packageOf returns the directory of the innermost kpt package that holds item.
func (t turn) packageOf(item *yaml.RNode) (dir string) {
	for dir = range dirsAbove(t.record.Origin(item).Path) {
		if t.packages[dir] {
			break
		}
	}
	return dir
}

// dirsAbove yields the directories that hold file, from the innermost to the top.
func dirsAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := path.Dir(file)
		for yield(dir) && path.Dir(dir) != dir {
			dir = path.Dir(dir)
		}
	}
}

func (t turn) locate(item *yaml.RNode, entries []Entry) []Entry {
	dir := t.packageOf(item)
	return rebased(entries, func(file string) string { return path.Join(dir, file) })
}

// redoes reports whether this run, or one that the host starts after it, does the work of entry again.
func (t turn) redoes(entry Entry) bool {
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
