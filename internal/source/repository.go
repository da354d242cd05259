package source

import (
	"errors"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// Options are what the user says of a repository.
type Options struct {
	// Name is the repository's. Under Fleet it stands for that of a GitRepo.
	Name string
	// Roots has the values of each Kind's flag that is given.
	Roots map[string][]string
	// RootPlaces has the place of each of those values that is from a file.
	RootPlaces map[string]finding.Position
	// Inventory is the content of the --clusters files.
	Inventory fleetapi.Inventory
	// Overlays are applied last, in the bundles that have them.
	Overlays []string
	// URLs, if it is set, returns the addresses of the repository at hand.
	URLs func() []string
	// IsSubmodule, if it is set, reports whether git knows a directory of the repository as a submodule.
	IsSubmodule func(dir string) bool
}

// Repository is what a source is opened on.
type Repository struct {
	Options
	Folder *folder.Folder
	// Build has the options of Builder, which is for a source that must build before it knows its clusters.
	Build   build.Options
	Builder *build.Builder
	// Given are the Strata configs that came beside the files.
	Given []*selection.Config
	// IsOldSide is set for the version before a change, which may lack a root that the change adds.
	IsOldSide bool
}

// RefuseFleetInput is for a source whose own objects say what each cluster gets. Flag is that of its Kind.
func (r Repository) RefuseFleetInput(flag string) error {
	var faults []error
	if repos := r.Inventory.GitRepos; len(repos) > 0 {
		faults = append(faults, finding.Position{File: repos[0].File, Line: repos[0].Line}.Messagef(finding.ID{}, "",
			"a GitRepo says where the bundles are, and so does --%s; give one of them", flag))
	}
	if len(r.Overlays) > 0 {
		faults = append(faults, finding.Position{Stream: "--overlay"}.Messagef(finding.ID{}, "",
			"the bundles of --%s have no overlays/ for Strata to apply", flag))
	}
	for _, config := range r.Given {
		if config.Selects() {
			faults = append(faults, config.Origin.Source.Messagef(finding.ID{}, "spec",
				"overlays, files and targetCustomizations cannot act on the bundles of --%s", flag))
		}
	}
	return errors.Join(faults...)
}

// Policy returns the command line's, or else the one that the given configs ask for.
func (r Repository) Policy() filters.Policy {
	selector, _ := selection.New(selection.Input{Given: r.Given, Policy: r.Build.Policy}) // only inline files have faults
	return selector.Policy()
}

// RefuseEmptySubmodule returns a fault if dir is a git submodule that is not initialised, unless that is accepted.
func (r Repository) RefuseEmptySubmodule(dir *folder.Entry) error {
	if children, _ := r.Folder.Children(dir); len(children) > 0 || r.IsSubmodule == nil || !r.IsSubmodule(dir.Path) {
		return nil
	}
	fault := r.Folder.Messagef(dir.Path, "this git submodule is empty, so whatever it would deploy is missing; "+
		"run `git submodule update --init --recursive`").WithCode(finding.EmptySubmodule)
	if r.Accepts(fault) {
		return nil
	}
	return fault
}
