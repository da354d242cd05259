package fleetapi

import (
	"errors"
	"fmt"
	"slices"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// defaultGroup is the target of a bundle that has none.
const defaultGroup = "default"

func (t Target) validate(path tree.Path) error {
	return errors.Join(t.ClusterSelector.validate(path.Key("clusterSelector")),
		t.ClusterGroupSelector.validate(path.Key("clusterGroupSelector")))
}

func (t *Target) matches(cluster *model.Cluster) bool {
	return t.hasCriteria() && t.admitsName(cluster) &&
		t.ClusterSelector.admits(cluster.Labels) && t.admitsGroups(cluster)
}

// matchesAny reports whether a cluster matches one of targets or, if there are none, the default one.
func matchesAny(targets []Target, cluster *model.Cluster) bool {
	for i := range targets {
		if targets[i].matches(cluster) {
			return true
		}
	}
	return len(targets) == 0 && (&Target{ClusterGroup: defaultGroup}).matches(cluster)
}

func (t *Target) hasCriteria() bool {
	return t.ClusterName != "" || t.ClusterSelector != nil || t.ClusterGroup != "" || t.ClusterGroupSelector != nil
}

// matchesAll reports whether the target's only criteria are empty selectors.
func (t *Target) matchesAll() bool {
	return t.hasCriteria() && t.ClusterName == "" && t.ClusterGroup == "" &&
		len(t.ClusterSelector.requirements())+len(t.ClusterGroupSelector.requirements()) == 0
}

func (t *Target) admitsName(cluster *model.Cluster) bool {
	return t.ClusterName == "" || t.ClusterName == cluster.Name || t.ClusterName == cluster.DisplayName()
}

func (t *Target) admitsGroups(cluster *model.Cluster) bool {
	if len(cluster.Groups) == 0 {
		return t.admitsGroup(model.Group{}) // as in Fleet, so that {} and DoesNotExist match
	}
	return slices.ContainsFunc(cluster.Groups, t.admitsGroup)
}

func (t *Target) admitsGroup(group model.Group) bool {
	return (t.ClusterGroup == "" || t.ClusterGroup == group.Name) && t.ClusterGroupSelector.admits(group.Labels)
}

// objection says why t does not match cluster, or returns "" if it does.
func (t *Target) objection(cluster *model.Cluster) string {
	named := slices.IndexFunc(cluster.Groups, func(group model.Group) bool { return group.Name == t.ClusterGroup })
	switch {
	case !t.hasCriteria():
		return "it has no criteria; clusterSelector: {} matches every cluster"
	case !t.admitsName(cluster):
		return fmt.Sprintf("the cluster is not named %q", t.ClusterName)
	case !t.ClusterSelector.admits(cluster.Labels):
		return t.ClusterSelector.objection(cluster.Labels)
	case t.admitsGroups(cluster):
		return ""
	case t.ClusterGroup != "" && named < 0:
		return fmt.Sprintf("the cluster is not in the group %q", t.ClusterGroup)
	case t.ClusterGroup != "":
		return fmt.Sprintf("on the group %q, %s", t.ClusterGroup,
			t.ClusterGroupSelector.objection(cluster.Groups[named].Labels))
	case len(cluster.Groups) == 0:
		return "the cluster is in no group"
	default:
		return "none of the cluster's groups matches clusterGroupSelector"
	}
}
