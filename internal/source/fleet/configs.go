package fleet

import (
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// readSettings gives each bundle its settings. Only these say where kustomize runs,
// so they are read again if it turns out that some of the configs are its plugins.
func (r *repository) readSettings() error {
	err := r.runSelector()
	if r.setAsidePlugins() {
		err = r.runSelector()
	}
	return err
}

// runSelector hands the selector each directory once, with its files and its configs.
func (r *repository) runSelector() (err error) {
	input := selection.Input{Given: r.Given, Label: r.Folder.Label(), Policy: r.Build.Policy, Budget: r.Build.Budget}
	for _, name := range r.Overlays {
		input.Overlays = append(input.Overlays, overlay.Name{Name: name, Source: finding.Position{Stream: "--overlay"}})
	}
	for _, b := range r.bundles {
		if r.byDir[b.dir] == b {
			b.selected = &selection.Bundle{Dir: b.dir, Source: r.Folder.Source(b.dir)}
			if b.optionsFile == "" {
				b.selected.FleetFile, b.selected.Err = b.readFleetFile()
			}
			input.Bundles = append(input.Bundles, b.selected)
		}
		b.addFiles(&input)
	}
	r.selector, err = selection.New(input)
	r.configCluster, r.configsHaveCluster = r.selector.Cluster()
	for _, b := range slices.Backward(r.bundles) { // the first of a directory has what the others start from
		b.selected = r.byDir[b.dir].selected
		if b.optionsFile != "" {
			b.selected = b.selected.With(b.readFleetFile())
		}
		b.takeSettings()
	}
	return err
}

func (b *bundle) readFleetFile() (*overlay.File, error) {
	if b.fleetFile == nil {
		return nil, nil
	}
	text, err := b.repo.Folder.Read(b.fleetFile)
	return &overlay.File{Text: text, Source: b.repo.Folder.Source(b.fleetFile.Path)}, err
}

// addFiles reads the bundle's configs, and adds to input those of its files that no other bundle does.
func (b *bundle) addFiles(input *selection.Input) {
	for _, f := range b.ordered {
		origin := filters.Origin{Source: b.repo.Folder.Source(f.Path), Path: f.Path}
		f.strata, f.strataErr = nil, nil
		var carriers []selection.Carrier
		for _, item := range f.configs {
			if host.IsCarrier(item) {
				carriers = append(carriers, selection.Carrier{Item: item, Origin: origin})
			} else if host.IsStrata(item) {
				c, err := source.ReadConfig(item, origin)
				f.strata, f.strataErr = append(f.strata, c), errors.Join(f.strataErr, err)
			}
		}
		if b.repo.ownerOf(f.Path) == b || folder.IsBelow(overlaysDir, f.name) {
			input.Files = append(input.Files, f.Path)
		}
		if b.repo.ownerOf(f.Path) == b {
			input.Configs, input.Carriers = append(input.Configs, f.strata...), append(input.Carriers, carriers...)
		}
	}
}

// refuseSharedPart refuses a file that means one thing in the bundle, and another in a nested one of another GitRepo.
func (b *bundle) refuseSharedPart(f *file) error {
	other := b.repo.ownerOf(f.Path)
	if !f.own || other.dir == b.dir || len(f.configs) == 0 && !f.inOverlays {
		return nil
	}
	return b.repo.Folder.Messagef(other.dir, "is both the bundle %s and part of the bundle %s, and has configs or "+
		"overlays, which would act differently in each; give it a fleet.yaml", other.title(), b.title())
}

// takeSettings notes what the selector has found out about the bundle's files.
func (b *bundle) takeSettings() {
	faults := []error{b.selected.Err}
	var configs []*selection.Config
	for _, f := range b.ordered {
		f.inOverlays = folder.IsBelow(overlaysDir, f.name) || f.own && b.repo.selector.OverlayOwner(f.Path) != nil
		faults = append(faults, b.refuseSharedPart(f))
		if !f.inOverlays {
			configs, faults = append(configs, f.strata...), append(faults, f.strataErr)
		}
	}
	b.settingsErr = finding.Join(faults...)
	b.configFaults = sync.OnceValue(func() (err error) {
		for _, c := range configs {
			err = errors.Join(err, source.FaultsOf(c))
		}
		return err
	})
	b.inline = map[string]overlay.File{}
	for _, unit := range append([]*selection.Bundle{b.selected}, b.selected.Parts()...) {
		for name, file := range unit.Inline {
			b.inline[b.selected.Inside(path.Join(unit.Dir, name))] = file
		}
	}
	b.valuesFiles, b.valuesBaseNames = map[string]bool{}, map[string]bool{}
	for _, name := range b.selected.Settings.ValuesFiles() {
		b.valuesFiles[path.Clean(name)], b.valuesBaseNames[path.Base(name)] = true, true
	}
}
