package outdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
)

// scratchDir holds files until they are whole.
const scratchDir = ".strata-tmp"

// Replace gives a file in dir new content, all at once. No other run changes dir from before content is called
// until the file is written, so content may build on what is there.
func Replace(dir, name string, content func() ([]byte, error)) error {
	return whileLocked(dir, func(root *os.Root) error {
		text, err := content()
		if err != nil {
			return err
		}
		return errors.Join(replace(root, name, text, false), root.RemoveAll(scratchDir))
	})
}

func replace(root *os.Root, name string, text []byte, private bool) error {
	mode := fs.FileMode(0o644)
	if private {
		mode = 0o600
	}
	scratch := path.Join(scratchDir, rand.Text())
	err := withParents(root, scratch, func() error { return root.WriteFile(scratch, text, mode) })
	if err == nil {
		err = withParents(root, name, func() error { return root.Rename(scratch, name) })
	}
	if err != nil {
		_ = root.Remove(scratch) // at once, for the room; the caller clears the directory
	}
	if cause := errors.Unwrap(err); cause != nil {
		return fmt.Errorf("%s: %w", name, cause)
	}
	return err
}

// withParents creates name, and makes its directory only if that fails, since most are there already.
func withParents(root *os.Root, name string, create func() error) error {
	if err := create(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	return create()
}
