// Package folder reads a repository's files, each once, within one budget and
// without leaving the repository. Paths use "/" and start at its root.
package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Folder is a repository's tree of files. It is safe for concurrent use.
type Folder struct {
	fsys   fs.FS
	label  string
	budget *yamlio.Budget
	skip   []string
	root   *Entry

	// read has, as its keys, the path without links of each file that has been read.
	read   sync.Map
	linked atomic.Int64 // entries reached through links to directories
}

// Entry is a file or a directory. A symbolic link is what it leads to.
type Entry struct {
	Path  string
	IsDir bool
	// IsLink is set for a symbolic link, and Real is the path without any.
	IsLink bool
	Real   string
	// Err says why the entry cannot be used, such as a link that leads outside.
	Err error

	name    string
	parent  *Entry
	regular bool

	listing  sync.Once
	children []*Entry
	listErr  error

	reading sync.Mutex
	text    []byte // nil until it has been read

	digesting sync.Once
	digest    []byte
}

// Name returns the last part of the entry's path.
func (e *Entry) Name() string { return e.name }

// Open returns the tree of fsys, less .git and the paths in skip. Messages put label before each path.
func Open(fsys fs.FS, label string, budget *yamlio.Budget, skip []string) *Folder {
	root := &Entry{Path: ".", Real: ".", name: ".", IsDir: true}
	return &Folder{fsys: fsys, label: label, budget: budget, skip: skip, root: root}
}

// Source names a file in messages.
func (f *Folder) Source(name string) filters.Source {
	return filters.Source{File: path.Join(f.label, name)}
}

// Label returns what stands before each path in messages.
func (f *Folder) Label() string { return f.label }

// PathOf is the inverse of Source. It reports whether the source is in the repository.
func (f *Folder) PathOf(source filters.Source) (string, bool) {
	return Inside(path.Clean(f.label), source.File)
}

// Messagef returns a message about a file.
func (f *Folder) Messagef(name, format string, args ...any) filters.Message {
	return f.Source(name).Messagef(filters.ID{}, "", format, args...)
}

// Inside returns name relative to dir, and whether it is dir or lies below it. Both are clean.
func Inside(dir, name string) (string, bool) {
	switch {
	case name == dir:
		return ".", true
	case dir == ".":
		return name, fs.ValidPath(name)
	default:
		return strings.CutPrefix(name, strings.TrimSuffix(dir, "/")+"/")
	}
}

// Root returns the repository's directory.
func (f *Folder) Root() *Entry { return f.root }

// Children returns the entries of a directory, sorted by name.
func (f *Folder) Children(dir *Entry) ([]*Entry, error) {
	if dir.IsDir {
		dir.listing.Do(func() { dir.children, dir.listErr = f.list(dir) })
	}
	return dir.children, dir.listErr
}

func (f *Folder) list(dir *Entry) ([]*Entry, error) {
	found, err := fs.ReadDir(f.fsys, dir.Real)
	if err != nil {
		return nil, f.fault(dir.Path, err)
	}
	if dir.Real != dir.Path {
		if f.linked.Add(int64(len(found))) > maxLinkedEntries {
			return nil, f.Messagef(dir.Path,
				"links to directories lead to more than the limit of %d files", maxLinkedEntries)
		}
	}
	children := make([]*Entry, 0, len(found))
	for _, item := range found {
		child := &Entry{
			Path: path.Join(dir.Path, item.Name()), Real: path.Join(dir.Real, item.Name()),
			IsDir: item.IsDir(), name: item.Name(), regular: item.Type().IsRegular(), parent: dir,
		}
		if item.Name() == ".git" || f.Skips(child) {
			continue
		}
		if item.Type()&fs.ModeSymlink != 0 {
			f.follow(child)
		}
		children = append(children, child)
	}
	return children, nil
}

// Skips reports whether an entry, which may be of another version, is at one of the paths that are left out.
func (f *Folder) Skips(entry *Entry) bool { return slices.Contains(f.skip, entry.Real) }

// Child returns the entry of dir that has this name, or nil.
func (f *Folder) Child(dir *Entry, name string) *Entry {
	children, _ := f.Children(dir)
	at, found := slices.BinarySearchFunc(children, name, func(child *Entry, name string) int {
		return strings.Compare(child.Name(), name)
	})
	if !found {
		return nil
	}
	return children[at]
}

// Find returns the entry at a clean path, or nil. Below an entry that cannot be used, it returns that entry.
func (f *Folder) Find(name string) *Entry {
	entry := f.root
	for segment := range strings.SplitSeq(name, "/") {
		if segment != "." && entry != nil && entry.Err == nil {
			entry = f.Child(entry, segment)
		}
	}
	return entry
}

// Read returns the content of a file. The caller must not change it.
func (f *Folder) Read(file *Entry) ([]byte, error) {
	file.reading.Lock()
	defer file.reading.Unlock()
	if file.text != nil {
		return file.text, nil
	}
	reader, err := f.open(file)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	text, err := f.budget.ReadAll(reader)
	if err != nil {
		return nil, f.fault(file.Path, err)
	}
	file.text = text
	f.read.Store(file.Real, nil)
	return text, nil
}

// HasRead reports whether Read has returned a file, by whichever link.
func (f *Folder) HasRead(file *Entry) bool {
	_, hasRead := f.read.Load(file.Real)
	return hasRead
}

// Stream opens a file outside the budget, for a caller that keeps none of it.
func (f *Folder) Stream(file *Entry) (io.ReadCloser, error) {
	if text, known := file.cached(); known {
		return io.NopCloser(bytes.NewReader(text)), nil
	}
	return f.open(file)
}

func (e *Entry) cached() ([]byte, bool) {
	e.reading.Lock()
	defer e.reading.Unlock()
	return e.text, e.text != nil
}

func (f *Folder) open(file *Entry) (fs.File, error) {
	switch {
	case file.Err != nil:
		return nil, file.Err
	case !file.regular: // opening a pipe would wait for ever
		return nil, f.Messagef(file.Path, "is not a regular file")
	}
	reader, err := f.fsys.Open(file.Real)
	if err != nil {
		return nil, f.fault(file.Path, err)
	}
	return reader, nil
}

// Size returns the length of a file, or 0 if it is not known.
func (f *Folder) Size(file *Entry) int64 {
	if text, known := file.cached(); known || !file.regular {
		return int64(len(text))
	}
	info, err := fs.Stat(f.fsys, file.Real)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (f *Folder) fault(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be read: %w", cause.Err)
	}
	return f.Messagef(name, "%v", err)
}
