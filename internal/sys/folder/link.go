package folder

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

const (
	maxHops = 40
	// Links to directories can double a tree at each level.
	maxLinkedEntries = 100_000
)

// follow makes a link's entry stand for what it leads to.
func (f *Folder) follow(link *Entry) {
	link.IsLink = true
	hops := 0
	target, err := f.resolve(link.parent.Real, link.Name(), &hops)
	var info fs.FileInfo
	if err == nil {
		info, err = fs.Stat(f.fsys, target)
	}
	for above := link.parent; above != nil && err == nil; above = above.parent {
		if _, holds := Inside(target, above.Real); holds {
			err = errors.New("leads to a directory that holds it")
		}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = errors.New("leads nowhere: " + cause.Err.Error())
	}
	if err != nil {
		link.Err = f.Messagef(link.Path, "this symbolic link %v; remove it or, under Fleet, list it in .fleetignore", err)
		return
	}
	link.Real, link.IsDir, link.regular = target, info.IsDir(), info.Mode().IsRegular()
}

// resolve returns the path without links that target names from dir. It never looks outside the root.
func (f *Folder) resolve(dir, target string, hops *int) (string, error) {
	if path.IsAbs(target) || filepath.IsAbs(target) {
		return "", errors.New("is absolute, and may lead outside the directory")
	}
	for segment := range strings.SplitSeq(filepath.ToSlash(target), "/") {
		next := path.Join(dir, segment)
		if next == ".." {
			return "", errors.New("leads outside the directory")
		}
		info, err := fs.Lstat(f.fsys, next)
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if *hops++; *hops > maxHops {
				return "", errors.New("leads round in a circle")
			}
			if next, err = fs.ReadLink(f.fsys, next); err == nil {
				next, err = f.resolve(dir, next, hops)
			}
		}
		if err != nil {
			return "", err
		}
		dir = next
	}
	return dir, nil
}
