package gitrev

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// submodule is an entry of a tree that stands for a commit of another repository.
type submodule struct{ path, commit string }

// open finds the repository that has a submodule's commit: the one checked out at the same path, or else the one
// that git keeps in .git/modules after a move or a removal. That has no work tree, so copied stands in for one.
func (r repository) open(ctx context.Context, s submodule, tree, copied string) (repository, error) {
	at := filepath.Join(r.workTree, s.path)
	if _, err := os.Stat(filepath.Join(at, ".git")); err == nil {
		module, err := repository{workTree: at, index: r.index}.located(ctx)
		if _, found := module.tree(ctx, s.commit); err == nil && found {
			return module, nil
		}
	}
	gitDir := filepath.Join(r.gitDir, "modules", r.nameOf(ctx, s, tree))
	kept := repository{workTree: copied, gitDir: gitDir, index: r.index}
	if _, found := kept.tree(ctx, s.commit); !found {
		return repository{}, fmt.Errorf("this clone lacks its commit %.12s, so what it held is unknown; "+
			"check the revision out once, and run `git submodule update --init --recursive` there", s.commit)
	}
	return kept, nil
}

func (r repository) nameOf(ctx context.Context, s submodule, tree string) string {
	// Without an entry, the name is git's default.
	listing, _ := r.git(ctx, "", "config", "-z", "--blob", tree+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for entry := range strings.SplitSeq(listing, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if value == s.path && filepath.IsLocal(name) {
			return name
		}
	}
	return s.path
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*"?(.*?)"?\s*$`)

// IsSubmodule reports whether the nearest .gitmodules above a directory lists it. It runs no git, so it also works
// in a container and on an archive of a repository, where every submodule is empty.
func IsSubmodule(dir string) bool {
	dir, _ = filepath.Abs(dir)
	dir, err := filepath.EvalSymlinks(dir)
	for top := dir; err == nil && top != filepath.Dir(top); {
		top = filepath.Dir(top)
		if text, err := os.ReadFile(filepath.Join(top, ".gitmodules")); err == nil {
			listed := submodulePath.FindAllStringSubmatch(string(text), -1)
			return slices.ContainsFunc(listed, func(match []string) bool { return filepath.Join(top, match[1]) == dir })
		}
	}
	return false
}

func isEmptyDir(name string) bool {
	entries, err := os.ReadDir(name)
	return err == nil && len(entries) == 0
}
