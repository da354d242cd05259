package folder

import (
	"errors"
	"path"
	"strings"

	"github.com/strata-krm/strata/internal/sys/outdir"
)

// FromRoot cleans a path that starts at the repository's root, with or without a slash.
func FromRoot(name string) string { return path.Clean(strings.TrimLeft(name, "/")) }

// IsHidden reports whether the entry's name starts with a dot.
func (e *Entry) IsHidden() bool { return e.Path != "." && strings.HasPrefix(e.Name(), ".") }

// IsOutput reports whether --out has written dir, which is then no input.
func (f *Folder) IsOutput(dir *Entry) bool { return f.Child(dir, outdir.IndexFile) != nil }

// FirstFile returns the first of names that is a file in dir, or nil.
func (f *Folder) FirstFile(dir *Entry, names ...string) *Entry {
	for _, name := range names {
		if file := f.Child(dir, name); file != nil && !file.IsDir {
			return file
		}
	}
	return nil
}

// Glob returns the directories that match a pattern, and the links on the way that lead nowhere.
func (f *Folder) Glob(pattern string) (dirs, broken []*Entry, err error) {
	dirs = []*Entry{f.root}
	if pattern = FromRoot(pattern); pattern == "." {
		return dirs, nil, nil
	}
	for segment := range strings.SplitSeq(pattern, "/") {
		if _, err := path.Match(segment, ""); err != nil {
			return nil, nil, err
		}
		if segment == ".." {
			return nil, nil, errors.New("is outside the directory")
		}
		var below []*Entry
		for _, dir := range dirs {
			children, err := f.Children(dir)
			if err != nil {
				return nil, nil, err
			}
			for _, child := range children {
				// As in a shell, only a pattern that starts with a dot matches a hidden directory.
				switch matched, _ := path.Match(segment, child.Name()); {
				case !matched || child.IsHidden() != (segment[0] == '.'):
				case child.Err != nil:
					broken = append(broken, child)
				case child.IsDir && !f.IsOutput(child):
					below = append(below, child)
				}
			}
		}
		dirs = below
	}
	return dirs, broken, nil
}

// Innermost returns the last of dirs on the way down to a file, or "".
func Innermost[T any](dirs map[string]T, name string) string {
	for name != "." && name != "/" {
		name = path.Dir(name)
		if _, found := dirs[name]; found {
			return name
		}
	}
	return ""
}

// IsBelow reports whether name lies in dir, at any depth.
func IsBelow(dir, name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }
