package overlay

import (
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

const howToSupplyFiles = "supply the bundle's own file beside the overlays, " +
	"set buildMetadata: [originAnnotations] in the outermost kustomization, " +
	"or render the bundle with spec.source under generators:"

// unfiled holds the items that have no path, as under `kustomize build` or in a plain stream.
type unfiled struct {
	count int
	// byName has each item under its name and its earlier names.
	byName map[kindName][]*yaml.RNode
	// byHint has items by the file that their Source names, which may be relative to another directory.
	byHint map[string][]*yaml.RNode
}

type kindName struct{ kind, name string }

func (u *unfiled) add(item *yaml.RNode, hint string) {
	if u.count++; u.byName == nil {
		u.byName, u.byHint = map[kindName][]*yaml.RNode{}, map[string][]*yaml.RNode{}
	}
	for _, name := range host.Names(item) {
		key := kindName{manifest.Kind(item), name}
		u.byName[key] = append(u.byName[key], item)
	}
	if hint != "" {
		u.byHint[hint] = append(u.byHint[hint], item)
	}
}

// endingIn returns the items of the only file whose hint ends in name.
func (u *unfiled) endingIn(name string) []*yaml.RNode {
	var found []*yaml.RNode
	for hint, items := range u.byHint {
		if strings.HasSuffix(hint, "/"+name) {
			if found != nil {
				return nil
			}
			found = items
		}
	}
	return found
}

// named returns the unfiled items that a document names.
func (b *bundle) named(document *yaml.Node) []*yaml.RNode {
	id := manifest.IDOf(yaml.NewRNode(document))
	return slices.DeleteFunc(slices.Clone(b.unfiled.byName[kindName{id.Kind, id.Name}]), func(item *yaml.RNode) bool {
		return b.gone(item) || !isNamedBy(item, document)
	})
}

// isNamedBy reports whether item fits the parts of an identity that document gives.
func isNamedBy(item *yaml.RNode, document *yaml.Node) bool {
	named := yaml.NewRNode(document)
	want, have := manifest.IDOf(named), manifest.IDOf(item)
	inNamespace := want.Namespace == "" || want.Namespace == have.Namespace ||
		slices.ContainsFunc(host.History(item), func(id host.PreviousID) bool { return id.Namespace == want.Namespace })
	return inNamespace &&
		(want.Kind == "" || want.Kind == have.Kind) &&
		(manifest.APIVersion(named) == "" || want.Group == have.Group) &&
		(want.Name == "" || slices.Contains(host.Names(item), want.Name))
}

// contentsOf returns the items that are known to be in a file, or nil.
func (b *bundle) contentsOf(name string) *contents {
	if items := b.unfiled.byHint[name]; b.files[name] == nil && items != nil {
		b.file(name, items...)
	}
	in := b.files[name]
	if in != nil {
		in.items = slices.DeleteFunc(in.items, b.gone)
	}
	return in
}

// placeOwnFiles reads the bundle's own files among Files that no item claims.
// Their resources are the unfiled items of the same name, and are added if there are none.
func (b *bundle) placeOwnFiles(names []string) error {
	var faults []error
	for _, name := range names {
		if strings.HasPrefix(name, overlaysDir) || !fleetapi.MayHoldManifests(name) || b.applied[name] ||
			b.contentsOf(name) != nil {
			continue
		}
		own, err := b.read("", name, name)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		resources, err := manifest.Resources(own.documents)
		faults = append(faults, own.source.Locate(filters.ID{}, err))
		b.file(name)
		for _, resource := range resources {
			switch found := b.named(resource.YNode()); len(found) {
			case 0:
				faults = append(faults, b.add(own, resource))
			case 1:
				b.file(name, found[0])
			default:
				faults = append(faults, b.ambiguous(own, resource.YNode(), found))
			}
		}
	}
	return errors.Join(faults...)
}

func (b *bundle) ambiguous(l layer, document *yaml.Node, found []*yaml.RNode) error {
	return l.source.At(document.Line).Messagef(filters.ID{}, "",
		"this could mean any of %s in %s; give the kind, name and namespace of one", listOf(found),
		path.Join(b.Dir, l.target))
}

func listOf(items []*yaml.RNode) string {
	const most = 10
	var ids []string
	for _, item := range items[:min(len(items), most)] {
		ids = append(ids, manifest.IDOf(item).String())
	}
	if len(items) > most {
		ids = append(ids, "...")
	}
	return strings.Join(ids, ", ")
}
