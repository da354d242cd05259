package flux

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Flux's API groups.
const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
	sourceGroup    = "source.toolkit.fluxcd.io"
	generatorGroup = "source.extensions.fluxcd.io"
	operatorGroup  = "fluxcd.controlplane.io"
)

// object is a resource that Flux reads. A parent's patches may have set any of its fields.
type object struct {
	source.Object
	// changes are those that its parent's build has made to it.
	changes []filters.Change
	locator *history.Locator
}

func newObject(found source.Object, changes []filters.Change) object {
	// A field whose variables are filled in stays where it is written.
	written := filters.Record{Changes: slices.DeleteFunc(slices.Clone(changes), isSubstitution)}
	written.SetOrigin(found.Item, filters.Origin{Source: found.Source})
	return object{found, changes, history.Of(&written).LocatorOf(found.Item)}
}

func (o object) is(group, kind string) bool { return o.ID.Group == group && o.ID.Kind == kind }

// get returns a field of the spec, or nil.
func (o object) get(keys ...string) *yaml.Node {
	if n := tree.Get(tree.Get(o.Item.YNode(), "spec"), keys...); !tree.IsNull(n) {
		return n
	}
	return nil
}

func (o object) text(keys ...string) string { return tree.Text(o.get(keys...)) }

func (o object) isSet(keys ...string) bool { return tree.IsTrue(o.get(keys...)) }

// at returns the line that set a node of the object, or the object's own if that is nil.
func (o object) at(n *yaml.Node) finding.Position {
	if n == nil {
		return o.Source
	}
	at, _ := o.locator.Find(o.locator.StepsTo(n))
	return at
}

// messagef returns a finding about a node of the object, which may be nil.
func (o object) messagef(n *yaml.Node, format string, args ...any) finding.Finding {
	field := ""
	if n != nil {
		field = string(o.locator.Path(o.locator.StepsTo(n)))
	}
	return o.at(n).Messagef(o.ID, field, format, args...)
}

func (o object) notFollowed(why string) finding.Finding {
	return source.NotFollowed(o.Source, o.ID, why)
}

// placed is a node with the line that set it.
type placed struct {
	Node *yaml.Node
	At   finding.Position
}

func (o object) place(n *yaml.Node) placed {
	if n == nil {
		return placed{}
	}
	return placed{n, o.at(n)}
}

func (o object) placeEach(list *yaml.Node) (elements []placed) {
	for _, element := range tree.Items(list) {
		elements = append(elements, o.place(element))
	}
	return elements
}

// target returns the object that a reference such as sourceRef names.
func (o object) target(group string, ref *yaml.Node) finding.ID {
	return finding.ID{
		Group: group, Kind: cmp.Or(tree.Text(ref, "kind"), o.ID.Kind), Name: tree.Text(ref, "name"),
		Namespace: cmp.Or(tree.Text(ref, "namespace"), o.ID.Namespace),
	}
}

// bundleID returns the ID of the bundle that a Kustomization or a HelmRelease makes.
func bundleID(id finding.ID) string {
	return strings.ToLower(id.Kind) + "s/" + model.Qualified(id.Namespace, id.Name)
}
