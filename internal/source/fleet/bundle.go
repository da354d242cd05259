package fleet

import (
	"errors"
	"path"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/memo"
)

const (
	overlaysDir  = "overlays"
	templatesDir = "templates"
	chartFile    = build.ChartFile
)

// bundle is one bundle's files and settings, before a cluster is chosen.
type bundle struct {
	repo      *repository
	set       *bundleSet
	root      *folder.Entry
	dir       string
	fleetFile *folder.Entry
	// optionsFile is the name of fleetFile, if the GitRepo's spec.bundles has chosen that.
	optionsFile string
	// top is the directory that a GitRepo names and Fleet searches from, or else the root.
	top *folder.Entry

	name       string
	deployment *fleetapi.Deployment

	files   map[string]*file // by name
	ordered []*file
	dirs    map[string]bool // by path in the repository
	// inline has the files that configs and carriers supply, by name.
	inline map[string]overlay.File

	selected *selection.Bundle
	// valuesFiles has the names of every customization's values files.
	valuesFiles, valuesBaseNames map[string]bool

	warnings []finding.Finding
	// listWarnings count only for a bundle that Fleet might deploy.
	listWarnings         []finding.Finding
	listErr, settingsErr error

	// These are worked out once, when they are first needed.
	configFaults func() error
	plainSizes   func() []fileSize
	parsedValues memo.Fallible[string, *yaml.Node] // by path
	recipes      memo.Table[optionsKey, *recipe]
	assignments  memo.Table[assignmentKey, *assignment]
	sort         sync.Once
	names        []string
}

func isManifest(name string) bool {
	return fleetapi.MayHoldManifests(name) && !fleetapi.IsConfigFile(path.Base(name))
}

// id tells the bundle from the others of its repository.
func (b *bundle) id() string {
	id := b.dir + "\x00" + b.optionsFile
	if b.set.gitRepo != nil {
		id += "\x00" + b.set.gitRepo.String()
	}
	return id
}

// owns reports whether a file of the repository lies in the bundle, and not in a nested one.
func (b *bundle) owns(name string) bool { return folder.Innermost(b.set.dirs, name) == b.dir }

func (b *bundle) settings() fleetapi.Config {
	return b.selected.Settings.In(b.set.gitRepo).From(b.optionsFile)
}

// repoName returns what the names of the bundle and its release start with.
func (b *bundle) repoName() string {
	if b.set.gitRepo != nil {
		return b.set.gitRepo.Name
	}
	return b.repo.Name
}

func (b *bundle) list() {
	listing, err := b.repo.Folder.List(b.root, b.repo.Folder.IsOutput)
	b.dirs, b.listWarnings, b.listErr = listing.Dirs, listing.Warnings, err
	b.files = make(map[string]*file, len(listing.Files))
	for _, entry := range listing.Files {
		name, _ := folder.Inside(b.dir, entry.Path)
		f := &file{Entry: entry, name: name, own: b.owns(entry.Path)}
		b.files[name], b.ordered = f, append(b.ordered, f)
	}
	for _, f := range b.ordered {
		f.chartDir = b.nearest(f.name, chartFile)
	}
	b.plainSizes = sync.OnceValue(b.measure)
}

// nearest returns the innermost directory above name that holds one of markers, or "".
func (b *bundle) nearest(name string, markers ...string) string {
	for name != "." {
		name = path.Dir(name)
		for _, marker := range markers {
			if b.files[path.Join(name, marker)] != nil {
				return name
			}
		}
	}
	return ""
}

func (b *bundle) isForFleet() bool {
	return b.fleetFile != nil || b.set.gitRepo != nil
}

// hasFile reports whether one of the bundle's own files passes a test.
func (b *bundle) hasFile(test func(*file) bool) bool {
	return slices.ContainsFunc(b.ordered, func(f *file) bool { return f.own && test(f) })
}

// unusable refuses the links that lead nowhere, since any of them may stand for a directory of manifests.
func (b *bundle) unusable() error {
	var faults []error
	for _, f := range b.ordered {
		if f.own && f.Err != nil {
			faults = append(faults, f.Err)
		}
	}
	return errors.Join(faults...)
}

func (b *bundle) messagef(place fleetapi.Place, field, format string, args ...any) finding.Finding {
	return b.selected.SourceOf(place).Messagef(finding.ID{}, field, format, args...)
}

// warnOfFleet gives a warning that matters only to those who deploy with Fleet.
func (b *bundle) warnOfFleet(record *filters.Record, warning finding.Finding) {
	if b.isForFleet() {
		record.Warn(warning)
	}
}

// read returns a file of the bundle, or one that is supplied inline.
func (b *bundle) read(name string) ([]byte, finding.Position, error) {
	if inline, found := b.inline[name]; found {
		return inline.Text, inline.Source, nil
	}
	text, err := b.repo.Folder.Read(b.files[name].Entry)
	return text, b.repo.Folder.Source(b.files[name].Path), err
}
