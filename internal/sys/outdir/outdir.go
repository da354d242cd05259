// Package outdir keeps a directory of rendered files up to date. It changes
// only files that it wrote, and each is at all times whole: old or new.
package outdir

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/sys/parallel"
)

// File is a rendered file.
type File struct {
	// Owner is the cluster's directory, or "." for a cluster with no name. Name is the path inside it.
	Owner, Name string
	Text        []byte
	// Private keeps the file from other users.
	Private bool
}

// Content is what a directory should hold.
type Content struct {
	Files []File
	// Keeps reports whether an owner was not rendered this time, so that its files stay. It may be nil.
	Keeps func(owner string) bool
}

// Changes lists the paths that differ from the Content, sorted.
type Changes struct {
	Added, Changed, Removed []string
}

// Count returns the number of paths.
func (c Changes) Count() int { return len(c.Added) + len(c.Changed) + len(c.Removed) }

// Owner returns the directory of a cluster. It refuses a name that is not one part of a path.
func Owner(parts ...string) (string, error) {
	for _, part := range parts {
		if part != "" && (part[0] == '.' || strings.ContainsAny(part, `/\:`) || !filepath.IsLocal(part) ||
			strings.ContainsFunc(part, isControl)) {
			return "", fmt.Errorf("%q cannot be the name of a directory", part)
		}
	}
	return path.Join(".", path.Join(parts...)), nil
}

func isControl(r rune) bool { return r < ' ' }

// CheckApart refuses an output directory that is the source directory or holds it.
func CheckApart(dir, source string) error {
	output, err := os.Stat(dir)
	if err != nil {
		return nil //nolint:nilerr // what is not there holds nothing
	}
	at, err := filepath.Abs(source)
	if err == nil {
		at, err = filepath.EvalSymlinks(at)
	}
	for below := ""; err == nil && at != below; below, at = at, filepath.Dir(at) {
		if info, err := os.Stat(at); err == nil && os.SameFile(info, output) {
			return fmt.Errorf("the output directory %s holds the source, %s; choose one beside it", dir, source)
		}
	}
	return err
}

// Check says what Write would change, and writes nothing.
func Check(dir string, content Content) (changes Changes, err error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		for _, file := range content.Files {
			changes.Added = append(changes.Added, path.Join(file.Owner, file.Name))
		}
		slices.Sort(changes.Added)
		return changes, nil
	}
	err = whileLocked(dir, func(root *os.Root) error {
		p, err := compare(root, content)
		changes = p.Changes
		return err
	})
	return changes, err
}

// Write makes dir hold content. It lists the files before it writes them, so that the next run can finish one that
// was cut short. Runs that write at once take turns.
func Write(dir string, content Content) (changes Changes, err error) {
	err = whileLocked(dir, func(root *os.Root) error {
		p, err := compare(root, content)
		if err = errors.Join(append(p.foreign, err)...); err != nil {
			return err
		}
		if err := errors.Join(root.RemoveAll(scratchDir), p.apply(root), root.RemoveAll(scratchDir)); err != nil {
			return fmt.Errorf("writing to %s: %w", dir, err)
		}
		changes = p.Changes
		return nil
	})
	return changes, err
}

// plan is how a directory differs from its content.
type plan struct {
	Changes
	before, after index
	writes        []File
	stale         []string // listed in the index, whether or not they exist
	foreign       []error  // files in the way that no run wrote
}

func compare(root *os.Root, content Content) (plan, error) {
	before, err := readIndex(root)
	if err != nil {
		return plan{}, err
	}
	p := plan{before: before, after: index{}}
	var faults []error
	for _, file := range content.Files {
		faults = append(faults, p.add(root, file))
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		switch _, current := p.after[name]; {
		case current:
		case content.Keeps != nil && content.Keeps(before[name]):
			p.after[name] = before[name]
		default:
			p.stale = append(p.stale, name)
			if info, err := root.Lstat(name); err == nil && info.Mode().IsRegular() {
				p.Removed = append(p.Removed, name)
			}
		}
	}
	slices.Sort(p.Added)
	slices.Sort(p.Changed)
	return p, errors.Join(faults...)
}

func (p *plan) add(root *os.Root, file File) error {
	name := path.Join(file.Owner, file.Name)
	shown := filepath.Join(root.Name(), name)
	if other, taken := p.after[name]; taken {
		return fmt.Errorf("%s: the clusters %s and %s would both write this file", shown, other, file.Owner)
	}
	p.after[name] = file.Owner
	info, err := root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		p.Added, p.writes = append(p.Added, name), append(p.writes, file)
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", shown, errors.Unwrap(err))
	}
	if info.Mode().IsRegular() && info.Size() == int64(len(file.Text)) {
		if text, err := root.ReadFile(name); err == nil && bytes.Equal(text, file.Text) {
			if file.Private && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
				p.writes = append(p.writes, file) // git does not keep the mode
			}
			return nil
		}
	}
	if _, ours := p.before[name]; !ours || !info.Mode().IsRegular() {
		p.foreign = append(p.foreign,
			fmt.Errorf("%s: strata did not write this, and will not replace it; move it away", shown))
	}
	p.Changed, p.writes = append(p.Changed, name), append(p.writes, file)
	return nil
}

func (p *plan) apply(root *os.Root) error {
	both := index{}
	maps.Copy(both, p.before)
	maps.Copy(both, p.after)
	if p.before == nil || !maps.Equal(both, p.before) {
		if err := replace(root, IndexFile, both.text(), false); err != nil {
			return err
		}
	}
	faults := make([]error, len(p.writes))
	parallel.Each(len(p.writes), func(i int) {
		faults[i] = replace(root, path.Join(p.writes[i].Owner, p.writes[i].Name), p.writes[i].Text, p.writes[i].Private)
	})
	if err := cmp.Or(faults...); err != nil { // a full disk fails them all alike
		return err
	}
	for _, name := range p.Removed {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	for _, name := range p.stale {
		removeEmptyParents(root, name)
	}
	if len(p.stale) == 0 {
		return nil
	}
	return replace(root, IndexFile, p.after.text(), false)
}

func removeEmptyParents(root *os.Root, name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err == nil && (!info.IsDir() || root.Remove(dir) != nil) {
			return
		}
	}
}
