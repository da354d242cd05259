package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	maxBundles = 10_000
	// maxRepeats is how often a chain of parents may build one path, as it can with other variables each time.
	maxRepeats = 3
)

// cluster is what is known of one cluster after some builds.
type cluster struct {
	*repository
	roots   []root
	built   map[string]source.Built // by bundle
	objects map[finding.ID][]source.Object
	changes map[*yaml.RNode][]filters.Change
	// bootstrapSources are those that the roots come from, and so are the repository at hand.
	bootstrapSources []finding.ID
	controllers      controllers
	// branches is ownBranches, worked out once the roots have their nodes.
	branches func() []string
	// storeNames is namesOfStores, worked out once.
	storeNames func() map[string]storeNames

	nodes    []*node
	byID     map[string]*node
	warnings []finding.Finding
}

// node is a bundle in the tree of those that make each other.
type node struct {
	*source.Bundle
	// object is zero for a root that has none.
	object object
	parent *node
	// builds names what it is built from.
	builds string
	// lacksSource is the kind of its source, if the cluster does not have that.
	lacksSource string
	// lacksObject is set if the cluster does not have an object that gives it variables.
	lacksObject bool
}

func (r *repository) newCluster(roots []root, built []source.Built) *cluster {
	c := &cluster{
		repository: r, roots: roots, built: map[string]source.Built{}, byID: map[string]*node{},
		changes: map[*yaml.RNode][]filters.Change{}, warnings: slices.Clip(r.warnings),
	}
	for _, b := range built {
		c.built[b.ID] = b
	}
	// What the roots hold is known even while a root has not been built, or cannot be.
	for _, root := range roots {
		built = append(slices.Clip(built), root.plain)
	}
	indexed := map[*filters.Record]bool{}
	for _, b := range built {
		for i := 0; !indexed[b.Record] && i < len(b.Record.Changes); i++ {
			change := b.Record.Changes[i]
			c.changes[change.Item] = append(c.changes[change.Item], change)
		}
		indexed[b.Record] = true
	}
	c.objects = source.ObjectsOf(built)
	c.controllers, c.branches = controllersAmong(c.objects), sync.OnceValue(c.ownBranches)
	c.storeNames = sync.OnceValue(c.namesOfStores)
	return c
}

func (c *cluster) objectOf(b source.Built, item *yaml.RNode) object {
	found := source.Object{Item: item, ID: manifest.IDOf(item), Source: b.Record.Origin(item).Source, From: b.Bundle}
	return newObject(found, c.changes[item])
}

// find returns an object of the cluster's bundles, or else of the --clusters files.
func (c *cluster) find(id finding.ID) (object, bool) {
	if found := c.objects[id]; len(found) > 0 {
		return newObject(found[0], c.changes[found[0].Item]), true
	}
	if listed, isListed := c.Listed(id); isListed {
		return newObject(listed, nil), true
	}
	return object{}, false
}

// plan returns the roots, and below each the bundles that its output names.
func (c *cluster) plan() source.Plan {
	var tops []*node
	for _, root := range c.roots {
		tops = append(tops, c.rootNode(root))
	}
	for _, top := range tops {
		c.add(top)
	}
	c.implyControllers(tops[0])
	c.postpone()
	unbuilt := c.unbuilt()
	c.excuseMissingSources(unbuilt)
	plan := source.Plan{
		Warnings: c.warnings, Doubts: append(c.dependencyFindings(unbuilt), c.slips()...),
		MayOverlap: true, InfersAPIs: true,
	}
	for _, n := range c.nodes {
		plan.Bundles = append(plan.Bundles, n.Bundle)
	}
	return plan
}

func (c *cluster) rootNode(root root) *node {
	if root.bootstrap == nil {
		return &node{Bundle: root.plain.Bundle, builds: root.dir.Path}
	}
	k := c.objectOf(root.plain, root.bootstrap)
	c.bootstrapSources = append(c.bootstrapSources, k.target(sourceGroup, k.get("sourceRef")))
	n := c.newNode(k, nil)
	c.imply(n, k.target(sourceGroup, k.get("sourceRef")))
	c.describeKustomization(n, pathInSource(k.ownPath()), []mount{c.bootstrapMount(k)})
	return n
}

// add takes a bundle, unless the cluster has it already, and then those that its output names.
func (c *cluster) add(n *node) {
	if c.byID[n.ID] != nil {
		return
	}
	c.nodes, c.byID[n.ID] = append(c.nodes, n), n
	if fault, isEndless := c.endless(n); isEndless {
		n.fail(fault)
		return
	}
	b := c.built[n.ID]
	for _, item := range b.Items {
		id := manifest.IDOf(item)
		describe := c.describerOf(id)
		// The API server refuses any other name, which a check says.
		if describe == nil || c.byID[bundleID(id)] != nil || !host.IsResource(item) || !isValid(id) {
			continue
		}
		switch o := c.objectOf(b, item); {
		case o.get("kubeConfig") != nil:
			c.warnings = append(c.warnings, o.notFollowed("its kubeConfig sends the output to another cluster"))
		default:
			child := c.newNode(o, n)
			describe(child)
			child.keepWithParent()
			c.add(child)
		}
	}
}

// describerOf returns what fills in the bundle of an object, or nil if the object makes none.
func (c *cluster) describerOf(id finding.ID) func(*node) {
	switch id.Group + "/" + id.Kind {
	case kustomizeGroup + "/Kustomization":
		return c.followKustomization
	case helmGroup + "/HelmRelease":
		return c.followRelease
	case operatorGroup + "/ResourceSet":
		return func(n *node) { n.fail(n.object.notFollowed("a ResourceSet is filled in by the Flux Operator")) }
	default:
		return nil
	}
}

func isValid(id finding.ID) bool {
	return len(content.IsDNS1123Subdomain(id.Name)) == 0 && len(content.IsDNS1123Label(cmp.Or(id.Namespace, "a"))) == 0
}

func (c *cluster) newNode(o object, parent *node) *node {
	n := &node{object: o, parent: parent, Bundle: &source.Bundle{
		Bundle: model.Bundle{
			ID: bundleID(o.ID), Name: o.ID.String(), Source: o.Source, Home: c.Folder.Source("."), Deployed: true,
		},
		Inputs: &build.Inputs{Dir: ".", Policy: c.policy},
	}}
	if parent != nil {
		n.Parents = append(slices.Clip(parent.Parents), parent.ID)
	}
	return n
}

// imply says that references may name an object, though no bundle holds it.
func (c *cluster) imply(n *node, id finding.ID) {
	if c.objects[id] != nil {
		return
	}
	n.Implied = append(n.Implied, yaml.NewRNode(tree.FromValue(map[string]any{
		"apiVersion": path.Join(id.Group, "v1"), "kind": id.Kind,
		"metadata": map[string]any{"name": id.Name, "namespace": id.Namespace},
	})))
}

func (n *node) fail(faults ...finding.Finding) {
	n.Inputs = &build.Inputs{Steps: n.Inputs.Steps, Faults: slices.Concat(n.Inputs.Faults, faults)}
}

// endless refuses a bundle whose parents keep making their like, and any past the limit.
func (c *cluster) endless(n *node) (fault finding.Finding, isEndless bool) {
	var chain []string
	repeats := 0
	for above := n; above != nil; above = above.parent {
		chain = append(chain, above.Name)
		if above.builds == n.builds && n.builds != "" {
			repeats++
		}
	}
	slices.Reverse(chain)
	text := "bundles make each other without end: " + strings.Join(chain, " -> ")
	if repeats <= maxRepeats {
		text = fmt.Sprintf("the cluster is past the limit of %d bundles", maxBundles)
	}
	return n.Source.Messagef(n.object.ID, "", "%s", text), repeats > maxRepeats || len(c.nodes) > maxBundles
}

// postpone spares a Kustomization a build with unknown variables, while others that may bring them are still to come.
func (c *cluster) postpone() {
	isNew := func(n *node) bool {
		_, isBuilt := c.built[n.ID]
		return !isBuilt && !n.Inputs.HasChart()
	}
	if !slices.ContainsFunc(c.nodes, func(n *node) bool { return isNew(n) && !n.lacksObject }) {
		return
	}
	for _, n := range c.nodes {
		if isNew(n) && n.lacksObject {
			n.Inputs = nil
		}
	}
}

// excuseMissingSources makes a missing source no fault where a failed bundle may bring it, or it is accepted.
func (c *cluster) excuseMissingSources(unbuilt unbuilt) {
	for _, n := range c.nodes {
		if n.lacksSource != "" && (unbuilt.mayBring(n.lacksSource) || c.Accepts(n.Inputs.Faults[0])) {
			n.Inputs.Faults[0] = n.object.notFollowed("its source is not among the resources that could be rendered")
		}
	}
}
