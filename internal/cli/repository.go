package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
)

// repository is a directory that is open for rendering.
type repository struct {
	*render.Repository
	io.Closer
	// chosen has the cluster that --cluster names, or else all.
	chosen []model.Cluster
}

// open reads the flags' files and the directory, less the paths in skip. The caller closes it.
func (f *repoFlags) open(dir string, skip ...string) (*repository, error) {
	options, err := f.options(dir)
	if err != nil {
		return nil, err
	}
	options.Skip = append(options.Skip, pathsInside(dir, skip...)...)
	root, err := openDir(dir)
	if err != nil {
		return nil, err
	}
	repo := &repository{Closer: root}
	if repo.Repository, err = render.Open(root.FS(), options); err == nil {
		repo.chosen, err = f.choose(repo.Clusters())
		err = errors.Join(err, render.CheckOnly(f.bundles, repo.Repository))
	}
	if err != nil {
		root.Close()
		return nil, err
	}
	return repo, nil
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
		return model.Cluster{}, f.clustersSource().Messagef(filters.ID{}, "",
			"there are %d clusters; pick one, as in --cluster %s%s", len(chosen), shellWord(chosen[0].Name), advice)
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
