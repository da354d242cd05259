package fleetapi

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// GitRepo says which directories of a repository go to which clusters.
type GitRepo struct {
	Name, Namespace string
	File            string
	Line            int

	// URL is the address of the repository.
	URL string `json:"repo"`
	// Paths are globs of directories that are searched for bundles. None means the root.
	Paths []string `json:"paths"`
	// Bundles, if there are any, are all the bundles, and Paths does not count.
	Bundles         []BundlePath `json:"bundles"`
	Targets         []Target     `json:"targets"`
	TargetNamespace string       `json:"targetNamespace"`

	// HelmSecretName names the Secret with the credentials for charts.
	HelmSecretName string `json:"helmSecretName"`
	// HelmSecretNameForPaths names a Secret with credentials for the charts of each path.
	HelmSecretNameForPaths string `json:"helmSecretNameForPaths"`
	// HelmRepoURLRegex matches the addresses that those credentials may be sent to.
	HelmRepoURLRegex string `json:"helmRepoURLRegex"`

	spec *yaml.Node
}

// BundlePath is a bundle that a GitRepo lists.
type BundlePath struct {
	// Base is its directory.
	Base string `json:"base"`
	// Options is a file, by its path from Base, that stands for fleet.yaml.
	Options string `json:"options"`

	Line int `json:"-"`
}

// String returns "namespace/name", or the name alone.
func (g *GitRepo) String() string { return model.Qualified(g.Namespace, g.Name) }

func readGitRepo(meta metadata, node *yaml.Node) (*GitRepo, error) {
	repo := &GitRepo{Name: meta.Name, Namespace: meta.Namespace, spec: tree.Get(node, "spec")}
	unknown, err := structs.DecodeLoosely(repo.spec, "spec", repo)
	repo.Line = node.Line
	faults := []error{err}
	for _, key := range unknown {
		// The spec has more keys than are read here; its targets and bundles do not.
		if steps, _ := tree.Path(key.Field).Steps(); len(steps) > 2 {
			faults = append(faults, key)
		}
	}
	for i, target := range repo.Targets {
		faults = append(faults, target.validate(tree.Path("spec.targets").Index(i)))
	}
	return repo, errors.Join(faults...)
}

// Reaches reports whether a cluster is in the GitRepo's namespace, as it must be to get any of its bundles.
func (g *GitRepo) Reaches(cluster *model.Cluster) bool {
	return g.Namespace == "" || cluster.Namespace == "" || g.Namespace == cluster.Namespace
}

// Selects reports whether a cluster is among the GitRepo's targets.
func (g *GitRepo) Selects(cluster *model.Cluster) bool {
	return g.Reaches(cluster) && matchesAny(g.Targets, cluster)
}

// schemeAndUser matches what stands before the host in https://me@host/path and in git@host:path.
var schemeAndUser = regexp.MustCompile(`^([a-z+]+://)?([^@/]*@)?`)

// repository returns the URL's last two segments, such as owner/name, which all ways to reach a repository share.
func (g *GitRepo) repository() string {
	address := schemeAndUser.ReplaceAllString(strings.ToLower(g.URL), "")
	owner, name := path.Split(strings.TrimSuffix(strings.TrimRight(strings.ReplaceAll(address, ":", "/"), "/"), ".git"))
	return fmt.Sprintf("%s/%s", path.Base(owner), name)
}
