package kustomize

import (
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var (
	// remote matches all that kustomize would download or clone.
	remote = regexp.MustCompile(`(?i)^(https?:|ssh:|file:|git::|github\.com[/:]|[a-z][a-z0-9-]*@[^/]*[:/])`)
	// These match the path of a URL that can only be a file, and of one that can only be a repository.
	filePath       = regexp.MustCompile(`(?i)\.(ya?ml|json)$|/releases/(latest/)?download/|/raw(/|$)`)
	repositoryPath = regexp.MustCompile(`//|\.git(/|$)|/_git/`)
)

// repositoryIn splits the address of a remote base, with kustomize's own code. The Git is "" if it is none.
func repositoryIn(target string) (source remotecache.Source, dir string) {
	origin := new(resource.Origin).Append(target)
	if origin.Path == "notCloned" { // kustomize's word for the top
		origin.Path = "."
	}
	_, query, _ := strings.Cut(target, "?")
	values, _ := url.ParseQuery(query) // kustomize passes over what it cannot read
	submodules, err := strconv.ParseBool(values.Get("submodules"))
	return remotecache.Source{Git: origin.Repo, Ref: origin.Ref, Submodules: submodules || err != nil}, origin.Path
}

// meaningsOf returns what an address may stand for in a field, the likelier first. kustomize finds out by trying.
func meaningsOf(target string, ref reference) (meanings []remotecache.Source) {
	address, err := url.Parse(target)
	isURL := err == nil && (address.Scheme == "http" || address.Scheme == "https")
	mayBeBase, mayBeFile := ref.role&(resources|plugin|component) != 0, isURL && ref.role != component
	if mayBeBase && mayBeFile {
		isRepository := repositoryPath.MatchString(address.Path)
		mayBeBase, mayBeFile = isRepository || !filePath.MatchString(address.Path), !isRepository
	}
	if repository, _ := repositoryIn(target); mayBeBase && repository.Git != "" {
		meanings = append(meanings, repository)
	}
	if mayBeFile {
		meanings = append(meanings, remotecache.Source{File: target})
	}
	return meanings
}

// localize makes a value whose target is remote name a copy from the cache, and returns the new target.
// That is a path from dir.
func (d *disk) localize(dir string, ref reference, value *yaml.Node, target string) (string, error) {
	fault := func(format string, args ...any) finding.Finding {
		return tree.Errorf(value, tree.Path(ref.field), format, args...)
	}
	meanings, shown := meaningsOf(target, ref), secret.WithoutLogins(target)
	switch {
	case d.Remote == nil:
		return "", fault("%s is remote, and rendering is offline", shown)
	case len(meanings) == 0 || strings.HasPrefix(meanings[0].Git, "file:"):
		return "", fault("%s is not the address of anything that can be downloaded here", shown)
	}
	fetched, err := d.Remote.Files(meanings[0], meanings[1:]...)
	if err != nil {
		return "", fault("%v", err).WithCode(remotecache.CodeOf(err))
	}
	added := &mount{target: target, files: Folder{folder.Open(fetched, fetched.Label(), d.budget.Fresh(), nil)}}
	var local string
	if fetched.File != "" {
		added.file = fetched.FileName()
		local = d.files.add(added)
	} else if _, inside := repositoryIn(target); added.files.IsDir(inside) {
		local = path.Join(wayUp(dir), d.files.add(added), inside)
	} else {
		return "", fault("there is no directory %s in %s", inside, fetched.Source)
	}
	key, _, isKeyed := strings.Cut(textOf(value), "=")
	switch d.rewrites++; {
	case !strings.HasSuffix(ref.field, "files"):
		key = ""
	case isKeyed:
		key += "="
	default:
		key = path.Base(target) + "="
	}
	value.Value, value.Tag, value.Style = key+local, yaml.NodeTagString, yaml.DoubleQuotedStyle
	return local, nil
}

// wayUp returns the path from a directory to the top.
func wayUp(dir string) string {
	if dir == "." {
		return dir
	}
	return strings.Repeat("../", strings.Count(dir, "/")+1)
}

const leavesRemote = "leads out of what a remote kustomization may read"

// staysInRemote reports whether kustomize would let a remote kustomization in dir name a path: a base may lie anywhere
// in its repository, and a file only below it, whatever the load restrictor.
func (d *disk) staysInRemote(dir, name string) bool {
	top, _, _ := strings.Cut(dir, "/")
	if !d.files.IsDir(name) {
		top = dir
	}
	return name == top || strings.HasPrefix(name, top+"/")
}
