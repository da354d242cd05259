package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chartcache"
	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/review/diff"
	"github.com/strata-krm/strata/internal/sys/gitrev"
)

// sides is a directory before and after a change.
type sides struct {
	old, current side
	// name is the new directory's. Releases are named by it on both sides.
	name string
	// skip has what lies inside either directory and is no part of it: the flags' files, and the other side.
	skip   []string
	opened []io.Closer
	// options are those of the new side, once it is open.
	options bundle.Options
}

// side is a directory, with the flags that name its own clusters and config.
type side struct {
	flags repoFlags
	// dir is "" if the side does not have the directory.
	dir string
	// revision is where git has the side, or "".
	revision string
	// shown has the names that messages use for temporary files.
	shown map[string]string
}

func newSide(flags repoFlags, dir string) side {
	flags.clusters, flags.crds = slices.Clone(flags.clusters), slices.Clone(flags.crds)
	return side{flags: flags, dir: dir}
}

// files returns the flags that name what a side may have its own version of.
func (s *side) files() []*string {
	names := []*string{&s.flags.config}
	for _, list := range [][]string{s.flags.clusters, s.flags.crds} {
		for i := range list {
			names = append(names, &list[i])
		}
	}
	return names
}

func newSides(flags repoFlags, oldDir, newDir, nodesFile string) *sides {
	both := &sides{old: newSide(flags, oldDir), current: newSide(flags, newDir), name: flags.nameOf(newDir)}
	for _, dir := range []string{oldDir, newDir} {
		both.skip = append(both.skip, pathsInside(dir, flags.charts, nodesFile, oldDir, newDir)...)
	}
	both.skip = slices.DeleteFunc(both.skip, func(name string) bool { return name == "." })
	return both
}

// twoDirs gives each directory its own clusters and config, if a flag names a file that both have.
func twoDirs(flags repoFlags, oldDir, newDir, nodesFile string) *sides {
	both := newSides(flags, oldDir, newDir, nodesFile)
	for i, name := range both.old.files() {
		names := [2]*string{name, both.current.files()[i]}
		for _, inside := range append(pathsInside(oldDir, *names[0]), pathsInside(newDir, *names[0])...) {
			if old, current := filepath.Join(oldDir, inside), filepath.Join(newDir, inside); exists(old) &&
				exists(current) {
				*names[0], *names[1] = old, current
			}
		}
	}
	return both
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// sinceRevision takes the old directory from git, and with it the clusters and the config if git has them.
func sinceRevision(ctx context.Context, flags repoFlags, dir, revision, nodesFile string) (*sides, error) {
	root, err := openDir(dir)
	if err != nil {
		return nil, err
	}
	root.Close()
	both := newSides(flags, dir, dir, nodesFile)
	both.old.flags.fetchHint = flags.fetchCommand(dir) + " --base " + shellWord(revision)
	both.current.flags.fetchHint = both.old.flags.fetchHint
	var files []string
	for _, name := range both.old.files() {
		if *name != "" {
			files = append(files, realPath(*name))
		}
	}
	copied, err := gitrev.Export(ctx, revision, realPath(dir), files...)
	if err != nil {
		return nil, fmt.Errorf("%s: --base %s: %w", dir, revision, err)
	}
	both.old.revision, both.old.shown, both.opened = revision, map[string]string{}, []io.Closer{copied}
	earlier := func(name string) string {
		old, found := copied.Path(realPath(name))
		if name == "" || !found {
			return ""
		}
		both.old.shown[old] = revision + ":" + path.Clean(filepath.ToSlash(name))
		return old
	}
	both.old.dir = earlier(dir)
	for _, name := range both.old.files() {
		*name = cmp.Or(earlier(*name), *name)
	}
	both.old.flags.label = both.old.show
	return both, nil
}

// open opens both sides. The cluster that --cluster names need be in only one. Charts, if set, stands for the cache.
func (both *sides) open(charts chartcache.Archives) (old, current diff.Side, err error) {
	if current.Repository, both.options, err = both.openOne(both.current, charts, nil); err != nil {
		return old, current, err
	}
	old.Prefixes, current.Prefixes = both.old.prefixes(), both.current.prefixes()
	current.Clusters, err = both.current.flags.choose(current.Repository.Clusters())
	if both.old.dir == "" {
		return diff.Side{Clusters: current.Clusters}, current,
			errors.Join(err, bundle.CheckOnly(both.current.flags.bundles, current.Repository))
	}
	var oldErr error
	if old.Repository, _, oldErr = both.openOne(both.old, charts, current.Repository); oldErr != nil {
		return old, current, oldErr
	}
	if old.Clusters, oldErr = both.old.flags.choose(old.Repository.Clusters()); oldErr == nil {
		err = nil
	}
	return old, current,
		errors.Join(err, bundle.CheckOnly(both.current.flags.bundles, old.Repository, current.Repository))
}

func (both *sides) openOne(
	s side, charts chartcache.Archives, twin *bundle.Repository,
) (*bundle.Repository, bundle.Options, error) {
	options, err := s.flags.options(s.dir)
	if err != nil {
		return nil, options, s.relabel(err)
	}
	options.Name, options.Skip = both.name, append(options.Skip, both.skip...)
	options.Label, options.Twin = s.show(s.dir), twin
	if charts != nil {
		options.Charts = charts
	}
	root, err := openDir(s.dir)
	if err != nil {
		return nil, options, s.relabel(err)
	}
	both.opened = append(both.opened, root)
	repo, err := bundle.Open(root.FS(), options)
	return repo, options, err
}

func (both *sides) close() {
	for _, closer := range slices.Backward(both.opened) {
		closer.Close()
	}
}

// show returns what messages call a file, which may lie below a temporary directory.
func (s side) show(name string) string {
	for above := name; above != filepath.Dir(above); above = filepath.Dir(above) {
		if shown, found := s.shown[above]; found {
			return shown + filepath.ToSlash(name[len(above):])
		}
	}
	return filepath.ToSlash(name)
}

// prefixes returns what messages put before the paths of the side's files.
func (s side) prefixes() []string {
	prefixes := []string{path.Clean(s.show(s.dir)) + "/"}
	if s.revision != "" {
		prefixes = append(prefixes, s.revision+":")
	}
	return prefixes
}

func (s side) relabel(err error) error {
	if s.shown == nil {
		return err
	}
	var faults []error
	for _, fault := range filters.Messages(err) {
		fault.Source.File = s.show(fault.Source.File)
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}
