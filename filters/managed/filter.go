package managed

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/template"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/scope"
)

// Filter adds the results of ManagedResources to the items. It does not remove
// ManagedResources that are among them.
type Filter struct {
	// Resources are rendered in order. Each sees the results of those before it.
	Resources []Resource
	// Lookup supplies the Namespaces and data that the items lack. It may be nil.
	Lookup Lookup
	// Scope limits the Namespaces that are rendered for, and the items that a result may replace.
	Scope scope.Scope
	// HadResults says that results of an earlier run are about to be deleted. A selector that matches no Namespace
	// is then refused, where it would else be a warning.
	HadResults bool
	// Record may be nil. Filters that share one refuse to replace each other's results.
	Record *filters.Record
}

// Validate reports what is wrong with the Resources.
func (f Filter) Validate() error {
	_, err := f.compile()
	return err
}

func (f Filter) compile() ([]*compiled, error) {
	all, faults := make([]*compiled, len(f.Resources)), make([]error, len(f.Resources))
	for i, resource := range f.Resources {
		all[i], faults[i] = resource.compile()
	}
	return all, errors.Join(faults...)
}

// Filter implements kio.Filter. New resources come after the items, by namespace.
func (f Filter) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	return Sequence{Filters: []Filter{f}, Record: f.Record}.Filter(items)
}

// pass is one call of a Sequence: its items so far, and indexes of them.
type pass struct {
	Record *filters.Record
	// Scope, Lookup and HadResults are those of the filter whose turn it is.
	Scope      scope.Scope
	Lookup     Lookup
	HadResults bool

	items       []*yaml.RNode
	scopes      kinds.Scopes
	definitions []*yaml.RNode
	namespaces  []*yaml.RNode
	current     map[filters.ID][]*yaml.RNode
	previous    map[filters.ID][]*yaml.RNode // by the identities that kustomize has changed
	named       map[filters.ID][]*yaml.RNode // by kind and name alone
	madeBy      map[*yaml.RNode]maker
}

// maker is the template that made an item, and the namespace that it ran for if that is known.
type maker struct{ resource, namespace string }

func (m maker) String() string {
	if m.namespace == "" {
		return host.ManagedKind + "/" + m.resource
	}
	return host.ManagedKind + "/" + m.resource + " for namespace " + m.namespace
}

func newPass(record *filters.Record, items []*yaml.RNode) *pass {
	p := &pass{
		Record: record, items: slices.Clip(items), scopes: kinds.ScopesOf(items),
		madeBy:  map[*yaml.RNode]maker{},
		current: map[filters.ID][]*yaml.RNode{}, previous: map[filters.ID][]*yaml.RNode{},
		named: map[filters.ID][]*yaml.RNode{},
	}
	for _, item := range items {
		if !p.isOverlayFile(item) {
			p.index(item)
		}
	}
	for _, change := range record.Changes {
		if change.Stage == filters.Template {
			p.madeBy[change.Item] = maker{resource: change.Layer}
		}
	}
	return p
}

func (p *pass) index(item *yaml.RNode) {
	id := p.canonical(manifest.IDOf(item))
	p.current[id] = append(p.current[id], item)
	name := filters.ID{Kind: id.Kind, Name: id.Name}
	p.named[name] = append(p.named[name], item)
	for _, was := range host.History(item) {
		earlier := p.canonical(filters.ID{Group: id.Group, Kind: was.Kind, Namespace: was.Namespace, Name: was.Name})
		p.previous[earlier] = append(p.previous[earlier], item)
		if earlier.Namespace == corev1.NamespaceDefault { // kustomize's spelling of no namespace too
			earlier.Namespace = ""
			p.previous[earlier] = append(p.previous[earlier], item)
		}
	}
	if manifest.IsCRD(item) {
		p.definitions = append(p.definitions, item)
	}
	if isNamespace(item) && host.IsResource(item) {
		p.namespaces = append(p.namespaces, item)
	}
}

// canonical drops the namespace of a cluster-scoped resource, as the API server does.
func (p *pass) canonical(id filters.ID) filters.ID {
	if p.scopes.ClusterScoped(id.Group, id.Kind) {
		id.Namespace = ""
	}
	return id
}

func (p *pass) inScope(item *yaml.RNode) bool { return p.Scope.Contains(p.Record.Origin(item).Path) }

func (p *pass) describe(item *yaml.RNode) string {
	if source := p.Record.Origin(item).Source.String(); source != "" {
		return fmt.Sprintf("%s (%s)", manifest.IDOf(item), source)
	}
	return manifest.IDOf(item).String()
}

func (p *pass) outOfScope(item *yaml.RNode) string {
	return fmt.Sprintf("%s, which is outside the directory %s; move the %s up, or set globalScope", p.describe(item),
		p.Scope.Dir(), host.ManagedKind)
}

// render stops at the first namespace with a fault, since the others would mostly repeat it.
func (p *pass) render(resource Resource, c *compiled) error {
	namespaces, err := p.selected(resource, c)
	if err != nil || len(namespaces) == 0 {
		return err
	}
	data, err := p.load(resource)
	if err != nil {
		return err
	}
	renderer := c.template.NewRenderer()
	for _, namespace := range namespaces {
		results, err := renderer.Render(template.Input{Namespace: *namespace, Data: data})
		if err == nil {
			err = p.placeAll(resource, namespace.Name, results)
		}
		if err != nil {
			return resource.inTemplate(namespace.Name, err)
		}
	}
	return nil
}
