package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/yaml/tree"

	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/review/diff"
)

// open opens both sides. The cluster that --cluster names need be in only one. Charts, if set, stands for the cache.
func (both *sides) open(charts remotecache.Store) (old, current diff.Side, err error) {
	if err := both.readProjects(); err != nil {
		return old, current, err
	}
	if err := both.openOne(&both.current, charts, nil); err != nil {
		return old, current, err
	}
	old.Relabel, current.Repository = both.old.relabel, both.current.repo.Repository
	current.Clusters, err = both.current.repo.choose()
	if both.old.dir == "" {
		return diff.Side{Clusters: current.Clusters}, current,
			errors.Join(err, render.CheckOnly(both.current.flags.bundles, current.Repository))
	}
	oldErr := both.openOne(&both.old, charts, current.Repository)
	if oldErr != nil {
		return old, current, both.old.relabelAll(oldErr)
	}
	old.Repository = both.old.repo.Repository
	if old.Clusters, oldErr = both.old.repo.choose(); oldErr == nil {
		err = nil
	}
	return old, current,
		errors.Join(err, render.CheckOnly(both.current.flags.bundles, old.Repository, current.Repository))
}

// readProjects gives each side its own project file. The change that adds, repairs or removes one
// is read with that file on both sides.
func (both *sides) readProjects() (err error) {
	old, current := &both.old, &both.current
	if current.project, err = readProject(current.dir, current.dir); err != nil || old.dir == "" {
		return err
	}
	if old.project, err = readProject(old.dir, current.dir); err != nil && current.project.File == nil {
		return old.relabelAll(err)
	} else if err != nil {
		old.project.File = nil
	}
	both.documents = [2]*yaml.Node{old.project.document(), current.project.document()}
	old.project.File = cmp.Or(old.project.File, current.project.File)
	current.project.File = cmp.Or(current.project.File, old.project.File)
	// Git has neither the cache nor, as a rule, the nodes. A file that the change adds holds for both sides.
	old.project.resolve = func(flag, name string) string {
		if own := filepath.Join(old.dir, name); flag != "charts" && flag != "nodes" && exists(own) {
			return own
		}
		return current.project.resolve(flag, name)
	}
	return nil
}

func (both *sides) openOne(s *side, charts remotecache.Store, twin *render.Repository) (err error) {
	s.flags.label = s.asCurrent
	run := both.current.flags.forRun(both.current.project)
	s.repo, err = s.flags.openWith(s.project, s.dir, func(options *render.Options) {
		options.Skip = slices.Concat(options.Skip, both.skip, pathsInside(both.current.dir, run.charts, run.nodesFile))
		options.Label, options.Twin = s.asCurrent(s.dir), twin.Estate(options.Estate)
		if charts != nil {
			options.Charts = charts
		}
	})
	if err == nil {
		both.opened = append(both.opened, s.repo)
	}
	return err
}

// newChecker returns one for both sides. Where they have one project file, they share their verdicts.
func (both *sides) newChecker() *check.Checker {
	checker := both.current.repo.newChecker()
	if both.old.repo == nil {
		return checker
	}
	isAlike := tree.Equal(both.old.project.document(), both.current.project.document())
	for i, e := range both.old.repo.estates {
		if isAlike {
			checker.JudgeAlike(e.Repository, both.current.repo.estates[i].Repository)
		} else {
			checker.Delegate(e.Repository, e.flags.newChecker(e.options))
		}
	}
	return checker
}

// gates returns --fail-on and --data-kinds. Those of both project files count, so that no change lifts its own gate.
func (both *sides) gates() (failOn, dataKinds []string) {
	for _, s := range []side{both.current, both.old} {
		run := s.flags.forRun(s.project)
		failOn, dataKinds = append(failOn, run.failOn...), append(dataKinds, run.dataKinds...)
	}
	isSeen := map[string]bool{}
	return slices.DeleteFunc(failOn, func(gate string) bool {
		repeated := isSeen[gate]
		isSeen[gate] = true
		return repeated
	}), dataKinds
}
