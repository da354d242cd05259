package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/strata-krm/strata/filters"
)

// mounted is a build's Files, and the remote ones that it has met so far.
type mounted struct {
	Files
	// mounts has each by its name, which no path of the user's is likely to hold.
	mounts map[string]*mount
}

// mount is a repository, which shows as a directory at the top, or one file, which shows in every directory:
// kustomize reads a file only from below the kustomization that names it.
type mount struct {
	files Folder
	// target is the address, as the kustomization has it.
	target string
	// file is the path in files of a remote file, or "".
	file string
}

// add returns the name of a mount. One address has one name, so that kustomize sees a cycle.
func (m *mounted) add(added *mount) string {
	for name, known := range m.mounts {
		if known.target == added.target && known.file == added.file {
			return name
		}
	}
	name := fmt.Sprintf("<remote %d>", len(m.mounts)+1)
	m.mounts[name] = added
	return name
}

// find returns the mount that has a path, or nil, and the path there.
func (m *mounted) find(name string) (*mount, string) {
	if found := m.mounts[path.Base(name)]; found != nil && found.file != "" {
		return found, found.file
	}
	first, rest, _ := strings.Cut(name, "/")
	if found := m.mounts[first]; found != nil && found.file == "" {
		return found, cmp.Or(rest, ".")
	}
	return nil, name
}

func (m *mounted) route(name string) (Files, string) {
	if found, inside := m.find(name); found != nil {
		return found.files, inside
	}
	return m.Files, name
}

func (m *mounted) isRemote(name string) bool {
	found, _ := m.find(name)
	return found != nil
}

func (m *mounted) IsDir(name string) bool {
	files, name := m.route(name)
	return files.IsDir(name)
}

func (m *mounted) IsFile(name string) bool {
	files, name := m.route(name)
	return files.IsFile(name)
}

func (m *mounted) Resolve(dir string) string {
	files, inside := m.route(dir)
	resolved := files.Resolve(inside)
	if first, _, _ := strings.Cut(dir, "/"); resolved != "" && m.isRemote(dir) {
		return path.Join(first, resolved)
	}
	return resolved
}

func (m *mounted) Read(name string) ([]byte, error) {
	files, name := m.route(name)
	return files.Read(name)
}

func (m *mounted) Source(name string) filters.Source {
	files, name := m.route(name)
	return files.Source(name)
}

func (m *mounted) Lacks(name string) string {
	files, name := m.route(name)
	return files.Lacks(name)
}

// inUsersWords puts what messages call each mount for its name, in a text of kustomize's whose paths start at root.
func (m *mounted) inUsersWords(text, root string) string {
	for name, found := range m.mounts {
		label := found.files.Source(found.file).File
		text = strings.NewReplacer(root+"/"+name, label, name, label).Replace(text)
	}
	return strings.ReplaceAll(text, root, m.Source(".").File)
}
