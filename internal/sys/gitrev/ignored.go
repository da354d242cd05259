package gitrev

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// listIgnored returns the paths below dir that git ignores, relative to dir. A directory stands for all in it.
func (r repository) listIgnored(ctx context.Context, dir string) (names []string, err error) {
	listing, err := r.git(ctx, "", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", dir)
	for name := range strings.SplitSeq(listing, "\x00") {
		if inside, isBelow := strings.CutPrefix(name, dir+"/"); name != "" && (isBelow || dir == ".") {
			names = append(names, path.Clean(inside))
		}
	}
	return names, err
}

// WithIgnored adds to the files of the copied directory those of the work tree's that git ignores.
// No change touches them, and a build may need one, such as a .env that is decrypted before each run.
func (c *Copy) WithIgnored(copied, workTree fs.FS) fs.FS {
	both := withIgnored{copied: copied, workTree: workTree, isBorrowed: map[string]bool{}, borrowedIn: map[string][]string{}}
	for _, name := range c.ignored {
		if _, err := fs.Lstat(copied, name); err != nil {
			both.isBorrowed[name] = true
			both.borrowedIn[path.Dir(name)] = append(both.borrowedIn[path.Dir(name)], name)
		}
	}
	return both
}

type withIgnored struct {
	copied, workTree fs.FS
	isBorrowed       map[string]bool
	borrowedIn       map[string][]string // by directory
}

func (w withIgnored) holderOf(name string) fs.FS {
	for ; fs.ValidPath(name) && name != "."; name = path.Dir(name) {
		if w.isBorrowed[name] {
			return w.workTree
		}
	}
	return w.copied
}

func (w withIgnored) Open(name string) (fs.File, error)      { return w.holderOf(name).Open(name) }
func (w withIgnored) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.holderOf(name), name) }
func (w withIgnored) ReadLink(name string) (string, error) {
	return fs.ReadLink(w.holderOf(name), name)
}

func (w withIgnored) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.holderOf(dir), dir)
	for _, name := range w.borrowedIn[dir] {
		if info, err := fs.Lstat(w.workTree, name); err == nil { // an editor may have removed it since
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	byName := func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }
	slices.SortFunc(entries, byName)
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return byName(a, b) == 0 }), err
}
