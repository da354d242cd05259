package argocd

import (
	"errors"
	"regexp"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// reader reads the files that Applications name, each once however many name it. It is for one goroutine.
type reader struct {
	source.Repository
	policy filters.Policy
	// isThis has the answers of IsThis, and valuesFiles what parseValues has made of each file.
	isThis      map[string]bool
	valuesFiles map[*folder.Entry]parsedValues
}

func newReader(repo source.Repository) *reader {
	return &reader{
		Repository: repo, policy: repo.Policy(), isThis: map[string]bool{},
		valuesFiles: map[*folder.Entry]parsedValues{},
	}
}

func (r *reader) isOwn(url string) bool {
	if _, isKnown := r.isThis[url]; !isKnown {
		r.isThis[url] = r.IsThis(url)
	}
	return r.isThis[url]
}

// checkout is a repository at a revision.
type checkout struct {
	*folder.Folder
	// remote is the zero value for the repository at hand.
	remote remotecache.Source
	at     finding.Position
}

var (
	// Argo CD asks git what a revision is. Offline, its spelling must tell a commit or a release from a branch.
	pinned = regexp.MustCompile(`^([0-9a-f]{7,64}|refs/tags/.*|v?\d+(\.\d+)+([-+].*)?|v\d+)$`)
	ranged = regexp.MustCompile(`[*^~<>=| ]|^v?\d+(\.\d+)?\.x$`)
)

// checkout returns the files at a revision. Any branch of the repository at hand is taken to be what is checked out.
func (r *reader) checkout(url, revision string, at finding.Position) (checkout, error) {
	remote := remotecache.Source{Git: url, Ref: revision, Submodules: true}
	switch {
	case strings.HasPrefix(url, "oci://"):
		remote.Git, remote.OCI, remote.Submodules = "", url, false
	case r.isOwn(url) && !pinned.MatchString(revision) && !ranged.MatchString(revision):
		return checkout{Folder: r.Folder}, nil
	}
	if ranged.MatchString(revision) {
		remote.Ref, remote.Semver = "", revision
	} else if revision == "HEAD" {
		remote.Ref = ""
	}
	files, err := r.Builder.Fetched(remote, at)
	if fault, ok := errors.AsType[finding.Finding](err); ok && fault.Code == finding.NotFetched && !r.isOwn(url) &&
		remote.Git != "" {
		fault.Text += "; if it is this repository, give its address with --repo-url"
		err = fault
	}
	return checkout{files, remote, at}, err
}

func (c checkout) isAtHand() bool { return c.remote == remotecache.Source{} }

// within makes a step read the checkout's files.
func (c checkout) within(step build.Step) build.Step {
	if c.isAtHand() {
		return step
	}
	return build.InRemote{Source: c.remote, At: c.at, Steps: []build.Step{step}}
}

// listedClusters returns the cluster Secrets of the --clusters files.
func (r *reader) listedClusters() (listed []registration) {
	for _, item := range r.Inventory.Objects {
		at := finding.Position{File: r.Inventory.FileOf(item), Line: item.YNode().Line}
		if c, isCluster := registrationOf(source.Object{Item: item, ID: manifest.IDOf(item), Source: at}); isCluster {
			listed = append(listed, c)
		}
	}
	return listed
}
