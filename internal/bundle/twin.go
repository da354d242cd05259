package bundle

import (
	"bytes"
	"crypto/sha256"
	"io"
	"maps"
	"reflect"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// twins has, for each bundle of an old version of a repository, the one in its place in the new version.
type twins map[*bundle]*twin

// twin is a bundle in both versions. If nothing that its build reads has changed, one build serves both.
type twin struct {
	*versions
	old, current *bundle
	changes      func() FileChanges
}

// FileChanges says which files of a bundle differ between two versions.
type FileChanges struct {
	Any bool
	// Stored is set for one that Fleet stores.
	// It then upgrades the release on every cluster, even if no resource changes.
	Stored bool
}

// versions compares the files of two versions of a repository.
type versions struct {
	before, after *Repository
	// mayShare is set if the builds of both get the same from outside the directory.
	mayShare bool
	// sameSettings is set if both also have the same configs, and the same warnings that are no bundle's.
	sameSettings bool
	// compared says whether a file or a directory is the same in both, by its real path.
	compared sync.Map
}

func twinsOf(old, current *Repository) twins {
	if old == nil || current == nil {
		return nil
	}
	a, b := old.options, current.options
	both := &versions{before: old, after: current}
	both.mayShare = a.Twin == current && old.selector.Policy() == current.selector.Policy() &&
		sameItems(a.Configs, b.Configs) && sameItems(a.Inventory.Objects, b.Inventory.Objects) &&
		sameItems(a.Definitions, b.Definitions)
	both.sameSettings = both.mayShare && sameItems(old.allConfigs(), current.allConfigs()) &&
		sameWarnings(old.warnings, current.warnings)
	all, byID := twins{}, map[string]*bundle{}
	for _, b := range current.bundles {
		byID[b.id()] = b
	}
	for _, before := range old.bundles {
		if after := byID[before.id()]; after != nil {
			t := &twin{versions: both, old: before, current: after}
			all[before], t.changes = t, sync.OnceValue(t.compareFiles)
		}
	}
	return all
}

func sameItems(a, b []*yaml.RNode) bool {
	return slices.EqualFunc(a, b, func(x, y *yaml.RNode) bool { return x == y || tree.Equal(x.YNode(), y.YNode()) })
}

func (r *Repository) allConfigs() (configs []*yaml.RNode) {
	for _, b := range r.bundles {
		for _, f := range b.ordered {
			configs = append(configs, f.baseConfigs()...)
		}
	}
	return configs
}

// sameWarnings leaves out their files, whose names differ between the sides.
func sameWarnings(a, b []filters.Message) bool {
	return slices.EqualFunc(a, b, func(x, y filters.Message) bool {
		return x.Code == y.Code && x.Field == y.Field && x.Text == y.Text && x.Source.Line == y.Source.Line
	})
}

// haveSameResult reports whether two sides share every recipe, and all else that a result is made from is the same.
func (all twins) haveSameResult(old, current side) bool {
	isTwin := func(a, b *bundle) bool {
		t := all[a]
		return t != nil && t.current == b && t.sameSettings && !t.changes().Any
	}
	if len(old.group.bundles) == 0 || !slices.Equal(old.group.recipes, current.group.recipes) ||
		!slices.EqualFunc(old.group.bundles, current.group.bundles, isTwin) {
		return false
	}
	sameOptions := func(a, b Bundle) bool {
		return a.Name == b.Name && a.Release == b.Release && a.Namespace == b.Namespace &&
			sameWarnings(a.warnings, b.warnings) && tree.Equal(a.Resolution.Effective(), b.Resolution.Effective())
	}
	before := old.repo.capabilitiesOf(old.group.clusters[0])
	after := current.repo.capabilitiesOf(current.group.clusters[0])
	return reflect.DeepEqual(before, after) &&
		slices.EqualFunc(old.group.describe(), current.group.describe(), sameOptions)
}

// share returns the old recipes of a cluster, with the new one in place of each that would give the same build.
// The new ones must have been built, since only that shows which files they read outside their bundles.
func (all twins) share(old, current []*recipe) []*recipe {
	byBundle := map[*bundle]*recipe{}
	for _, r := range current {
		if r != nil {
			byBundle[r.bundle] = r
		}
	}
	shared := slices.Clone(old)
	for i, r := range old {
		if r == nil || all[r.bundle] == nil {
			continue
		}
		t := all[r.bundle]
		if other := byBundle[t.current]; other != nil && sameRecipe(r, other) && t.isUnchanged() {
			shared[i] = other
		}
	}
	return shared
}

// sameRecipe compares the inputs of two recipes, less the names of their sides.
func sameRecipe(a, b *recipe) bool {
	unplaced := func(r *recipe) inputs {
		in := r.inputs
		in.chart.local, in.chart.source, in.messagesKey = nil, filters.Source{}, ""
		return in
	}
	sameChart := a.chart.local == b.chart.local ||
		a.chart.local != nil && b.chart.local != nil && a.chart.local.Path == b.chart.local.Path
	return a.err == nil && b.err == nil && sameChart && unplaced(a) == unplaced(b)
}

func (t *twin) isUnchanged() bool {
	sameText := func(a, b overlay.File) bool {
		return bytes.Equal(a.Text, b.Text) && sameItems(a.Documents, b.Documents)
	}
	if !t.mayShare || t.changes().Any || t.old.isForFleet() != t.current.isForFleet() ||
		!maps.EqualFunc(t.old.inline, t.current.inline, sameText) {
		return false
	}
	for name := range t.current.reached.Range {
		if !t.sameEntry(t.before.folder.Find(name.(string)), t.after.folder.Find(name.(string))) {
			return false
		}
	}
	return true
}

func (t *twin) compareFiles() FileChanges {
	// Fleet keeps fleet.yaml and the values files out of what it stores.
	stored := func(b *bundle) []*file {
		return slices.DeleteFunc(slices.Clone(b.ordered), func(f *file) bool {
			return f.Entry == b.fleetFile || b.valuesFiles[f.name]
		})
	}
	same := func(a, b *file) bool { return a.own == b.own && t.sameEntry(a.Entry, b.Entry) }
	changes := FileChanges{Stored: !slices.EqualFunc(stored(t.old), stored(t.current), same)}
	changes.Any = changes.Stored || !slices.EqualFunc(t.old.ordered, t.current.ordered, same) ||
		!t.sameEntry(t.old.fleetFile, t.current.fleetFile) || !maps.Equal(t.old.dirs, t.current.dirs) ||
		len(t.old.listWarnings) != len(t.current.listWarnings)
	return changes
}

// sameEntry compares a file, or all that is below a directory. Either may be nil.
func (v *versions) sameEntry(a, b *folder.Entry) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Path != b.Path || a.Real != b.Real || a.IsDir != b.IsDir || a.Err != nil || b.Err != nil:
		return false
	}
	if same, known := v.compared.Load(a.Real); known {
		return same.(bool)
	}
	var same bool
	if a.IsDir {
		old, oldErr := v.before.folder.Children(a)
		current, currentErr := v.after.folder.Children(b)
		same = oldErr == nil && currentErr == nil && slices.EqualFunc(old, current, v.sameEntry)
	} else {
		digest := digestOf(v.before.folder, a)
		same = digest != nil && bytes.Equal(digest, digestOf(v.after.folder, b))
	}
	v.compared.Store(a.Real, same)
	return same
}

// digestOf returns nil for a file that cannot be read.
func digestOf(in *folder.Folder, file *folder.Entry) []byte {
	reader, err := in.Stream(file)
	if err != nil {
		return nil
	}
	defer reader.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, reader); err != nil {
		return nil
	}
	return digest.Sum(nil)
}

// parsedByTwin takes what parse finds out from the same file of Options.Twin, if that has the same text.
// The resources are parsed only if a build takes them.
func (r *Repository) parsedByTwin(f *file) bool {
	other := r.options.Twin
	if other == nil {
		return false
	}
	owner := other.byDir[innermost(other.byDir, f.Path)]
	if owner == nil {
		return false
	}
	name, _ := folder.Inside(owner.dir, f.Path)
	twin := owner.files[name]
	if twin == nil || !twin.isLoose() || isBelow(overlaysDir, name) { // Open has parsed only the others
		return false
	}
	text, err := r.folder.Read(f.Entry)
	twinText, _ := other.folder.Read(twin.Entry)
	if err != nil || twin.err != nil || !bytes.Equal(text, twinText) {
		return false
	}
	f.holdsResources, f.holdsToolInput, f.taken = twin.holdsResources, twin.holdsToolInput, true
	for _, config := range twin.configs {
		f.configs = append(f.configs, clone(config))
	}
	return true
}
