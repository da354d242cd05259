package source

import (
	"cmp"
	"encoding/base64"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Object is a resource that a deployer reads on the cluster.
type Object struct {
	Item   *yaml.RNode
	ID     finding.ID
	Source finding.Position
	// From is the bundle that brings it, or nil for one of the --clusters files.
	From *Bundle
}

// ObjectsOf indexes the resources of builds by where they are installed, each identity's in order.
func ObjectsOf(built []Built) map[finding.ID][]Object {
	objects := map[finding.ID][]Object{}
	for _, b := range built {
		for _, item := range b.Items {
			if id := manifest.IDOf(item); host.IsResource(item) {
				id.Namespace = cmp.Or(id.Namespace, b.Namespace)
				objects[id] = append(objects[id], Object{item, id, b.Record.Origin(item).Source, b.Bundle})
			}
		}
	}
	return objects
}

// Listed finds an object in the --clusters files, where it need not state its namespace.
func (o Options) Listed(id finding.ID) (Object, bool) {
	for _, wanted := range []finding.ID{id, {Group: id.Group, Kind: id.Kind, Name: id.Name}} {
		for _, item := range o.Inventory.Objects {
			if manifest.IDOf(item) == wanted {
				source := finding.Position{File: o.Inventory.FileOf(item), Line: item.YNode().Line}
				return Object{Item: item, ID: id, Source: source}, true
			}
		}
	}
	return Object{}, false
}

// Entry returns the text under a key of a ConfigMap or a Secret, and the node that holds it, which is nil if
// there is no such key.
func (o Object) Entry(key string) (text string, node *yaml.Node, err error) {
	item := o.Item.YNode()
	plain, encoded := tree.Get(item, "data", key), tree.Get(item, "binaryData", key)
	if manifest.IsSecret(o.Item) {
		plain, encoded = tree.Get(item, "stringData", key), plain
	}
	if plain != nil || encoded == nil {
		return tree.Text(plain), plain, nil
	}
	decoded, err := base64.StdEncoding.DecodeString(tree.Text(encoded))
	if err != nil {
		err = o.FaultAt(key, err)
	}
	return string(decoded), encoded, err
}

// FaultAt places a fault of the text under a key.
func (o Object) FaultAt(key string, err error) finding.Finding {
	return o.Source.Messagef(o.ID, string(tree.Keys("data", key)), "%v", err)
}
