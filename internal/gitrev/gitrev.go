// Package gitrev copies files out of a git revision, with the user's git.
package gitrev

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Copy is some paths of a work tree as a revision has them, in a temporary directory.
type Copy struct {
	workTree, temp string
}

// Export copies dir and those of files that lie in its work tree. All are absolute and without links.
// It checks the files out, where git archive would honour export-ignore, and leaves the user's index alone.
func Export(ctx context.Context, revision, dir string, files ...string) (*Copy, error) {
	top, err := git(ctx, dir, "", "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	c := &Copy{workTree: filepath.FromSlash(strings.TrimSuffix(top, "\n"))}
	tree, err := git(ctx, c.workTree, "", "", "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return nil, errors.New("git has no such revision; in a shallow clone, fetch it first")
	}
	if c.temp, err = os.MkdirTemp("", "strata-base-"); err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range append([]string{dir}, files...) {
		if relative, inside := c.relative(name); inside {
			paths = append(paths, relative)
		}
	}
	if err := c.checkOut(ctx, "", strings.TrimSpace(tree), paths); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close removes the copy.
func (c *Copy) Close() error { return os.RemoveAll(c.temp) }

// Path returns the copy of one of the paths that Export was given, or false if the revision does not have it.
func (c *Copy) Path(name string) (string, bool) {
	relative, inside := c.relative(name)
	copied := filepath.Join(c.temp, "tree", relative)
	_, err := os.Lstat(copied)
	return copied, inside && err == nil
}

func (c *Copy) relative(name string) (string, bool) {
	relative, err := filepath.Rel(c.workTree, name)
	return relative, err == nil && filepath.IsLocal(relative)
}

// checkOut writes paths of a tree of the repository at module, which is "" or the path of a submodule.
func (c *Copy) checkOut(ctx context.Context, module, tree string, paths []string) error {
	dir, index := filepath.Join(c.workTree, module), filepath.Join(c.temp, "index")
	if _, err := git(ctx, dir, index, "", "read-tree", tree); err != nil {
		return err
	}
	listing, err := git(ctx, dir, index, "", append([]string{"ls-files", "-z", "--stage", "--"}, paths...)...)
	if err != nil {
		return err
	}
	var names strings.Builder
	var submodules [][2]string
	for entry := range strings.SplitSeq(listing, "\x00") {
		stage, name, _ := strings.Cut(entry, "\t")
		if rest, isSubmodule := strings.CutPrefix(stage, "160000 "); isSubmodule {
			submodules = append(submodules, [2]string{filepath.Join(module, name), strings.Fields(rest)[0]})
		} else if name != "" {
			names.WriteString(name + "\x00")
		}
	}
	prefix := filepath.ToSlash(filepath.Join(c.temp, "tree", module)) + "/"
	if _, err := git(ctx, dir, index, names.String(), "checkout-index", "-z", "--stdin", "--prefix", prefix); err != nil {
		return err
	}
	for _, submodule := range submodules {
		path, commit := submodule[0], submodule[1]
		// One that is not initialised is an empty directory on the other side too.
		if _, err := os.Stat(filepath.Join(c.workTree, path, ".git")); err != nil {
			continue
		}
		if err := c.checkOut(ctx, path, commit, nil); err != nil {
			return fmt.Errorf("submodule %s: %w", path, err)
		}
	}
	return nil
}

// git runs git in dir, with another index if one is named, and returns what it prints.
func git(ctx context.Context, dir, index, stdin string, args ...string) (string, error) {
	options := []string{"-C", dir, "--literal-pathspecs", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"}
	command := exec.CommandContext(ctx, "git", append(options, args...)...)
	if command.Stdin = strings.NewReader(stdin); index != "" {
		command.Env = append(os.Environ(), "GIT_INDEX_FILE="+index)
	}
	stdout, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		cause, _, _ := bytes.Cut(bytes.TrimPrefix(exit.Stderr, []byte("fatal: ")), []byte("\n"))
		return "", fmt.Errorf("git %s: %s", args[0], cause)
	}
	return string(stdout), err
}
