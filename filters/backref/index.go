package backref

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/kinds"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
)

// Index knows resources by the names that they had when it was made, and by
// those that they had earlier in a kustomize build. It is safe for concurrent use.
type Index struct {
	scopes     kinds.Scopes
	entries    []entry
	classes    []*class
	byKind     map[string][]*class
	byResource map[string][]*class
	last       map[address]int32 // the end of each chain in links, counted from 1
	links      []link
}

// class is a kind of resource that the input has.
type class struct {
	group, kind   string
	clusterScoped bool
}

type entry struct {
	item    *yaml.RNode
	class   *class
	id      filters.ID // before any move
	inBuild bool       // kustomize build sent it
	history []host.PreviousID
	move    *Move
}

const anyNamespace = "*"

type address struct {
	class           *class
	namespace, name string
	former          bool // the resource has since left the namespace
}

type link struct {
	entry    *entry
	previous int32
}

// NewIndex indexes the items for which filters.IsResource holds.
func NewIndex(items []*yaml.RNode) *Index { return newIndex(items, nil) }

// newIndex knows a moved item by its old name.
func newIndex(items []*yaml.RNode, moves map[*yaml.RNode]*Move) *Index {
	x := &Index{
		entries:    make([]entry, 0, len(items)),
		byKind:     map[string][]*class{},
		byResource: map[string][]*class{},
		last:       make(map[address]int32, 2*len(items)),
		links:      make([]link, 0, 2*len(items)),
	}
	var definitions []*yaml.RNode
	for _, item := range items {
		id := filters.IDOf(item)
		if id.Kind == "CustomResourceDefinition" {
			definitions = append(definitions, item)
		}
		if !filters.IsResource(item) {
			continue
		}
		e := entry{item: item, id: id, inBuild: host.FromKustomizeBuild(item), history: host.History(item), move: moves[item]}
		if e.move != nil {
			e.id.Name = e.move.OldName
		}
		x.entries = append(x.entries, e)
	}
	x.scopes = kinds.ScopesOf(definitions)
	plurals := definedPlurals(definitions)
	for i := range x.entries {
		e := &x.entries[i]
		e.class = x.classOf(e.id, plurals)
		x.add(e, moves != nil)
	}
	return x
}

func (x *Index) add(e *entry, following bool) {
	for i := range len(e.history) + 1 {
		name := e.id.Name
		if i > 0 {
			name = e.history[i-1].Name
		}
		if everywhere := (address{class: e.class, namespace: anyNamespace, name: name}); !following || !x.repeats(everywhere, e) {
			x.link(everywhere, e)
		}
		if e.class.clusterScoped {
			continue
		}
		x.link(address{e.class, e.id.Namespace, name, false}, e)
		for _, previous := range e.history {
			x.link(address{e.class, previous.Namespace, name, true}, e)
		}
	}
}

// repeats reports whether e would tell Follow nothing new about a name. Leaving
// it out keeps a cluster-wide reference cheap where every namespace has that name.
func (x *Index) repeats(at address, e *entry) bool {
	last := x.last[at]
	if last == 0 || e.inBuild {
		return false
	}
	other := x.links[last-1].entry.item
	return manifest.Name(other) == manifest.Name(e.item) && manifest.APIVersion(other) == manifest.APIVersion(e.item)
}

func (x *Index) link(at address, e *entry) {
	if last := x.last[at]; last == 0 || x.links[last-1].entry != e {
		x.links = append(x.links, link{e, last})
		x.last[at] = int32(len(x.links))
	}
}

// at appends the resources at an address to found, in the order of the input.
func (x *Index) at(found []*entry, at address) []*entry {
	start := len(found)
	for next := x.last[at]; next > 0; next = x.links[next-1].previous {
		found = append(found, x.links[next-1].entry)
	}
	slices.Reverse(found[start:])
	return found
}

func (x *Index) classOf(id filters.ID, plurals map[class]string) *class {
	for _, known := range x.byKind[id.Kind] {
		if known.group == id.Group {
			return known
		}
	}
	plural := plurals[class{group: id.Group, kind: id.Kind}]
	if plural == "" {
		plural = guessPlural(id.Kind)
	}
	c := &class{id.Group, id.Kind, x.scopes.ClusterScoped(id.Group, id.Kind)}
	x.classes = append(x.classes, c)
	x.byKind[id.Kind] = append(x.byKind[id.Kind], c)
	x.byResource[plural] = append(x.byResource[plural], c)
	return c
}

func definedPlurals(definitions []*yaml.RNode) map[class]string {
	plurals := map[class]string{}
	for _, definition := range definitions {
		spec := tree.Get(definition.YNode(), "spec")
		plurals[class{group: tree.Text(spec, "group"), kind: tree.Text(spec, "names", "kind")}] = tree.Text(spec, "names", "plural")
	}
	return plurals
}

// guessPlural is apimachinery's UnsafeGuessKindToResource with more English: that one makes "gatewaies".
func guessPlural(kind string) string {
	name := strings.ToLower(kind)
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	switch {
	case endsIn("ss", "us", "as", "x", "ch", "sh"):
		return name + "es"
	case endsIn("s"): // Endpoints, SecurityContextConstraints
		return name
	case endsIn("y") && !endsIn("ay", "ey", "oy"):
		return name[:len(name)-1] + "ies"
	default:
		return name + "s"
	}
}

// in reports whether c belongs to the group that a reference gives.
func (c *class) in(group string) bool {
	// Kinds that began in the extensions group are still referred to by it, and the other way round.
	movedOut := func(group string) bool { return group == "apps" || group == "networking.k8s.io" || group == "policy" }
	return group == anyGroup || group == c.group ||
		group == "extensions" && movedOut(c.group) || c.group == "extensions" && movedOut(group)
}
