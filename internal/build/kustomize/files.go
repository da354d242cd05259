package kustomize

import (
	"io/fs"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// Files is what kustomize may read, by paths from its top.
type Files interface {
	IsDir(name string) bool
	IsFile(name string) bool
	// Resolve returns the path of a directory without symbolic links, or "" if it has none inside.
	Resolve(dir string) string
	Read(name string) ([]byte, error)
	Source(name string) filters.Source
	// Lacks ends a message about a path that is not among the files. It may start with "/" or "..".
	Lacks(name string) string
}

// Folder is the Files of a whole directory, as `kustomize build` would see it.
type Folder struct{ *folder.Folder }

// IsDir reports whether name is a directory, or a link to one.
func (f Folder) IsDir(name string) bool { return f.Resolve(name) != "" }

// IsFile reports whether name is a file, or a link to one.
func (f Folder) IsFile(name string) bool {
	entry := f.Find(name)
	return entry != nil && !entry.IsDir && entry.Err == nil
}

// Resolve returns the path of a directory without symbolic links, or "".
func (f Folder) Resolve(dir string) string {
	if entry := f.Find(dir); entry != nil && entry.IsDir {
		return entry.Real
	}
	return ""
}

// Read returns the content of a file.
func (f Folder) Read(name string) ([]byte, error) {
	entry := f.Find(name)
	if entry == nil {
		return nil, f.Messagef(name, "does not exist")
	}
	return f.Folder.Read(entry)
}

// Lacks says why there is nothing at name.
func (f Folder) Lacks(name string) string {
	if !fs.ValidPath(name) {
		return "is outside " + f.Source(".").File + ", where nothing is read; give a directory that holds it"
	}
	if entry := f.Find(name); entry != nil && entry.Err != nil {
		return "is behind a symbolic link that leads nowhere in " + f.Source(".").File
	}
	return "does not exist"
}

// noFiles is an empty directory, for a kustomization that is written at source.
type noFiles struct{ source filters.Source }

func (noFiles) IsDir(name string) bool         { return name == "." }
func (noFiles) IsFile(string) bool             { return false }
func (noFiles) Read(string) ([]byte, error)    { return nil, fs.ErrNotExist }
func (n noFiles) Source(string) filters.Source { return n.source }
func (noFiles) Lacks(string) string            { return "is a file, and none can be read here" }

func (n noFiles) Resolve(dir string) string {
	if n.IsDir(dir) {
		return dir
	}
	return ""
}
