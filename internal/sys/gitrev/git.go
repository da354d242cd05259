package gitrev

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// repository is where git runs.
type repository struct {
	workTree string
	// gitDir is "" to let git find it from workTree, which may then be any directory inside.
	gitDir string
	// index, if it is set, is used in place of the user's.
	index string
	// env has more variables for git.
	env []string
}

// find returns the repository whose work tree holds dir.
func find(ctx context.Context, dir string) (repository, error) {
	// In a hook, git may set GIT_DIR alone, which would make any directory that git runs in the top of the work tree.
	start := repository{workTree: dir}
	if gitDir, workTree := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE"); gitDir != "" && workTree != "" {
		start.gitDir, _ = filepath.Abs(gitDir) // git says what is wrong with an empty one
		start.workTree, _ = filepath.Abs(workTree)
	}
	return start.located(ctx)
}

func (r repository) located(ctx context.Context) (repository, error) {
	text, err := r.git(ctx, "", "rev-parse", "--show-toplevel", "--absolute-git-dir")
	workTree, gitDir, _ := strings.Cut(strings.TrimSuffix(text, "\n"), "\n")
	return repository{workTree: filepath.FromSlash(workTree), gitDir: filepath.FromSlash(gitDir), index: r.index}, err
}

// tree returns the tree of a revision, or false if the repository does not have it.
func (r repository) tree(ctx context.Context, revision string) (string, bool) {
	return r.object(ctx, revision+"^{tree}")
}

func (r repository) object(ctx context.Context, name string) (string, bool) {
	id, err := r.git(ctx, "", "rev-parse", "--quiet", "--verify", "--end-of-options", name)
	return strings.TrimSpace(id), err == nil
}

// mergeBase returns the last commit that revision and the work tree share, which is what a pull request is
// compared with. A revision that names a tree has no history, and is returned as it is.
func (r repository) mergeBase(ctx context.Context, revision string) (string, error) {
	tree, found := r.tree(ctx, revision)
	if !found {
		return "", errors.New("git has no such revision; in a shallow clone, fetch it first")
	}
	commit, isCommit := r.object(ctx, revision+"^{commit}")
	var heads []string
	for _, name := range []string{"HEAD", "MERGE_HEAD"} { // during a merge, the work tree has the changes of both
		if head, found := r.object(ctx, name+"^{commit}"); found {
			heads = append(heads, head)
		}
	}
	if !isCommit || heads == nil {
		return tree, nil
	}
	base, err := r.git(ctx, "", append([]string{"merge-base", commit}, heads...)...)
	if err != nil {
		return "", fmt.Errorf("git has no commit that it shares with HEAD; in a shallow clone, fetch the history "+
			"of both, or give %s^{tree} to compare with its files as they are", revision)
	}
	return strings.TrimSpace(base), nil
}

// list returns what the index has below paths.
func (r repository) list(ctx context.Context, paths ...string) (files []string, submodules []submodule, err error) {
	listing, err := r.git(ctx, "", append([]string{"ls-files", "-z", "--stage", "--"}, paths...)...)
	for entry := range strings.SplitSeq(listing, "\x00") {
		stage, name, _ := strings.Cut(entry, "\t")
		if rest, isSubmodule := strings.CutPrefix(stage, "160000 "); isSubmodule {
			submodules = append(submodules, submodule{path: name, commit: strings.Fields(rest)[0]})
		} else if name != "" {
			files = append(files, name)
		}
	}
	return files, submodules, err
}

// git runs git, and returns what it prints.
func (r repository) git(ctx context.Context, stdin string, args ...string) (string, error) {
	options := []string{
		"-C", r.workTree, "--literal-pathspecs", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false",
	}
	if r.gitDir != "" {
		options = append(options, "--git-dir", r.gitDir, "--work-tree", r.workTree)
	}
	command := exec.CommandContext(ctx, "git", append(options, args...)...)
	command.Stdin = strings.NewReader(stdin)
	// These describe the repository whose hook is running, which need not be r.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}, name)
	})
	command.Env, command.WaitDelay = append(command.Env, r.env...), time.Second // ssh may outlive git, and hold its pipes
	if r.index != "" {
		command.Env = append(command.Env, "GIT_INDEX_FILE="+r.index)
	}
	stdout, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		cause, _, _ := bytes.Cut(bytes.TrimPrefix(exit.Stderr, []byte("fatal: ")), []byte("\n"))
		return "", fmt.Errorf("git %s: %s", args[0], cause)
	}
	return string(stdout), err
}
