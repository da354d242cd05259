package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"
)

// Files says what to watch.
type Files struct {
	// Sources are files and directories. They need not exist, and may be symbolic links.
	Sources []string
	// Output is a directory whose changes do not count.
	Output string
	// Log, if not nil, is a file whose changes do not count: a job's messages must not start it again.
	Log fs.FileInfo
}

// Watch calls changed for each change, until stop is called. It covers the
// directories that exist now, so call it afresh before each run of the job: a new
// directory is a change, and the run that follows reads whatever came into it meanwhile.
func (f Files) Watch(changed func()) (stop func(), err error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watching files: %w", err)
	}
	w := &fileWatch{
		events: events, output: resolve(f.Output), log: f.Log, trees: map[string]bool{}, entries: map[string]bool{},
	}
	for _, source := range f.Sources {
		if err := w.addSource(source); err != nil {
			return nil, errors.Join(fmt.Errorf("watching %s: %w", source, err), events.Close())
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.forward(changed)
	}()
	return func() {
		_ = events.Close() // there is nothing to do about a failure
		<-done
	}, nil
}

// fileWatch holds absolute paths with no link in their directories.
type fileWatch struct {
	events  *fsnotify.Watcher
	output  string
	log     fs.FileInfo
	trees   map[string]bool // directories in which every entry counts
	entries map[string]bool // entries that count in other directories
}

// addSource watches a source through its directory: an editor that saves by
// renaming, or a link that is pointed elsewhere, replaces the source itself.
func (w *fileWatch) addSource(source string) error {
	absolute, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	target := resolve(absolute)
	var faults []error
	for _, path := range []string{absolute, target} {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			info, err := os.Lstat(path)
			if err != nil || info.Mode()&fs.ModeSymlink != 0 || path == absolute || path == target {
				parent := resolve(filepath.Dir(path))
				w.entries[filepath.Join(parent, filepath.Base(path))] = true
				faults = append(faults, w.add(parent))
			}
		}
	}
	return errors.Join(append(faults, filepath.WalkDir(target, w.addTree))...)
}

// addTree passes over what cannot be read, which is the job's to report.
func (w *fileWatch) addTree(path string, entry fs.DirEntry, _ error) error {
	if entry == nil || !entry.IsDir() {
		return nil
	}
	if w.ignores(path) {
		return fs.SkipDir
	}
	w.trees[path] = true
	return w.add(path)
}

func (w *fileWatch) add(dir string) error {
	if err := w.events.Add(dir); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

func (w *fileWatch) ignores(path string) bool {
	return path == w.output || slices.Contains([]string{".git", ".hg", ".svn"}, filepath.Base(path))
}

func (w *fileWatch) forward(changed func()) {
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			path := filepath.Clean(event.Name)
			if (w.entries[path] || w.trees[filepath.Dir(path)]) && !w.ignores(path) && !w.isLog(path) {
				changed()
			}
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			changed() // events may have been lost
		}
	}
}

func (w *fileWatch) isLog(path string) bool {
	if w.log == nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, w.log)
}

// resolve returns path as an absolute one, with its links followed as far as it exists.
func resolve(path string) string {
	absolute, err := filepath.Abs(path)
	if path == "" || err != nil {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(resolve(parent), filepath.Base(absolute))
	}
	return absolute
}
