package remotecache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/strata-krm/strata/internal/sys/gitrev"
)

const maxModuleDepth = 10

// fromGit packs a repository's files below dir. It asks for the commit that entry has resolved, or else sets that.
func (d *downloader) fromGit(entry *LockedSource, into *packer, dir string, depth int) error {
	location, err := d.options.Mirrors.ofRepository(entry.Git)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), downloadTimeout)
	defer cancel()
	var modules []gitrev.Module
	err = gitrev.WithRemote(ctx, location, d.patience(), func(remote *gitrev.Remote) (err error) {
		if err := fetchCommit(remote, entry); err != nil {
			return err
		}
		if entry.Submodules {
			modules, err = remote.Modules(entry.Resolved)
		}
		return errors.Join(err, remote.Archive(entry.Resolved, func(r io.Reader) error { return into.addTar(dir, r) }))
	})
	if err != nil {
		return err
	}
	if len(modules) > 0 && depth == maxModuleDepth {
		return fmt.Errorf("submodules nest past the limit of %d", maxModuleDepth)
	}
	for _, module := range modules {
		address := moduleAddress(entry.Git, module.URL)
		inner := LockedSource{Source: Source{Git: address, Ref: module.Commit, Submodules: true}}
		if err := d.fromGit(&inner, into, path.Join(dir, module.Path), depth+1); err != nil {
			return fmt.Errorf("its submodule %s, %s: %w", module.Path, inner.Source, err)
		}
	}
	return nil
}

func fetchCommit(remote *gitrev.Remote, entry *LockedSource) (err error) {
	if entry.Resolved != "" { // if that fails, the ref tells whether the commit is gone, or the server
		if _, err := remote.Fetch(entry.Resolved); err == nil {
			return nil
		}
	}
	ref := cmp.Or(entry.Ref, "HEAD")
	if entry.Semver != "" {
		if entry.Tag, err = entry.highest(remote.Tags()); err != nil {
			return err
		}
		ref = "refs/tags/" + entry.Tag
	}
	entry.Resolved, err = remote.Fetch(ref)
	return err
}

// highest returns the highest of the tags that is in the source's range, unless they could not be listed.
func (s Source) highest(tags []string, err error) (string, error) {
	constraint, rangeErr := semver.NewConstraint(s.Semver)
	filter, filterErr := regexp.Compile(s.Filter)
	if err = cmp.Or(rangeErr, filterErr, err); err != nil {
		return "", err
	}
	var best *semver.Version
	var bestTag string
	for _, tag := range tags {
		version, err := semver.NewVersion(strings.ReplaceAll(tag, "_", "+")) // a registry's tag cannot hold +
		// v1 and v1.2 move, and Flux passes over them.
		isWhole := strings.Count(tag, ".") >= 2
		if err == nil && isWhole && filter.MatchString(tag) && constraint.Check(version) &&
			(best == nil || cmp.Or(version.Compare(best), strings.Compare(tag, bestTag)) > 0) {
			best, bestTag = version, tag
		}
	}
	if best == nil {
		return "", errors.New("no tag is in that range")
	}
	return bestTag, nil
}

// moduleAddress resolves the address of a submodule, which may be relative to its parent's.
func moduleAddress(parent, address string) string {
	if !strings.HasPrefix(address, "../") && !strings.HasPrefix(address, "./") {
		return address
	}
	server, repository := splitAddress(parent)
	return server + strings.TrimPrefix(path.Join("/", repository, address), "/")
}

// splitAddress splits git's address after the host, and the slash or colon that ends it.
func splitAddress(address string) (server, repository string) {
	if scheme, rest, isURL := strings.Cut(address, "://"); isURL {
		host, repository, _ := strings.Cut(rest, "/")
		return scheme + "://" + host + "/", repository
	}
	host, repository, _ := strings.Cut(address, ":")
	return host + ":", repository
}

// asURL writes git's USER@HOST:PATH with ssh://, and leaves other text as it is.
func asURL(address string) string {
	if strings.Contains(address, "://") || !gitrev.IsAddress(address+"x") { // the path may be empty
		return address
	}
	return "ssh://" + strings.Replace(address, ":", "/", 1)
}

// ofRepository returns where git finds a repository: in its mirror, or else at its own address.
func (mirrors Mirrors) ofRepository(address string) (string, error) {
	// Servers take a repository with and without .git, so a mirror does too.
	bare := Reference{Chart: strings.TrimSuffix(strings.TrimSuffix(asURL(address), "/"), ".git")}
	mirrors = slices.Clone(mirrors)
	for i, m := range mirrors {
		mirrors[i].from = strings.TrimSuffix(m.from, ".git")
	}
	m, found := mirrors.of(bare)
	rest, _ := m.below(bare)
	switch {
	case !found && !gitrev.IsAddress(address):
		return "", gitrev.ErrAddress
	case !found:
		return address, nil
	case !m.isLocal() && rest == "":
		return m.to, nil
	case !m.isLocal():
		return strings.TrimSuffix(m.to, "/") + rest + path.Ext(strings.TrimPrefix(asURL(address), bare.Chart)), nil
	}
	dir, err := m.pathOf(rest)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		if _, err := os.Stat(dir + ".git"); err != nil {
			return "", fmt.Errorf("the mirror has no repository %s", dir)
		}
		dir += ".git"
	}
	return filepath.Abs(dir)
}
