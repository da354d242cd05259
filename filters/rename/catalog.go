package rename

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/variant"
)

// resource is an item that rules can select, as it was before the filter that is running.
type resource struct {
	item *yaml.RNode
	// id has the installation's namespace if the item states none.
	id       filters.ID
	history  []host.PreviousID
	position int
}

// catalog holds the resources for all the filters of a sequence.
type catalog struct {
	items  []*yaml.RNode
	all    []*resource
	scopes kinds.Scopes
	// inBuild is set if kustomize keeps earlier names on the items. Each filter then reads them all.
	inBuild bool
	// copies has the copies that node overrides have made of each ConfigMap and Secret.
	copies map[*yaml.RNode][]*resource

	// The indexes are nil if one pass over all is as cheap. A resource stays listed under its old names.
	byDir      map[string][]*resource
	byName     map[kindName][]*resource
	byIdentity map[filters.ID][]*resource
}

type kindName struct{ kind, name string }

func newCatalog(items []*yaml.RNode, f Filter, indexed bool) *catalog {
	c := &catalog{items: items, all: make([]*resource, 0, len(items)), copies: map[*yaml.RNode][]*resource{}}
	originals := variant.Originals(items)
	resources := make([]resource, 0, len(items))
	definitions := slices.Clone(f.Installation.Definitions)
	for _, item := range items {
		if id := manifest.IDOf(item); id.Name != "" && host.IsResource(item) {
			resources = append(resources, resource{item, id, host.History(item), len(resources)})
			if manifest.IsCRD(item) {
				definitions = append(definitions, item)
			}
		}
	}
	c.scopes = kinds.ScopesOf(definitions)
	for i := range resources {
		r := &resources[i]
		if f.Installation.Namespace != "" && !c.scopes.ClusterScoped(r.id.Group, r.id.Kind) {
			r.id.Namespace = cmp.Or(r.id.Namespace, f.Installation.Namespace)
		}
		c.inBuild = c.inBuild || r.history != nil || host.FromKustomizeBuild(r.item)
		c.all = append(c.all, r)
		for _, original := range originals[r.item] {
			c.copies[original] = append(c.copies[original], r)
		}
	}
	if indexed && !c.inBuild {
		c.index(f.Record)
	}
	return c
}

func (c *catalog) index(record *filters.Record) {
	c.byDir, c.byName, c.byIdentity = map[string][]*resource{}, map[kindName][]*resource{}, map[filters.ID][]*resource{}
	for _, r := range c.all {
		file := path.Clean(strings.ReplaceAll(record.Origin(r.item).Path, `\`, "/"))
		for end := range len(file) {
			if file[end] == '/' {
				c.byDir[file[:end]] = append(c.byDir[file[:end]], r)
			}
		}
		c.list(r)
	}
}

func (c *catalog) list(r *resource) {
	name, identity := kindName{r.id.Kind, r.id.Name}, c.identity(r.id, r.id.Name)
	c.byName[name] = append(c.byName[name], r)
	c.byIdentity[identity] = append(c.byIdentity[identity], r)
}

// identity returns what the API server would know a resource by if it had that name.
func (c *catalog) identity(id filters.ID, name string) filters.ID {
	id.Name, id.Namespace = name, effective(id.Namespace)
	if c.scopes.ClusterScoped(id.Group, id.Kind) {
		id.Namespace = ""
	}
	return id
}

// candidates returns resources among which are all that f selects within its scope.
func (c *catalog) candidates(f Filter) []*resource {
	switch {
	case c.byDir == nil:
		return c.all
	case f.Scope.Dir() != ".":
		return c.byDir[f.Scope.Dir()]
	case slices.ContainsFunc(f.Rules, func(rule Rule) bool { return rule.Name == "" }):
		return c.all
	}
	var found []*resource
	for _, rule := range f.Rules {
		found = append(found, c.byName[kindName{rule.Kind, rule.Name}]...)
	}
	return inInputOrder(found)
}

// rivals returns resources among which are all that can stand in the way of plans.
func (c *catalog) rivals(plans []plan) []*resource {
	if c.byDir == nil || slices.ContainsFunc(plans, func(p plan) bool { return p.id.Kind == "Namespace" }) {
		return c.all
	}
	var found []*resource
	for _, p := range plans {
		found = append(found, c.byIdentity[c.identity(p.id, p.name)]...)
	}
	return inInputOrder(found)
}

// update takes in the names that plans have given, for the next filter.
func (c *catalog) update(plans []plan) {
	for _, p := range plans {
		p.id.Name = p.name
		if c.byDir != nil {
			c.list(p.resource)
		}
	}
	if c.inBuild {
		for _, r := range c.all {
			r.history = host.History(r.item)
		}
	}
}

func inInputOrder(resources []*resource) []*resource {
	slices.SortFunc(resources, func(a, b *resource) int { return a.position - b.position })
	return slices.Compact(resources)
}
