package build

import (
	"errors"
	"sync"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// Files is a repository as one build sees it. It notes each path that the build asks for, so that another version
// of the repository can use the build if those are the same there.
type Files struct {
	folder *folder.Folder

	mutex sync.Mutex
	// asked has each path, and whether its children were listed.
	asked map[string]bool
	// same has the verdict of areSameIn for each other version.
	same map[*folder.Folder]bool
}

func newFiles(of *folder.Folder) *Files {
	return &Files{folder: of, asked: map[string]bool{}, same: map[*folder.Folder]bool{of: true}}
}

func (f *Files) note(name string, listed bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.asked[name] = f.asked[name] || listed
}

// Source names a file in messages.
func (f *Files) Source(name string) finding.Position { return f.folder.Source(name) }

// Find returns the entry at a clean path, or nil.
func (f *Files) Find(name string) *folder.Entry {
	f.note(name, false)
	return f.folder.Find(name)
}

// Read returns the content of a file. The caller must not change it.
func (f *Files) Read(file *folder.Entry) ([]byte, error) {
	f.note(file.Path, false)
	return f.folder.Read(file)
}

// Children returns the entries of a directory, sorted by name.
func (f *Files) Children(dir *folder.Entry) ([]*folder.Entry, error) {
	f.note(dir.Path, true)
	return f.folder.Children(dir)
}

// Walk calls visit for each entry below dir, in order of name, and enters the directories for which it returns true.
func (f *Files) Walk(dir *folder.Entry, visit func(*folder.Entry) bool) error {
	children, err := f.Children(dir)
	for _, child := range children {
		if visit(child) && child.IsDir {
			err = errors.Join(err, f.Walk(child, visit))
		}
	}
	return err
}

// UseAll makes all that is below dir count as read, for a step that hands dir to other code.
func (f *Files) UseAll(dir *folder.Entry) {
	_ = f.Walk(dir, func(entry *folder.Entry) bool { // that code reports the faults
		f.note(entry.Path, false)
		return true
	})
}

// add notes what a finished reader has asked for.
func (f *Files) add(other *Files) {
	for name, listed := range other.asked {
		f.note(name, listed)
	}
}

func (f *Files) areSameIn(other *folder.Folder) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	same, known := f.same[other]
	if known {
		return same
	}
	same = true
	for name, listed := range f.asked {
		same = same && f.folder.Same(other, name) && (!listed || f.folder.SameChildren(other, name))
	}
	f.same[other] = same
	return same
}
