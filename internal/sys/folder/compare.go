package folder

import (
	"bytes"
	"crypto/sha256"
	"io"
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/sys/parallel"
)

// Same reports whether a path leads to the same in another version of the repository: to nothing, to a
// directory, or to a file with equal content.
func (f *Folder) Same(other *Folder, name string) bool {
	a, b := f.Find(name), other.Find(name)
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Real != b.Real || a.IsDir != b.IsDir || (a.Err == nil) != (b.Err == nil):
		return false
	case a.IsDir || a.Err != nil:
		return true
	}
	digest := f.digestOf(a)
	return digest != nil && bytes.Equal(digest, other.digestOf(b))
}

// SameChildren reports whether a directory holds the same names in another version of the repository.
func (f *Folder) SameChildren(other *Folder, dir string) bool {
	a, b := f.Find(dir), other.Find(dir)
	if a == nil || b == nil {
		return a == b
	}
	mine, err := f.Children(a)
	theirs, otherErr := other.Children(b)
	return err == nil && otherErr == nil && slices.EqualFunc(mine, theirs, func(x, y *Entry) bool {
		return x.Path == y.Path && x.Real == y.Real && x.IsDir == y.IsDir
	})
}

// ChangedBelow returns the files in a directory, at any depth, that another version of the repository lacks, has
// alone, or has with other content. Only the files and directories for which counts holds are looked at, and no
// link to a directory is followed.
func (f *Folder) ChangedBelow(other *Folder, dir string, counts func(*Entry) bool) []string {
	names := f.filesOfEither(other, dir, counts)
	parallel.Each(len(names), func(i int) {
		if f.Same(other, names[i]) {
			names[i] = ""
		}
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (f *Folder) filesOfEither(other *Folder, dir string, counts func(*Entry) bool) (names []string) {
	seen := map[string]bool{}
	for _, side := range []*Folder{f, other} {
		top := side.Find(dir)
		if top == nil || !top.IsDir {
			continue
		}
		children, _ := side.Children(top) // the build that needs them reports a fault
		for _, child := range children {
			if seen[child.Path] || !counts(child) || child.IsDir && side.IsOutput(child) {
				continue
			}
			seen[child.Path] = true
			if isPlainDir := child.IsDir && path.Dir(child.Real) == top.Real; isPlainDir {
				names = append(names, f.filesOfEither(other, child.Path, counts)...)
			} else {
				names = append(names, child.Path)
			}
		}
	}
	return names
}

// digestOf returns nil for a file that cannot be read.
func (f *Folder) digestOf(file *Entry) []byte {
	file.digesting.Do(func() {
		reader, err := f.Stream(file)
		if err != nil {
			return
		}
		defer reader.Close()
		digest := sha256.New()
		if _, err := io.Copy(digest, reader); err == nil {
			file.digest = digest.Sum(nil)
		}
	})
	return file.digest
}
