// Package gitrev copies files out of a git revision, with the user's git, and knows a work tree's submodules.
package gitrev

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/strata-krm/strata/internal/sys/scratch"
)

// Copy is some paths of a work tree as a revision has them, in a temporary directory.
type Copy struct {
	workTree string
	temp     *scratch.Dir
	// ignored has what git ignores in the work tree's directory.
	ignored []string
}

// Export copies dir and those of files that lie in its work tree, as they were when the work tree's branch
// parted from revision. All are absolute and without links.
// It checks the files out, where git archive would honour export-ignore, and leaves the user's index alone.
func Export(ctx context.Context, revision, dir string, files ...string) (*Copy, error) {
	top, err := find(ctx, dir)
	if err != nil {
		return nil, err
	}
	tree, err := top.mergeBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	c := &Copy{workTree: top.workTree}
	var paths []string
	for _, name := range append([]string{dir}, files...) {
		if relative, inside := c.relative(name); inside {
			paths = append(paths, relative)
		}
	}
	c.temp, err = scratch.New(ctx, "strata-base-", func(ctx context.Context, temp string) error {
		var listing sync.WaitGroup
		var listErr error
		listing.Go(func() {
			relative, _ := c.relative(dir)
			c.ignored, listErr = top.listIgnored(ctx, filepath.ToSlash(relative))
		})
		private := top
		private.index = filepath.Join(temp, "index")
		err := private.checkOut(ctx, tree, paths, filepath.Join(temp, "tree"))
		listing.Wait()
		return cmp.Or(err, listErr)
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Close removes the copy.
func (c *Copy) Close() error { return c.temp.Close() }

// Path returns the copy of one of the paths that Export was given, or false if the revision does not have it.
func (c *Copy) Path(name string) (string, bool) {
	relative, inside := c.relative(name)
	copied := filepath.Join(c.temp.Path, "tree", relative)
	_, err := os.Lstat(copied)
	return copied, inside && err == nil
}

func (c *Copy) relative(name string) (string, bool) {
	relative, err := filepath.Rel(c.workTree, name)
	return relative, err == nil && filepath.IsLocal(relative)
}

// checkOut writes paths of a tree, and of the submodules in them, below the directory into.
func (r repository) checkOut(ctx context.Context, tree string, paths []string, into string) error {
	if _, err := r.git(ctx, "", "read-tree", tree); err != nil {
		return err
	}
	files, submodules, err := r.list(ctx, paths...)
	if err != nil {
		return err
	}
	names, prefix := strings.Join(files, "\x00"), filepath.ToSlash(into)+"/"
	if _, err := r.git(ctx, names, "checkout-index", "-z", "--stdin", "--prefix", prefix); err != nil {
		return err
	}
	for _, s := range submodules {
		at, uninitialised := filepath.Join(into, s.path), isEmptyDir(filepath.Join(r.workTree, s.path))
		if err := os.MkdirAll(at, 0o755); err != nil {
			return err
		}
		if uninitialised { // it is empty on the other side too, where it gets a warning
			continue
		}
		module, err := r.open(ctx, s, tree, at)
		if err == nil {
			err = module.checkOut(ctx, s.commit, nil, at)
		}
		if err != nil {
			return fmt.Errorf("submodule %s: %w", s.path, err)
		}
	}
	return nil
}
