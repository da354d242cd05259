package fleet

import (
	"errors"
	"path"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// bundleSet is bundles that are found together and offered to the same clusters: those of a
// GitRepo, or else all. Several sets may have the same directory.
type bundleSet struct {
	// gitRepo is nil unless the set is a GitRepo's.
	gitRepo *fleetapi.GitRepo
	// dirs has the directory of each bundle.
	dirs map[string]bool
}

func (r *repository) newSet(gitRepo *fleetapi.GitRepo) *bundleSet {
	set := &bundleSet{gitRepo: gitRepo, dirs: map[string]bool{}}
	r.sets = append(r.sets, set)
	return set
}

// targets reports whether the set is meant for a cluster.
func (s *bundleSet) targets(cluster *model.Cluster) bool {
	return s.gitRepo == nil || s.gitRepo.Selects(cluster)
}

// findSets finds the bundles of each GitRepo, or else all.
func (r *repository) findSets() error {
	gitRepos := r.Inventory.GitRepos
	if len(gitRepos) == 0 {
		return r.search(r.newSet(nil), r.Folder.Root())
	}
	var faults []error
	for _, gitRepo := range gitRepos {
		for _, note := range r.Inventory.NotesOn(gitRepo) {
			r.warnings = append(r.warnings, sourceOfGitRepo(gitRepo).Place(note))
		}
		if set := r.newSet(gitRepo); len(gitRepo.Bundles) > 0 {
			faults = append(faults, r.addListedBundles(set))
		} else {
			faults = append(faults, r.searchPaths(set))
		}
	}
	return finding.Join(faults...)
}

func sourceOfGitRepo(gitRepo *fleetapi.GitRepo) finding.Position {
	return finding.Position{File: gitRepo.File, Line: gitRepo.Line}
}

func (r *repository) searchPaths(set *bundleSet) error {
	if len(set.gitRepo.Paths) == 0 {
		return r.search(set, r.Folder.Root())
	}
	at := sourceOfGitRepo(set.gitRepo)
	var faults []error
	for _, pattern := range set.gitRepo.Paths {
		found, broken, err := r.Folder.Glob(pattern)
		for _, link := range broken {
			r.warnings = append(r.warnings, finding.Split(link.Err)[0].WithCode(finding.BrokenLink))
		}
		if err != nil {
			faults = append(faults, at.Messagef(finding.ID{}, "spec.paths", "%q: %v", pattern, err))
		} else if len(found) == 0 {
			r.warnings = append(r.warnings, at.Messagef(finding.ID{}, "spec.paths",
				"%q matches no directory, so it deploys nothing, as in Fleet",
				pattern).WithCode(finding.NothingDeployed))
		}
		for _, dir := range found {
			faults = append(faults, r.search(set, dir))
		}
	}
	return errors.Join(faults...)
}

// addListedBundles adds those of spec.bundles. A fleet.yaml below one makes no bundle, but still keeps its files out.
func (r *repository) addListedBundles(set *bundleSet) error {
	var faults []error
	for _, listed := range set.gitRepo.Bundles {
		at := sourceOfGitRepo(set.gitRepo).At(listed.Line)
		dir := r.Folder.Find(folder.FromRoot(listed.Base))
		if dir == nil || !dir.IsDir {
			faults = append(faults, at.Messagef(finding.ID{}, "spec.bundles", "there is no directory %q", listed.Base))
			continue
		}
		b := &bundle{root: dir, top: dir, fleetFile: r.fleetFileIn(dir)}
		if listed.Options != "" {
			b.optionsFile = path.Clean(listed.Options)
			b.fleetFile = r.Folder.Find(path.Join(dir.Path, b.optionsFile))
			if b.fleetFile == nil || b.fleetFile.IsDir {
				faults = append(faults, at.Messagef(finding.ID{}, "spec.bundles",
					"there is no file %q in %s", listed.Options, r.Folder.Source(dir.Path)))
				continue
			}
		}
		r.add(set, b)
		faults = append(faults, r.walk(dir, func(nested *folder.Entry) { set.dirs[nested.Path] = true }))
	}
	return errors.Join(faults...)
}
