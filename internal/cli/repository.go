package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

// repository is a directory that is open for rendering.
type repository struct {
	*render.Repository
	io.Closer
	// flags are those of the whole run.
	flags   *repoFlags
	estates []estate
	// chosen has the cluster that --cluster names, or else all.
	chosen []model.Cluster
}

// estate is a directory as one set of flags reads it.
type estate struct {
	*render.Repository
	flags   *repoFlags
	options render.Options
}

// open reads the project file, the flags' files and the directory, less the paths in skip. The caller closes it.
func (f *repoFlags) open(dir string, skip ...string) (*repository, error) {
	p, err := readProject(dir, dir)
	if err != nil {
		return nil, err
	}
	repo, err := f.openWith(p, dir, func(options *render.Options) {
		options.Skip = append(options.Skip, pathsInside(dir, skip...)...)
	})
	if err != nil {
		return nil, err
	}
	repo.chosen, err = repo.choose()
	if err = errors.Join(err, render.CheckOnly(f.bundles, repo.Repository)); err != nil {
		repo.Close()
		return nil, err
	}
	return repo, nil
}

// openWith opens each estate of a project, with the options that finish has changed. It chooses no cluster.
func (f *repoFlags) openWith(p projectDir, dir string, finish func(*render.Options)) (_ *repository, err error) {
	all, err := f.forEstates(p)
	if err != nil {
		return nil, err
	}
	repo := &repository{flags: f.forRun(p)}
	for _, flags := range all {
		options, fault := flags.options(dir)
		if _, isUsage := errors.AsType[usageError](fault); isUsage {
			return nil, fault
		}
		repo.estates, err = append(repo.estates, estate{flags: flags, options: options}), finding.Join(err, fault)
	}
	if err != nil {
		return nil, err
	}
	root, err := openDir(dir)
	if err != nil {
		return nil, err
	}
	files := root.FS()
	if f.addFiles != nil {
		files = f.addFiles(files)
	}
	opened, faults := make([]*render.Repository, len(all)), make([]error, len(all))
	parallel.Each(len(all), func(i int) {
		finish(&repo.estates[i].options)
		opened[i], faults[i] = render.Open(files, repo.estates[i].options)
		repo.estates[i].Repository = opened[i]
	})
	if err := finding.Join(faults...); err != nil {
		root.Close()
		return nil, err
	}
	repo.Repository, repo.Closer = render.Join(opened...), root
	return repo, nil
}

func (r *repository) choose() ([]model.Cluster, error) { return r.flags.choose(r.Clusters()) }

// newChecker returns one that judges each estate by its own flags.
func (r *repository) newChecker() (checker *check.Checker) {
	for _, e := range r.estates {
		own := e.flags.newChecker(e.options)
		checker = cmp.Or(checker, own)
		checker.Delegate(e.Repository, own)
	}
	return checker
}

func openDir(dir string) (*os.Root, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: is not a directory; to render one file, use `strata render - < %s`", dir,
			shellWord(dir))
	}
	root, err := os.OpenRoot(dir)
	return root, filters.Source{File: dir}.Locate(filters.ID{}, withoutPath(err))
}

// choose applies --cluster.
func (f *repoFlags) choose(clusters []model.Cluster) ([]model.Cluster, error) {
	if f.cluster == "" && f.lookup != nil && len(clusters) > 1 {
		return nil, usageErrorf("--live reads one cluster, whose Secrets would reach all %d; "+
			"pick the one that it is with --cluster", len(clusters))
	}
	if f.cluster == "" {
		return clusters, nil
	}
	cluster, err := model.FindCluster(clusters, f.cluster)
	if err != nil {
		return nil, f.clustersSource().Locate(filters.ID{}, err)
	}
	return []model.Cluster{cluster}, nil
}

// only returns the one cluster that a command can print. If there are more, it says to pick one, and then adds advice.
func (f *repoFlags) only(chosen []model.Cluster, advice string) (model.Cluster, error) {
	if len(chosen) > 1 {
		first := model.Cluster{Estate: chosen[0].Estate, Name: chosen[0].Name}
		return model.Cluster{}, f.clustersSource().Messagef(filters.ID{}, "",
			"there are %d clusters; pick one, as in --cluster %s%s", len(chosen), shellWord(first.String()), advice)
	}
	return chosen[0], nil
}

// pathsInside returns those of names that lie below dir, as paths from it.
func pathsInside(dir string, names ...string) []string {
	var inside []string
	for _, name := range names {
		relative, err := filepath.Rel(realPath(dir), realPath(name))
		if name != "" && err == nil && filepath.IsLocal(relative) {
			inside = append(inside, filepath.ToSlash(relative))
		}
	}
	return inside
}

// realPath returns the absolute path without links, as far as it can be found.
func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}
