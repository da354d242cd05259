package bundle

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// bundleSet is bundles that are found together and offered to the same clusters: those of a
// GitRepo, the kustomizations of one cluster, or else all. Several sets may have the same directory.
type bundleSet struct {
	// gitRepo is nil unless the set is a GitRepo's.
	gitRepo *fleetapi.GitRepo
	// cluster is set only for kustomizations.
	cluster *model.Cluster
	// dirs has the directory of each bundle.
	dirs map[string]bool
}

func (r *Repository) newSet(gitRepo *fleetapi.GitRepo) *bundleSet {
	set := &bundleSet{gitRepo: gitRepo, dirs: map[string]bool{}}
	r.sets = append(r.sets, set)
	return set
}

// targets reports whether the set is meant for a cluster.
func (s *bundleSet) targets(cluster *model.Cluster) bool {
	if s.cluster != nil {
		return s.cluster.Name == cluster.Name && s.cluster.Namespace == cluster.Namespace
	}
	return s.gitRepo == nil || s.gitRepo.Selects(cluster)
}

// innermost returns the last of dirs on the way down to a file, or "".
func innermost[T comparable](dirs map[string]T, name string) string {
	for name != "." && name != "/" {
		name = path.Dir(name)
		if _, found := dirs[name]; found {
			return name
		}
	}
	return ""
}

// findSets finds the bundles that --kustomize names, or those of each GitRepo, or else all.
func (r *Repository) findSets() error {
	gitRepos := r.options.Inventory.GitRepos
	switch {
	case len(r.options.Kustomize) > 0 && len(gitRepos) > 0:
		return sourceOfGitRepo(gitRepos[0]).Messagef(filters.ID{}, "",
			"a GitRepo says where the bundles are, and so does --kustomize; give one of them")
	case len(r.options.Kustomize) > 0:
		return r.findKustomizations()
	case len(gitRepos) == 0:
		return r.search(r.newSet(nil), r.folder.Root())
	}
	var faults []error
	for _, gitRepo := range gitRepos {
		for _, note := range r.options.Inventory.NotesOn(gitRepo) {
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

func sourceOfGitRepo(gitRepo *fleetapi.GitRepo) filters.Source {
	return filters.Source{File: gitRepo.File, Line: gitRepo.Line}
}

func (r *Repository) searchPaths(set *bundleSet) error {
	if len(set.gitRepo.Paths) == 0 {
		return r.search(set, r.folder.Root())
	}
	at := sourceOfGitRepo(set.gitRepo)
	var faults []error
	for _, pattern := range set.gitRepo.Paths {
		found, err := r.glob(pattern)
		if err != nil {
			faults = append(faults, at.Messagef(filters.ID{}, "spec.paths", "%q: %v", pattern, err))
		} else if len(found) == 0 {
			r.warnings = append(r.warnings, at.Messagef(filters.ID{}, "spec.paths",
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
func (r *Repository) addListedBundles(set *bundleSet) error {
	var faults []error
	for _, listed := range set.gitRepo.Bundles {
		at := sourceOfGitRepo(set.gitRepo).At(listed.Line)
		dir := r.folder.Find(fromRoot(listed.Base))
		if dir == nil || !dir.IsDir {
			faults = append(faults, at.Messagef(filters.ID{}, "spec.bundles", "there is no directory %q", listed.Base))
			continue
		}
		b := &bundle{root: dir, fleetFile: r.fleetFileIn(dir)}
		if listed.Options != "" {
			b.optionsFile = path.Clean(listed.Options)
			b.fleetFile = r.folder.Find(path.Join(dir.Path, b.optionsFile))
			if b.fleetFile == nil || b.fleetFile.IsDir {
				faults = append(faults, at.Messagef(filters.ID{}, "spec.bundles",
					"there is no file %q in %s", listed.Options, r.folder.Source(dir.Path)))
				continue
			}
		}
		r.add(set, b)
		faults = append(faults, r.walk(dir, func(nested *folder.Entry) { set.dirs[nested.Path] = true }))
	}
	return errors.Join(faults...)
}

// findKustomizations makes a bundle of each match of --kustomize, for the cluster that its last segment names.
func (r *Repository) findKustomizations() error {
	at, sets := filters.Source{Stream: "--kustomize"}, map[string]*bundleSet{}
	var faults []error
	for _, pattern := range r.options.Kustomize {
		found, err := r.glob(pattern)
		if err != nil {
			faults = append(faults, at.Messagef(filters.ID{}, "", "%q: %v", pattern, err))
		} else if len(found) == 0 {
			r.warnings = append(r.warnings, at.Messagef(filters.ID{}, "",
				"%q matches no directory in %s", pattern, r.folder.Source(".")).WithCode(finding.NothingDeployed))
		}
		for _, dir := range found {
			file := r.firstFileIn(dir, kustomize.FileNames()...)
			if file == nil {
				r.warnings = append(r.warnings, r.folder.Messagef(dir.Path,
					"--kustomize matches this directory, and it has no kustomization.yaml").WithCode(
					finding.NothingDeployed))
				continue
			}
			cluster, err := r.clusterOf(dir)
			if faults = append(faults, err); sets[cluster.String()] == nil {
				set := r.newSet(nil)
				sets[cluster.String()], set.cluster = set, &cluster
			}
			r.add(sets[cluster.String()], &bundle{root: dir, kustomization: file.Name()})
		}
	}
	slices.SortFunc(r.sets, func(a, b *bundleSet) int { return cmp.Compare(a.cluster.String(), b.cluster.String()) })
	return finding.Join(faults...)
}

// clusterOf returns the cluster that a kustomization's directory names: the inventory's, if there is one.
func (r *Repository) clusterOf(dir *folder.Entry) (model.Cluster, error) {
	name := dir.Name()
	if dir.Path == "." {
		name = r.options.Name
	}
	if len(r.options.Inventory.Clusters) == 0 {
		return model.Cluster{Name: name}, nil
	}
	cluster, err := r.options.Inventory.Find(name)
	if err != nil {
		err = r.folder.Messagef(dir.Path, "this directory names its cluster, and in --clusters %v", err)
	}
	return cluster, err
}
