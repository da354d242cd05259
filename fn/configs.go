package fn

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/krm/undo"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// config is a document that drives a run: a Strata, a ManagedResource, or kpt's ConfigMap of arguments.
type config struct {
	item *yaml.RNode
	// given is the document as it came beside the items, or nil. It may be among them too, and item is then that one.
	given *yaml.RNode

	source filters.Source
	scope  scope.Scope
	// id names it in the annotation of a run in place.
	id string

	spec     Spec
	template *managed.Resource
}

// findConfigs returns the configs of the run, unread. Most hosts send a given one among the items too.
func (j *job) findConfigs(items []*yaml.RNode) []*config {
	candidates := slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool {
		return !host.IsConfig(item) || j.inputs[item]
	})
	var configs []*config
	for _, given := range j.Configs {
		c := &config{item: given, given: given}
		for _, item := range candidates {
			if isSameConfig(item, given) &&
				(c.item == given || j.Record.Origin(item).Path == j.Record.Origin(given).Path) {
				c.item = item
			}
		}
		configs = append(configs, c)
		candidates = slices.DeleteFunc(candidates, func(item *yaml.RNode) bool { return item == c.item })
	}
	for _, item := range candidates {
		if !host.IsStrata(item) || !j.onlyGivenStrata {
			configs = append(configs, &config{item: item})
		}
	}
	return configs
}

func isSameConfig(a, b *yaml.RNode) bool {
	return manifest.IDOf(a) == manifest.IDOf(b) && tree.Equal(tree.Get(a.YNode(), "spec"), tree.Get(b.YNode(), "spec"))
}

// load reads configs and adds them to the run's, which are in the order in which they act: deepest
// directory first, then by path.
func (j *job) load(configs []*config) error {
	var faults []error
	for _, c := range configs {
		j.inputs[c.item] = true
		faults = append(faults, j.parse(c))
	}
	j.configs = append(j.configs, configs...)
	slices.SortStableFunc(j.configs, func(a, b *config) int {
		return cmp.Or(b.scope.Depth()-a.scope.Depth(),
			cmp.Compare(j.Record.Origin(a.item).Path, j.Record.Origin(b.item).Path))
	})
	return errors.Join(faults...)
}

func (j *job) parse(c *config) (err error) {
	origin := j.Record.Origin(c.item)
	c.source, c.id = origin.Source, undo.IDOf(origin.Path, c.item)
	switch {
	case host.IsStrata(c.item):
		var parsed Config
		parsed, err = ParseConfig(c.item, j.Record)
		c.spec = parsed.Spec
	case host.IsManagedResource(c.item):
		var template managed.Resource
		if template, err = managed.Parse(c.item, j.Record); host.IsConfig(c.item) {
			c.template = &template
		}
	case host.IsConfigMap(c.item):
		c.spec, err = parseArguments(c.item)
		err = j.Record.Locate(c.item, err)
	default:
		err = j.Record.Messagef(c.item, "kind",
			"a config must be a Strata, a ManagedResource or a ConfigMap of arguments, not %s",
			cmp.Or(manifest.Kind(c.item), "a document with no kind"))
	}
	// A host may send a given config with another path than its twin among the items has.
	origin.Path = j.Record.Origin(cmp.Or(c.given, c.item)).Path
	if c.scope = scope.Of(origin.Path); c.spec.GlobalScope {
		c.scope = c.scope.Global()
	}
	j.Record.Request(c.spec.Warnings)
	j.Record.Accept(selection.Scoped(c.spec.Accept, c.scope, origin)...)
	switch {
	case c.spec.Source != "" && (c.given == nil || j.renderSource == nil):
		return j.Record.Messagef(c.item, "spec.source",
			"only the functionConfig of the strata program can read a directory")
	case c.spec.Check && j.Check == nil:
		return j.Record.Messagef(c.item, "spec.check",
			"only the strata program holds Kubernetes' validation; a Go program must set Check")
	}
	return err
}
