package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/gitrev"
)

// sides is a directory before and after a change.
type sides struct {
	old, current side
	// documents are the project files before and after. One that is not there is empty.
	documents [2]*yaml.Node
	// skip has what lies inside either directory and is no part of it: the flags' files, and the other side.
	skip   []string
	opened []io.Closer
}

// side is a directory, with the flags that name its own clusters and config.
type side struct {
	flags repoFlags
	// dir is "" if the side does not have the directory.
	dir string
	// counterparts has, for each of the old side's own files and directories, the new side's.
	counterparts []counterpart
	// project and repo are set once it is open.
	project projectDir
	repo    *repository
}

// counterpart is a file or a directory that both sides have a version of.
type counterpart struct {
	// path is the old side's, and shown is what its own faults call that. All other findings use the new side's name,
	// so that those of the two sides can be compared.
	path, shown, current string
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

func newSides(flags repoFlags, oldDir, newDir string) *sides {
	flags.checkout = newDir
	both := &sides{old: newSide(flags, oldDir), current: newSide(flags, newDir)}
	for _, dir := range []string{oldDir, newDir} {
		both.skip = append(both.skip, pathsInside(dir, flags.charts, flags.nodesFile, oldDir, newDir)...)
	}
	both.skip = slices.DeleteFunc(both.skip, func(name string) bool { return name == "." })
	return both
}

// twoDirs gives each directory its own clusters and config, if a flag names a file that both have.
func twoDirs(flags repoFlags, oldDir, newDir string) *sides {
	both := newSides(flags, oldDir, newDir)
	both.setFetchHint(func(f *repoFlags) string {
		return f.plainFetchCommand(newDir) + " && " + f.plainFetchCommand(oldDir)
	})
	both.old.pair(oldDir, filepath.ToSlash(oldDir), newDir)
	for i, name := range both.old.files() {
		names := [2]*string{name, both.current.files()[i]}
		for _, inside := range append(pathsInside(oldDir, *names[0]), pathsInside(newDir, *names[0])...) {
			if old, current := filepath.Join(oldDir, inside), filepath.Join(newDir, inside); exists(old) &&
				exists(current) {
				*names[0], *names[1] = old, current
				both.old.pair(old, filepath.ToSlash(old), current)
			}
		}
	}
	return both
}

func (both *sides) setFetchHint(hint func(*repoFlags) string) {
	both.old.flags.fetchHint, both.current.flags.fetchHint = hint, hint
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// sinceRevision takes the old directory from git, and with it the clusters and the config if git has them.
func sinceRevision(ctx context.Context, flags repoFlags, dir, revision string) (*sides, error) {
	root, err := openDir(dir)
	if err != nil {
		return nil, err
	}
	both := newSides(flags, dir, dir)
	both.setFetchHint(func(*repoFlags) string { // the old side's flags name temporary files
		return both.current.flags.forRun(both.current.project).plainFetchCommand(dir) + " --base " + shellWord(revision)
	})
	var files []string
	for _, name := range both.old.files() {
		if *name != "" {
			files = append(files, realPath(*name))
		}
	}
	copied, err := gitrev.Export(ctx, revision, realPath(dir), files...)
	if err != nil {
		root.Close()
		return nil, fmt.Errorf("%s: --base %s: %w", dir, revision, err)
	}
	both.opened = []io.Closer{root, copied}
	both.old.flags.addFiles = func(own fs.FS) fs.FS { return copied.WithIgnored(own, root.FS()) }
	earlier := func(name string) string {
		old, found := copied.Path(realPath(name))
		if name == "" || !found {
			return ""
		}
		both.old.pair(old, revision+":"+path.Clean(filepath.ToSlash(name)), name)
		return old
	}
	both.old.dir = earlier(dir)
	for _, name := range both.old.files() {
		*name = cmp.Or(earlier(*name), *name)
	}
	return both, nil
}

func (both *sides) close() {
	for _, closer := range slices.Backward(both.opened) {
		closer.Close()
	}
}

func (s *side) pair(own, shown, current string) {
	clean := func(name string) string { return path.Clean(filepath.ToSlash(name)) }
	// A file comes before the directory that holds it.
	s.counterparts = slices.Insert(s.counterparts, 0, counterpart{clean(own), path.Clean(shown), clean(current)})
}

// asCurrent returns the new side's name for a file of this side.
func (s side) asCurrent(name string) string {
	name = filepath.ToSlash(name)
	for _, c := range s.counterparts {
		if inside, found := folder.Inside(c.path, path.Clean(name)); found {
			return path.Join(c.current, inside)
		}
	}
	return name
}

// relabel makes a fault of the old side name that side's file.
func (s side) relabel(fault finding.Finding) finding.Finding {
	for _, c := range s.counterparts {
		if inside, found := folder.Inside(c.current, path.Clean(fault.Source.File)); found && fault.Source.File != "" {
			fault.Source.File = path.Join(c.shown, inside)
			break
		}
	}
	return fault
}

func (s side) relabelAll(err error) error {
	var faults []error
	for _, fault := range finding.Split(err) {
		faults = append(faults, s.relabel(fault))
	}
	return errors.Join(faults...)
}
