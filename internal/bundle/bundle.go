package bundle

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/bundle/folder"
	"github.com/strata-krm/strata/internal/fleet"
)

const (
	overlaysDir  = "overlays"
	templatesDir = "templates"
	chartFile    = "Chart.yaml"
)

// bundle is one bundle's files and settings, before a cluster is chosen.
type bundle struct {
	repo      *Repository
	root      *folder.Entry
	dir       string
	fleetFile *folder.Entry

	files   map[string]*file // by name
	ordered []*file
	dirs    map[string]bool // by path in the repository
	inline  map[string]inlineFile
	// overlayNames has every directory below overlays/.
	overlayNames map[string]bool

	settings fleet.Config
	source   filters.Source // of fleet.yaml
	// configs select overlays here, in the order of fleet.Place.Config.
	configs []config
	// valuesFiles has the names of every customization's values files.
	valuesFiles, valuesBaseNames map[string]bool

	warnings []filters.Message
	// listWarnings count only for a bundle that Fleet might deploy.
	listWarnings         []filters.Message
	listErr, settingsErr error

	recipes      sync.Map // by the customizations that apply
	parsedValues sync.Map // by path
	sort         sync.Once
	names        []string
	measures     []func() []fileSize
}

// inlineFile is a file that a config or a carrier ConfigMap supplies.
type inlineFile struct {
	text   []byte
	source filters.Source
}

func isManifest(name string) bool {
	return fleet.MayHoldManifests(name) && !fleet.IsConfigFile(path.Base(name))
}

func isBelow(dir, name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }

func (b *bundle) list() {
	listing, err := b.repo.folder.List(b.root, b.repo.isOutput)
	b.dirs, b.listWarnings, b.listErr = listing.Dirs, listing.Warnings, err
	b.files, b.overlayNames = make(map[string]*file, len(listing.Files)), map[string]bool{}
	for _, entry := range listing.Files {
		name, _ := folder.Inside(b.dir, entry.Path)
		f := &file{Entry: entry, name: name, own: b.repo.ownerOf(entry.Path) == b}
		b.files[name], b.ordered = f, append(b.ordered, f)
		b.noteOverlay(name)
	}
	for _, f := range b.ordered {
		f.chartDir = b.nearest(f.name, chartFile)
	}
	b.measures = b.newMeasures()
}

func (b *bundle) noteOverlay(name string) {
	if inside, found := strings.CutPrefix(name, overlaysDir+"/"); found {
		for dir := path.Dir(inside); dir != "."; dir = path.Dir(dir) {
			b.overlayNames[dir] = true
		}
	}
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
	return b.fleetFile != nil || b.repo.options.Inventory.GitRepo != nil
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

func (b *bundle) sourceOf(place fleet.Place) filters.Source {
	if place.FromStrata() {
		return b.configs[place.Config-1].source.At(place.Line)
	}
	return b.source.At(place.Line)
}

func (b *bundle) messagef(place fleet.Place, field, format string, args ...any) filters.Message {
	return b.sourceOf(place).Messagef(filters.ID{}, field, format, args...)
}

// warnOfFleet gives a warning that matters only to those who deploy with Fleet.
func (b *bundle) warnOfFleet(record *filters.Record, warning filters.Message) {
	if b.isForFleet() {
		record.Warn(warning)
	}
}

// read returns a file of the bundle, or one that is supplied inline.
func (b *bundle) read(name string) ([]byte, filters.Source, error) {
	if inline, found := b.inline[name]; found {
		return inline.text, inline.source, nil
	}
	text, err := b.repo.folder.Read(b.files[name].Entry)
	return text, b.repo.folder.Source(b.files[name].Path), err
}
