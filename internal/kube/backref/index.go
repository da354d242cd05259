package backref

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref/internal/crd"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Index knows resources by the names that they had when it was made, and by
// those that they had earlier in a kustomize build. It is safe for concurrent use.
type Index struct {
	scopes     kinds.Scopes
	schemas    crd.Schemas
	meanings   map[crd.Field]crd.Meaning // filled by the walkers of a Tracker
	namespace  string                    // of the resources that state none
	entries    []*entry
	byItem     map[*yaml.RNode]*entry
	classes    []*class
	byKind     map[string][]*class
	byResource map[string][]*class
	last       map[address]int32 // the end of each chain in links, counted from 1
	links      []link
	// hasHistory is set if kustomize keeps earlier names on the resources.
	hasHistory bool
	// renamed is set once links hold names that resources have given up.
	renamed bool
	// distinct is set during a round of renames, and holds what withoutRepeats has returned.
	distinct map[address][]*entry
}

// class is a kind of resource that the input has.
type class struct {
	group, kind   string
	clusterScoped bool
}

type entry struct {
	item     *yaml.RNode
	class    *class
	id       filters.ID // before any move
	inBuild  bool       // kustomize build sent it
	history  []host.PreviousID
	move     *Move
	newName  string // that move gave; the next round may have renamed item again
	position int
	path     string // of its origin, once that has been looked up
}

// placedID is id without the namespace that a cluster-scoped resource may state to no effect.
func (e *entry) placedID() filters.ID {
	id := e.id
	if e.class.clusterScoped {
		id.Namespace = ""
	}
	return id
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

// NewIndex indexes the items for which host.IsResource holds.
func NewIndex(items []*yaml.RNode) *Index { return NewIndexIn(Installation{}, items) }

// newIndex knows a moved item by its old name.
func newIndex(in Installation, items []*yaml.RNode, moves []Move) *Index {
	x := &Index{
		namespace:  in.Namespace,
		entries:    make([]*entry, 0, len(items)),
		byItem:     make(map[*yaml.RNode]*entry, len(items)),
		byKind:     map[string][]*class{},
		byResource: map[string][]*class{},
		meanings:   map[crd.Field]crd.Meaning{},
		last:       make(map[address]int32, 2*len(items)),
		links:      make([]link, 0, 2*len(items)),
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		if !host.IsResource(item) {
			continue
		}
		e, id := &entries[i], manifest.IDOf(item)
		*e = entry{item: item, id: id, inBuild: host.FromKustomizeBuild(item), history: host.History(item), position: i}
		x.entries, x.byItem[item] = append(x.entries, e), e
		x.hasHistory = x.hasHistory || e.inBuild || e.history != nil
	}
	for _, move := range moves {
		if e := x.byItem[move.Item]; e != nil {
			e.id.Name = move.OldName
		}
	}
	definitions := slices.Concat(in.Definitions, manifest.CRDsAmong(items))
	x.scopes, x.schemas = kinds.ScopesOf(definitions), crd.SchemasOf(definitions)
	plurals := definedPlurals(definitions)
	for _, e := range x.entries {
		e.class = x.classOf(e.id, plurals)
		if !e.class.clusterScoped {
			e.id.Namespace = cmp.Or(e.id.Namespace, x.namespace)
		}
		x.add(e)
	}
	return x
}

func (x *Index) add(e *entry) {
	for i := range len(e.history) + 1 {
		name := e.id.Name
		if i > 0 {
			name = e.history[i-1].Name
		}
		x.link(address{class: e.class, namespace: anyNamespace, name: name}, e)
		if e.class.clusterScoped {
			continue
		}
		x.link(address{e.class, e.id.Namespace, name, false}, e)
		for _, previous := range e.history {
			x.link(address{e.class, previous.Namespace, name, true}, e)
		}
	}
}

// rename makes a moved resource, which must have no history, known by its new name alone.
func (x *Index) rename(e *entry) {
	e.id.Name, e.move = e.newName, nil
	x.renamed = true
	x.add(e)
}

func (x *Index) link(at address, e *entry) {
	if last := x.last[at]; last == 0 || x.links[last-1].entry != e {
		x.links = append(x.links, link{e, last})
		x.last[at] = int32(len(x.links))
	}
}

// at appends the resources at an address to found, in the order of the input.
func (x *Index) at(found []*entry, at address) []*entry {
	if x.distinct != nil && at.namespace == anyNamespace {
		return x.withoutRepeats(found, at)
	}
	return x.allAt(found, at)
}

func (x *Index) allAt(found []*entry, at address) []*entry {
	start := len(found)
	for next := x.last[at]; next > 0; next = x.links[next-1].previous {
		if e := x.links[next-1].entry; !x.renamed || e.id.Name == at.name {
			found = append(found, e)
		}
	}
	slices.Reverse(found[start:])
	if x.renamed {
		found = found[:start+len(inInputOrder(found[start:]))]
	}
	return found
}

// withoutRepeats leaves out the resources that would tell a round of renames nothing new about a name.
// That keeps a cluster-wide reference cheap where every namespace has that name.
func (x *Index) withoutRepeats(found []*entry, at address) []*entry {
	if known, isKnown := x.distinct[at]; isKnown {
		return append(found, known...)
	}
	start := len(found)
	if found = x.allAt(found, at); len(found)-start < 2 {
		return found
	}
	kept := found[:start+1]
	for _, e := range found[start+1:] {
		last := kept[len(kept)-1].item
		if e.inBuild || manifest.Name(last) != manifest.Name(e.item) ||
			manifest.APIVersion(last) != manifest.APIVersion(e.item) {
			kept = append(kept, e)
		}
	}
	x.distinct[at] = slices.Clone(kept[start:])
	return kept
}

func inInputOrder(entries []*entry) []*entry {
	slices.SortFunc(entries, func(a, b *entry) int { return a.position - b.position })
	return slices.Compact(entries)
}

// walker returns a walker that knows what x knows of the installation.
func (x *Index) walker() *walker {
	return &walker{installedIn: x.namespace, schemas: x.schemas, meanings: x.meanings}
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
		defined := class{group: tree.Text(spec, "group"), kind: tree.Text(spec, "names", "kind")}
		plurals[defined] = tree.Text(spec, "names", "plural")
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
