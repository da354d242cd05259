package argocd

import (
	"cmp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const group = "argoproj.io"

// object is a resource of a build. It is for one goroutine.
type object struct {
	document *yaml.Node
	// written is its identity as the build gives it, and id has its bundle's namespace if that has none.
	id, written finding.ID
	// host names the cluster that it is on, and from is the bundle that brings it there.
	host string
	from *source.Bundle
	// at returns the line that set a field, which may be a patch's. The empty path is the whole object.
	at func(tree.Path) finding.Position
}

func objectsOf(output *build.Output, b placed) (objects []object) {
	changes := sync.OnceValue(func() history.History { return history.Of(output.Record) })
	for _, item := range output.Items {
		if !host.IsResource(item) {
			continue
		}
		o := object{document: item.YNode(), id: manifest.IDOf(item), host: b.cluster, from: b.Bundle}
		o.written, o.id.Namespace = o.id, cmp.Or(o.id.Namespace, b.Namespace)
		var locator *history.Locator
		o.at = func(field tree.Path) finding.Position {
			if field == "" {
				return output.Record.Origin(item).Source
			} else if locator == nil {
				locator = changes().LocatorOf(item)
			}
			at, _ := locator.Find(history.StepsOf(string(field)))
			return at
		}
		objects = append(objects, o)
	}
	return objects
}

// parents returns the IDs of the bundles through which the object is found.
func (o object) parents() []string { return append(slices.Clip(o.from.Parents), o.from.ID) }

func (o object) is(group, kind string) bool { return o.id.Group == group && o.id.Kind == kind }

func (o object) isDeployer() bool { return isDeployer(o.id) }

// isDeployer reports whether a resource is an Application or an ApplicationSet.
func isDeployer(id finding.ID) bool {
	return id.Group == group && (id.Kind == "Application" || id.Kind == "ApplicationSet")
}

func (o object) asSource() source.Object {
	return source.Object{Item: yaml.NewRNode(o.document), ID: o.id, Source: o.at("")}
}

// placeField puts a finding about one of the object's fields at its line.
func (o object) placeField(f finding.Finding) finding.Finding {
	if !f.IsPlaced() {
		f.Source, f.Resource, f.Node = o.at(tree.Path(f.Field)), o.id, nil
	}
	return f
}
