package fleet

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/undo"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// readPackages returns the directories of the kpt packages in the bundle and around it. It speaks up for the
// functions of the bundle's own that only kpt would run.
func (b *builder) readPackages() (dirs []string, err error) {
	for dir := b.dir; dir != "."; {
		if dir = path.Dir(dir); b.job.Files.Find(path.Join(dir, host.Kptfile)) != nil {
			dirs = append(dirs, dir)
		}
	}
	var faults []error
	for _, f := range b.ordered {
		if f.Name() != host.Kptfile || !f.own || f.inOverlays || f.chartDir != "" {
			continue
		}
		dirs = append(dirs, path.Dir(f.Path))
		text, source, err := b.read(f.name)
		documents, syntaxErr := b.repo.Build.Budget.Fresh().Parse(text)
		faults = append(faults, err, source.Locate(finding.ID{}, syntaxErr))
		holdsConfig := func(name string) bool { return b.holdsConfig(path.Join(path.Dir(f.Path), name)) }
		for _, document := range documents {
			for _, warning := range host.PassedOver(document, holdsConfig) {
				b.record.Warn(source.Place(warning))
			}
		}
	}
	return dirs, errors.Join(faults...)
}

// holdsConfig reports whether any bundle has a config in a file of the repository.
func (b *builder) holdsConfig(name string) bool {
	if !fs.ValidPath(name) || b.job.Files.Find(name) == nil {
		return false
	}
	owner := b.repo.ownerOf(name)
	if owner == nil {
		return false
	}
	inside, _ := folder.Inside(owner.dir, name)
	return len(owner.files[inside].baseConfigs()) > 0
}

// takeBackRuns returns the items as they were before a host ran the bundle's configs on them in place.
func (b *builder) takeBackRuns(items []*yaml.RNode) (*undo.History, []*yaml.RNode, error) {
	packages, err := b.readPackages()
	if err != nil {
		return nil, nil, err
	}
	view := undo.View{Packages: packages, HoldsConfig: b.holdsConfig}
	view.Configs = slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool { return !host.IsConfig(item) })
	if b.fleetFile != nil {
		view.FleetFile = b.fleetFile.Path
	}
	return undo.Read(view, items, b.record)
}
