package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// branchOf returns the branch that a GitRepository follows, or "" if it is pinned to a tag or a commit.
func branchOf(o object) string {
	name, isBranch := strings.CutPrefix(o.text("ref", "name"), "refs/heads/")
	if o.text("ref", "commit") != "" || !isBranch && name+o.text("ref", "semver")+o.text("ref", "tag") != "" {
		return ""
	}
	return cmp.Or(name, o.text("ref", "branch"), "master")
}

// ownBranches returns the branches that the directory at hand may stand for: those that the cluster is bootstrapped
// from. It returns none if nothing tells, and the directory then stands for any.
func (c *cluster) ownBranches() (branches []string) {
	sources := c.bootstrapSources
	usual := finding.ID{Group: sourceGroup, Kind: "GitRepository", Namespace: bootstrapName, Name: bootstrapName}
	if len(sources) == 0 && c.rootsName(usual) {
		sources = []finding.ID{usual}
	}
	for _, id := range sources {
		switch o, isKnown := c.find(id); {
		case id.Kind != "GitRepository":
			return nil
		case !isKnown:
			branches = append(branches, c.installersBranches()...)
		case branchOf(o) == "" || unknown.Of(o.Item.YNode()).In(o.get("ref")):
			return nil
		default:
			branches = append(branches, branchOf(o))
		}
	}
	return branches
}

// rootsName reports whether a Kustomization in a root directory takes its files from a source.
func (c *cluster) rootsName(id finding.ID) bool {
	for _, root := range c.roots {
		for _, item := range root.plain.Items {
			if ref := tree.Get(item.YNode(), "spec", "sourceRef"); ref != nil &&
				c.objectOf(root.plain, item).target(sourceGroup, ref) == id {
				return true
			}
		}
	}
	return false
}

// installersBranches returns what a bootstrap's source that no file defines may follow.
func (c *cluster) installersBranches() (branches []string) {
	for id, objects := range c.objects {
		if id.Group != operatorGroup && id.Group != helmGroup {
			continue
		}
		if ref := tree.Text(syncOf(objects[0].Item), "ref"); ref != "" {
			branches = append(branches, strings.TrimPrefix(ref, "refs/heads/"))
		}
	}
	if len(branches) == 0 {
		return []string{"main", "master"}
	}
	return branches
}

// followsOwnBranch reports whether a GitRepository of this repository has the files that are checked out.
func (c *cluster) followsOwnBranch(o object) bool {
	own := c.branches()
	return branchOf(o) != "" && (len(own) == 0 || slices.Contains(own, branchOf(o)))
}
