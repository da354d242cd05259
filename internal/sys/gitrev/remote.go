package gitrev

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/strata-krm/strata/internal/sys/scratch"
)

var (
	// gitAddress leaves out paths, git's helper::address, and a user or a host that ssh would take for an option.
	gitAddress = regexp.MustCompile(`^((https?|ssh|git)://(\w[^\s/@]*@)?[\w\[][^\s/@]*(/\S*)?` +
		`|\w[\w.-]*@\w[\w.-]*:[^\s:-]\S*)$`)
	// refName leaves out options, and the signs that make a refspec.
	refName  = regexp.MustCompile(`^[^-+[:cntrl:] :*?\[\\~^][^[:cntrl:] :*?\[\\~^]*$`)
	commitID = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)
)

// ErrAddress refuses text of which IsAddress does not hold.
var ErrAddress = errors.New(
	"a repository's address must be USER@HOST:PATH, or start with https://, http://, ssh:// or git://")

// IsAddress reports whether text names a repository on a server, so that it is safe to take from a user's files.
func IsAddress(text string) bool { return gitAddress.MatchString(text) }

// Remote is another repository, of which a temporary one holds what has been asked for.
type Remote struct {
	location string
	local    repository
	// lifetime ends if the program is interrupted.
	lifetime context.Context
}

// asCommitted turns off all by which an archive would differ from the commit's blobs.
const asCommitted = "* -export-ignore -export-subst -text -eol -ident -filter -working-tree-encoding\n"

// WithRemote calls use with the repository at an address or an absolute path.
// git gives up on an HTTP server that sends nothing for the time of patience.
func WithRemote(ctx context.Context, location string, patience time.Duration, use func(*Remote) error) error {
	if !IsAddress(location) && !filepath.IsAbs(location) {
		return ErrAddress
	}
	temp, err := scratch.New(ctx, "strata-git-", func(ctx context.Context, dir string) error {
		r := &Remote{location: location, lifetime: ctx, local: repository{workTree: dir, env: []string{
			"GIT_TERMINAL_PROMPT=0", "GIT_HTTP_LOW_SPEED_LIMIT=1",
			"GIT_HTTP_LOW_SPEED_TIME=" + strconv.Itoa(max(int(patience.Seconds()), 1)),
		}}}
		if _, err := r.git("init", "--quiet", "--template="); err != nil {
			return err
		}
		info := filepath.Join(dir, ".git", "info")
		if err := os.MkdirAll(info, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(info, "attributes"), []byte(asCommitted), 0o600); err != nil {
			return err
		}
		return use(r)
	})
	if err != nil {
		return err
	}
	return temp.Close()
}

func (r *Remote) git(args ...string) (string, error) {
	text, err := r.local.git(r.lifetime, "", args...)
	if err != nil && r.lifetime.Err() != nil {
		err = r.lifetime.Err()
	}
	return text, err
}

// Tags lists the names of the repository's tags.
func (r *Remote) Tags() ([]string, error) {
	listing, err := r.git("ls-remote", "--tags", "--refs", "--", r.location)
	var tags []string
	for line := range strings.Lines(listing) {
		_, tag, _ := strings.Cut(strings.TrimSpace(line), "\trefs/tags/")
		tags = append(tags, tag)
	}
	return tags, err
}

// Fetch downloads a branch, a tag or a commit, and returns its commit.
func (r *Remote) Fetch(ref string) (string, error) {
	if !refName.MatchString(ref) {
		return "", fmt.Errorf("%q is not the name of a branch, a tag or a commit", ref)
	}
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-recurse-submodules"}
	fetched := "FETCH_HEAD"
	_, err := r.git(append(fetch, "--depth=1", "--", r.location, ref)...)
	if err != nil && commitID.MatchString(ref) { // no server knows a short name, and some give only the tips of refs
		fetched = ref
		_, err = r.git(append(fetch, "--", r.location,
			"refs/heads/*:refs/remotes/origin/*", "refs/tags/*:refs/tags/*")...)
	}
	if err != nil {
		return "", err
	}
	commit, err := r.git("rev-parse", "--quiet", "--verify", "--end-of-options", fetched+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository has no commit %s", ref)
	}
	return strings.TrimSpace(commit), nil
}

// Archive gives read a tar archive of a commit that has been fetched. Its submodules are empty.
func (r *Remote) Archive(commit string, read func(io.Reader) error) error {
	name := filepath.Join(r.local.workTree, "files.tar")
	if _, err := r.git("archive", "--format=tar", "--output", name, commit); err != nil {
		return err
	}
	archive, err := os.Open(name)
	if err != nil {
		return err
	}
	defer archive.Close()
	return read(archive)
}

// Module is a submodule. Its URL is as .gitmodules has it, so it may be relative, or no address at all.
type Module struct{ Path, URL, Commit string }

// Modules lists the submodules of a commit that has been fetched.
func (r *Remote) Modules(commit string) ([]Module, error) {
	if _, err := r.git("read-tree", commit); err != nil {
		return nil, err
	}
	_, submodules, err := r.local.list(r.lifetime)
	var modules []Module
	for _, s := range submodules {
		key := "submodule." + r.local.nameOf(r.lifetime, s, commit) + ".url"
		address, _ := r.git("config", "--blob", commit+":.gitmodules", "--get", key) // the caller refuses an empty one
		modules = append(modules, Module{s.path, strings.TrimSpace(address), s.commit})
	}
	return modules, err
}
