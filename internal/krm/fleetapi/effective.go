package fleetapi

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// mergeRule returns an option's value, given the one so far, which may be nil, and that of a customization.
type mergeRule func(base, custom *yaml.Node) *yaml.Node

// option is a key that Fleet acts on, but that does not choose what is rendered.
type option struct {
	keys  []string
	value *yaml.Node
	// merge is nil if Fleet does not take the key from a customization.
	merge mergeRule
}

// options lists the keys in one order for every o.
func (o *Options) options() []option {
	helm := o.Helm
	if helm == nil {
		helm = &Helm{}
	}
	return []option{
		{[]string{"serviceAccount"}, o.ServiceAccount, replacedIfSet},
		{[]string{"keepResources"}, o.KeepResources, replacedIfSet},
		{[]string{"forceSyncGeneration"}, o.ForceSyncGeneration, replacedIfSet},
		{[]string{"correctDrift"}, o.CorrectDrift, replaced},
		{[]string{"downstreamResources"}, o.DownstreamResources, mergedBy("kind", "name")},
		{
			[]string{"diff", "comparePatches"}, tree.Get(o.Diff, "comparePatches"),
			mergedBy("apiVersion", "kind", "namespace", "name"),
		},
		{[]string{"createNamespace"}, o.CreateNamespace, nil},
		{[]string{"deleteNamespace"}, o.DeleteNamespace, nil},
		{[]string{"deleteCRDResources"}, o.DeleteCRDResources, nil},
		{[]string{"ignore"}, o.Ignore, nil},
		{[]string{"helm", "timeoutSeconds"}, helm.TimeoutSeconds, replacedIfSet},
		{[]string{"helm", "force"}, helm.Force, replacedIfSet},
		{[]string{"helm", "atomic"}, helm.Atomic, replacedIfSet},
		{[]string{"helm", "takeOwnership"}, helm.TakeOwnership, replacedIfSet},
		{[]string{"helm", "waitForJobs"}, helm.WaitForJobs, replacedIfSet},
		{[]string{"helm", "disableDNS"}, helm.DisableDNS, replacedIfSet},
		{[]string{"helm", "maxHistory"}, helm.MaxHistory, nil},
		{[]string{"helm", "skipSchemaValidation"}, flag(helm.SkipSchemaValidation), nil},
		{[]string{"helm", "disableDependencyUpdate"}, flag(helm.DisableDependencyUpdate), nil},
	}
}

func flag(set bool) *yaml.Node {
	if set {
		return tree.FromValue(true)
	}
	return nil
}

func replaced(_, custom *yaml.Node) *yaml.Node { return custom }

// replacedIfSet is why a customization can turn a flag on, and never off.
func replacedIfSet(base, custom *yaml.Node) *yaml.Node {
	if isZero(custom) {
		return base
	}
	return custom
}

// mergedBy merges lists: an element replaces the one with the same values at keys, or else goes last.
func mergedBy(keys ...string) mergeRule {
	return func(base, custom *yaml.Node) *yaml.Node {
		merged := slices.Clone(tree.Items(base))
		for _, item := range tree.Items(custom) {
			isSame := func(other *yaml.Node) bool {
				return !slices.ContainsFunc(keys, func(key string) bool {
					return tree.Text(item, key) != tree.Text(other, key)
				})
			}
			if at := slices.IndexFunc(merged, isSame); at >= 0 {
				merged[at] = item
			} else {
				merged = append(merged, item)
			}
		}
		return tree.List(merged...)
	}
}

func isZero(n *yaml.Node) bool {
	if !tree.IsScalar(n) {
		return tree.IsNull(n) || len(n.Content) == 0
	}
	return slices.Contains([]string{"false", "0", `""`}, tree.JSON(n))
}

// Effective returns the options that Fleet acts on for the cluster, as a map in the shape of fleet.yaml, without
// those at their defaults. The GitRepo's other keys are under gitRepo. It leaves out what only chooses the input:
// paths, targets, customizations, overlays, kustomize.dir and values. The caller must not change it.
func (r Resolution) Effective() *yaml.Node {
	c, effective := &r.config, settings{tree.Map()}
	effective.set(tree.String(r.Namespace.Value), "namespace")
	effective.set(tree.String(r.DefaultNamespace.Value), "defaultNamespace")
	effective.set(c.Labels, "labels")
	effective.set(c.Paused, "paused")
	effective.set(c.DependsOn, "dependsOn")
	effective.set(c.RolloutStrategy, "rolloutStrategy")
	effective.set(c.ImageScans, "imageScans")
	effective.set(c.ofEveryCustomization(func(o *Options) *yaml.Node { return o.NamespaceLabels }), "namespaceLabels")
	annotations := c.ofEveryCustomization(func(o *Options) *yaml.Node { return o.NamespaceAnnotations })
	effective.set(annotations, "namespaceAnnotations")
	effective.setHelm(r.Helm)

	merged := c.options()
	for i, o := range merged {
		merged[i].value = c.repo.override(o)
	}
	for _, applied := range r.Applied {
		for i, custom := range c.customization(applied).options() {
			if custom.merge != nil && custom.value != nil {
				merged[i].value = custom.merge(merged[i].value, custom.value)
			}
		}
	}
	for _, o := range merged {
		effective.set(o.value, o.keys...)
	}
	if c.repo != nil {
		effective.setGitRepo(c.repo)
	}
	return effective.root
}

// ofEveryCustomization merges a map over all customizations, as Fleet does whether or not they match.
func (c *Config) ofEveryCustomization(field func(*Options) *yaml.Node) *yaml.Node {
	merged := tree.Map()
	add := func(o *Options) {
		for key, value := range tree.Pairs(field(o)) {
			tree.Set(merged, key.Value, value)
		}
	}
	add(&c.Options)
	for i := range c.count() {
		add(&c.customization(i).Options)
	}
	return merged
}

// override returns the value that an option at the top of fleet.yaml has under the GitRepo, which may be nil.
func (g *GitRepo) override(o option) *yaml.Node {
	if g == nil {
		return o.value
	}
	own := tree.Get(g.spec, o.keys...)
	switch strings.Join(o.keys, ".") {
	case "forceSyncGeneration":
		return own
	case "serviceAccount", "keepResources", "deleteNamespace":
		return replacedIfSet(o.value, own)
	case "correctDrift":
		if !isZero(tree.Get(own, "enabled")) {
			return own
		}
	}
	return o.value
}

type settings struct{ root *yaml.Node }

func (s settings) set(value *yaml.Node, keys ...string) {
	isDefault := isZero(value)
	if keys[0] == "createNamespace" { // the one flag that is on by default
		isDefault = !isDefault || tree.IsNull(value)
	}
	if !isDefault {
		parent, _ := tree.Ensure(s.root, keys[:len(keys)-1]...) // only maps are put on the way
		tree.Set(parent, keys[len(keys)-1], value)
	}
}

func (s settings) setHelm(helm HelmOptions) {
	s.set(tree.String(helm.Chart.Value), "helm", "chart")
	s.set(tree.String(helm.Repo.Value), "helm", "repo")
	s.set(tree.String(helm.Version.Value), "helm", "version")
	s.set(tree.String(helm.ReleaseName.Value), "helm", "releaseName")
	s.set(flag(helm.DisablePreProcess), "helm", "disablePreProcess")
	objects := tree.List()
	for _, object := range helm.ValuesFrom {
		name := object.Kind + "/" + model.Qualified(object.Namespace, object.Name) + "/" + object.Key
		objects.Content = append(objects.Content, tree.String(strings.TrimSuffix(name, "/")))
	}
	s.set(objects, "helm", "valuesFrom")
}

func (s settings) setGitRepo(repo *GitRepo) {
	for key, value := range tree.Pairs(repo.spec) {
		switch key.Value {
		case "paths", "bundles", "targets", "targetNamespace":
		case "serviceAccount", "keepResources", "deleteNamespace", "correctDrift", "forceSyncGeneration":
			// See override.
		case "paused":
			s.set(value, "paused")
		default:
			s.set(value, "gitRepo", key.Value)
		}
	}
}
