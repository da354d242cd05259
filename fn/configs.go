package fn

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/filters/rename"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/scope"
)

// config is a document that drives a run: a Strata, a ManagedResource, or kpt's ConfigMap of arguments.
type config struct {
	item   *yaml.RNode
	source filters.Source
	scope  scope.Scope
	// path is the file of item, or "".
	path string
	// given is set if the config came beside the items, even if it is among them too.
	given bool

	spec     Spec
	template *managed.Resource
}

func (c *config) nodeOverrides(record *filters.Record) nodeoverride.Filter {
	return nodeoverride.Filter{Overrides: c.spec.NodeOverrides, NameReference: c.spec.NameReference, Scope: c.scope, Source: c.source, Record: record}
}

func (c *config) renames(record *filters.Record) rename.Filter {
	return rename.Filter{Rules: c.spec.Renames, NameReference: c.spec.NameReference, Scope: c.scope, Source: c.source, Record: record}
}

// load finds and reads the configs of the run, in the order in which they act: deepest directory first, then by path.
func (j *job) load(items []*yaml.RNode) error {
	j.configs = nil
	candidates := slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool { return !IsConfig(item) || j.inputs[item] == overlayFile })
	for _, given := range j.Configs {
		c := j.newConfig(given)
		c.given = true
		if _, searched := j.twins[given]; !searched {
			j.twins[given] = j.twinOf(given, candidates)
		}
		if twin := j.twins[given]; twin != nil { // an overlay may patch the item
			c.item, c.path, c.source = twin, j.Record.Origin(twin).Path, j.Record.Origin(twin).Source
		}
		j.configs = append(j.configs, c)
		candidates = slices.DeleteFunc(candidates, func(item *yaml.RNode) bool {
			duplicate := j.sourced[item] && isSameConfig(item, given)
			if duplicate {
				j.inputs[item] = configFile
			}
			return duplicate || item == c.item
		})
	}
	for _, item := range candidates {
		if !host.IsStrata(item) || !j.onlyGivenStrata || j.sourced[item] {
			j.configs = append(j.configs, j.newConfig(item))
		}
	}

	var faults []error
	for _, c := range j.configs {
		j.inputs[c.item] = configFile
		faults = append(faults, j.parse(c))
	}
	slices.SortStableFunc(j.configs, func(a, b *config) int {
		return cmp.Or(b.scope.Depth()-a.scope.Depth(), cmp.Compare(a.path, b.path))
	})
	return errors.Join(faults...)
}

func (j *job) newConfig(item *yaml.RNode) *config {
	origin := j.Record.Origin(item)
	return &config{item: item, source: origin.Source, path: origin.Path, scope: scope.Of(origin.Path)}
}

// twinOf finds a given config among the items, where most hosts send it too, though not always with the same path.
func (j *job) twinOf(given *yaml.RNode, items []*yaml.RNode) *yaml.RNode {
	var twin *yaml.RNode
	for _, item := range items {
		if isSameConfig(item, given) && (twin == nil || j.Record.Origin(item).Path == j.Record.Origin(given).Path) {
			twin = item
		}
	}
	return twin
}

func isSameConfig(a, b *yaml.RNode) bool {
	return filters.IDOf(a) == filters.IDOf(b) && tree.Equal(tree.Get(a.YNode(), "spec"), tree.Get(b.YNode(), "spec"))
}

func (j *job) parse(c *config) (err error) {
	switch {
	case host.IsStrata(c.item):
		var parsed Config
		parsed, err = ParseConfig(c.item, j.Record)
		c.spec = parsed.Spec
	case host.IsManagedResource(c.item):
		var template managed.Resource
		if template, err = managed.Parse(c.item, j.Record); IsConfig(c.item) {
			c.template = &template
		}
	case isConfigMap(c.item):
		c.spec, err = parseArguments(c.item)
		err = j.Record.Locate(c.item, err)
	default:
		err = j.Record.Messagef(c.item, "kind", "a config must be a Strata, a ManagedResource or a ConfigMap of arguments, not %s",
			cmp.Or(manifest.Kind(c.item), "a document with no kind"))
	}
	if c.spec.GlobalScope {
		c.scope = c.scope.Global()
	}
	if c.spec.Source != "" && (!c.given || j.renderSource == nil) {
		err = j.Record.Messagef(c.item, "spec.source", "only the functionConfig of the strata program can read a directory")
	}
	return err
}

// settlePolicy takes the policy from the configs, unless the caller has set one. The strictest counts.
func (j *job) settlePolicy() {
	for _, policy := range []filters.Policy{filters.Strict, filters.Lenient} {
		if j.Record.Policy == "" && slices.ContainsFunc(j.configs, func(c *config) bool { return c.spec.Warnings == policy }) {
			j.Record.Policy = policy
		}
	}
}
