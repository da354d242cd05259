package chart

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Lookup returns the objects of a kind on a cluster, sorted. An empty namespace or name stands for all.
type Lookup func(finding.ID) []Object

// Object is a resource, with the namespace that it is installed in.
type Object struct {
	Item      *yaml.RNode
	Namespace string
}

// Compare orders objects as the API server lists them.
func (o Object) Compare(other Object) int {
	return cmp.Or(cmp.Compare(o.Namespace, other.Namespace), cmp.Compare(manifest.Name(o.Item), manifest.Name(other.Item)))
}

func (l Lookup) find(wanted finding.ID) []Object {
	if l == nil {
		return nil
	}
	return l(wanted)
}

func sameObjects(a, b []Object) bool {
	return slices.EqualFunc(a, b, func(x, y Object) bool {
		return x.Namespace == y.Namespace && tree.Equal(x.Item.YNode(), y.Item.YNode())
	})
}

// lookup is Helm's function of that name: it gives one object, or with no name a list.
func (e *execution) lookup(apiVersion, kind, namespace, name string) (map[string]any, error) {
	wanted := finding.ID{Kind: kind, Namespace: namespace, Name: name}
	if group, _, hasGroup := strings.Cut(apiVersion, "/"); hasGroup {
		wanted.Group = group
	}
	found := e.cluster.Lookup.find(wanted)
	e.reads.lookups[wanted] = found
	if len(found) == 0 {
		if e.cluster.Lookup != nil {
			e.warn("the chart looks up a " + kind + ", and finds none offline; a real install would ask the cluster")
		}
		return map[string]any{}, nil
	}
	items := make([]any, len(found))
	for i, object := range found {
		stored, err := object.asStored()
		if name != "" || err != nil {
			return stored, err
		}
		items[i] = stored
	}
	return map[string]any{"apiVersion": apiVersion, "kind": kind + "List", "items": items}, nil
}

// asStored returns the object as the API server gives it back.
func (o Object) asStored() (stored map[string]any, err error) {
	n := tree.Clone(o.Item.YNode())
	if metadata := tree.Get(n, "metadata"); o.Namespace != "" && tree.IsMap(metadata) {
		tree.Set(metadata, "namespace", tree.String(o.Namespace))
	}
	for key, value := range tree.Pairs(tree.Get(n, "stringData")) {
		if data, err := tree.Ensure(n, "data"); err == nil && manifest.IsSecret(o.Item) {
			tree.Set(data, key.Value, tree.String(base64.StdEncoding.EncodeToString([]byte(tree.Text(value)))))
		}
	}
	if err = json.Unmarshal([]byte(tree.JSON(n)), &stored); manifest.IsSecret(o.Item) {
		delete(stored, "stringData")
	}
	return stored, err
}
