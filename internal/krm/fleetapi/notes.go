package fleetapi

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Notes returns the warnings about a bundle's settings that hold on every cluster:
// what Fleet would reject, ignore or lose.
func (c Config) Notes() []finding.Finding {
	notes := slices.Concat(c.notes, c.rejectedNames(), c.Options.rejectedNames(""), c.rejectedDependencies())
	for _, target := range c.allTargets() {
		notes = append(notes, target.withoutCriteria()...)
	}
	for i := range c.count() {
		if customization := c.customization(i); !customization.place().FromStrata() {
			path := c.pathOf(i)
			notes = slices.Concat(notes, customization.rejectedNames(path), c.lostOptions(customization, path))
		}
	}
	return notes
}

// placedTarget is a target with its place in fleet.yaml, in a Strata config or in a GitRepo.
type placedTarget struct {
	*Target
	place Place
	path  tree.Path
}

func (c *Config) allTargets() []placedTarget {
	targets := placeTargets(c.OverrideTargets, "overrideTargets")
	for i := range c.count() {
		customization := c.customization(i)
		targets = append(targets, placedTarget{&customization.Target, customization.place(), c.pathOf(i)})
	}
	return targets
}

func placeTargets(targets []Target, path tree.Path) []placedTarget {
	placed := make([]placedTarget, len(targets))
	for i := range targets {
		placed[i] = placedTarget{&targets[i], Place{Line: targets[i].Line}, path.Index(i)}
	}
	return placed
}

func (c *Config) pathOf(i int) tree.Path {
	switch {
	case i < len(c.Targets):
		return tree.Path("targets").Index(i)
	case c.customization(i).place().FromStrata():
		return "spec.targetCustomizations"
	default:
		return tree.Path("targetCustomizations").Index(i - len(c.Targets))
	}
}

func (t placedTarget) withoutCriteria() []finding.Finding {
	if t.hasCriteria() {
		return nil
	}
	subject := "this entry"
	if t.Name != "" {
		subject = fmt.Sprintf("%q", t.Name)
	}
	text := subject + " has no criteria, so it matches no cluster; clusterSelector: {} matches every cluster"
	return []finding.Finding{t.place.warning(t.path, text, finding.NoCriteria)}
}

func (c *Config) rejectedNames() []finding.Finding {
	var notes []finding.Finding
	if c.Name != "" { // it names the Bundle, and is the value of a label
		causes := append(content.IsDNS1123Subdomain(c.Name), content.IsLabelValue(c.Name)...)
		notes = rejectIf(causes, tree.Get(c.node, "name"), "name", c.Name,
			"a Bundle's name, which has at most 63 lower-case letters, digits, - and .")
	}
	for key, value := range tree.Pairs(c.Labels) {
		path := tree.Keys("labels", key.Value)
		notes = append(notes, rejectIf(content.IsLabelKey(key.Value), key, path, key.Value, "a label key")...)
		notes = append(notes, rejectIf(content.IsLabelValue(tree.Text(value)), value, path, value.Value,
			"a label value")...)
	}
	return notes
}

func (o *Options) rejectedNames(path tree.Path) []finding.Finding {
	if o.Helm == nil || o.Helm.ReleaseName == "" {
		return nil
	}
	name := o.Helm.ReleaseName
	causes := content.IsDNS1123Subdomain(name)
	if len(name) > maxReleaseName {
		causes = append(causes, "too long")
	}
	return rejectIf(causes, tree.Get(o.node, "helm", "releaseName"), path.Key("helm").Key("releaseName"), name,
		"a release name, which has at most 53 lower-case letters, digits, - and .")
}

func rejectIf(causes []string, n *yaml.Node, path tree.Path, value, what string) []finding.Finding {
	if len(causes) == 0 {
		return nil
	}
	return rejections(tree.Errorf(n, path, "%q is not %s", value, what))
}

// lostOptions notes the options of a customization that do not have their effect in Fleet.
func (c *Config) lostOptions(customization *Customization, path tree.Path) []finding.Finding {
	var notes []finding.Finding
	note := func(text string, keys ...string) {
		own := layer{customization.node, customization.place()}
		field, place := path, own.placeOf(tree.Get(own.node, keys...))
		for _, key := range keys {
			field = field.Key(key)
		}
		notes = append(notes, place.warning(field, text, finding.FleetOptions))
	}
	own := c.options()
	for i, o := range customization.options() {
		switch top := own[i].value; {
		case o.value == nil || tree.Equal(o.value, top):
		case isZero(o.value) && isZero(top) && o.keys[0] != "createNamespace":
		case o.merge == nil:
			note("Fleet takes this key only from the top of the file, and ignores it in a customization", o.keys...)
		case tree.JSON(o.value) == "false":
			note("a customization cannot turn this off in Fleet; turn it on in the customizations that need it",
				o.keys...)
		}
	}
	if !customization.matchesAll() {
		const text = "Fleet puts these on the namespace of every cluster, whether or not the customization matches"
		if !isZero(customization.NamespaceLabels) {
			note(text, "namespaceLabels")
		}
		if !isZero(customization.NamespaceAnnotations) {
			note(text, "namespaceAnnotations")
		}
	}
	return notes
}

// UnknownGroups notes each target of a bundle that names a group which the inventory lacks.
func (inventory Inventory) UnknownGroups(c Config) []finding.Finding {
	if len(inventory.Clusters) == 0 {
		return nil
	}
	var notes []finding.Finding
	for _, target := range c.allTargets() {
		// GitRepos in several namespaces may share a file, so a group of any namespace will do.
		notes = append(notes, inventory.unknownGroup(target, "")...)
	}
	return notes
}

// NotesOn returns the warnings about one of the GitRepos, at lines of its file.
func (inventory Inventory) NotesOn(repo *GitRepo) []finding.Finding {
	var notes []finding.Finding
	for _, target := range placeTargets(repo.Targets, "spec.targets") {
		notes = slices.Concat(notes, target.withoutCriteria(), inventory.unknownGroup(target, repo.Namespace))
	}
	hasURL := func(other *GitRepo) bool { return other.URL != "" || other == repo }
	first := inventory.GitRepos[slices.IndexFunc(inventory.GitRepos, hasURL)]
	if repo.URL != "" && first.repository() != repo.repository() {
		text := fmt.Sprintf("is %s, but that of the GitRepo %s is %s, and one directory is rendered for both; give "+
			"only its own GitRepos",
			repo.repository(), first, first.repository())
		notes = append(notes, tree.Errorf(tree.Get(repo.spec, "repo"), "spec.repo", "%s", text).WithCode(
			finding.OtherRepository))
	}
	return notes
}

// LacksDefaultGroup notes a GitRepo with no targets, if there is no group for the one that Fleet gives it.
func (inventory Inventory) LacksDefaultGroup(c Config) []finding.Finding {
	if c.repo == nil || len(c.repo.Targets) > 0 || c.OverrideTargets != nil {
		return nil
	}
	if slices.Contains(inventory.groupNames(c.repo.Namespace), defaultGroup) {
		return nil
	}
	const text = `with none, Fleet deploys to the group "default", and there is no such ClusterGroup`
	return []finding.Finding{Place{Line: c.repo.Line}.warning("spec.targets", text, finding.UnknownGroup)}
}

func (inventory Inventory) unknownGroup(target placedTarget, namespace string) []finding.Finding {
	if target.ClusterGroup == "" {
		return nil
	}
	known := inventory.groupNames(namespace)
	if slices.Contains(known, target.ClusterGroup) {
		return nil
	}
	text := fmt.Sprintf("there is no ClusterGroup %q, so this matches no cluster; %s", target.ClusterGroup,
		structs.Suggest(target.ClusterGroup, known))
	return []finding.Finding{target.place.warning(target.path.Key("clusterGroup"), text, finding.UnknownGroup)}
}

// groupNames returns the names of the groups in a namespace, or for "" in all.
func (inventory Inventory) groupNames(namespace string) []string {
	var names []string
	for _, own := range slices.Sorted(maps.Keys(inventory.groups)) {
		if namespace == "" || own == "" || own == namespace {
			for _, group := range inventory.groups[own] {
				names = append(names, group.Name)
			}
		}
	}
	return names
}
