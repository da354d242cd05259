// Package manifest tells Kubernetes resources from other documents, and checks their outline.
package manifest

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Kind returns the kind of a document, or "".
func Kind(item *yaml.RNode) string { return tree.Text(item.YNode(), "kind") }

// APIVersion returns the apiVersion of a document, or "".
func APIVersion(item *yaml.RNode) string { return tree.Text(item.YNode(), "apiVersion") }

// GroupVersion splits the apiVersion of a document. The core group is "".
func GroupVersion(item *yaml.RNode) (group, version string) {
	if group, version, found := strings.Cut(APIVersion(item), "/"); found {
		return group, version
	}
	return "", APIVersion(item)
}

// Name returns the name of a document, or "".
func Name(item *yaml.RNode) string { return tree.Text(item.YNode(), "metadata", "name") }

// Namespace returns the namespace of a document, or "".
func Namespace(item *yaml.RNode) string { return tree.Text(item.YNode(), "metadata", "namespace") }

// IDOf returns the identity that item has now.
func IDOf(item *yaml.RNode) finding.ID {
	group, _ := GroupVersion(item)
	return finding.ID{Group: group, Kind: Kind(item), Namespace: Namespace(item), Name: Name(item)}
}

// IsSecret reports whether item is a core Secret.
func IsSecret(item *yaml.RNode) bool { return APIVersion(item) == "v1" && Kind(item) == "Secret" }

// IsCRD reports whether item is a CustomResourceDefinition, of any version.
func IsCRD(item *yaml.RNode) bool {
	return Kind(item) == "CustomResourceDefinition" && strings.HasPrefix(APIVersion(item), "apiextensions.k8s.io/")
}

// CRDsAmong returns the items that are CustomResourceDefinitions.
func CRDsAmong(items []*yaml.RNode) (crds []*yaml.RNode) {
	for _, item := range items {
		if IsCRD(item) {
			crds = append(crds, item)
		}
	}
	return crds
}

// Resources returns the resources in the documents of one file, with lists
// unpacked. A file in which nothing looks like a resource has none; a file that
// mixes resources with other documents is refused. So is mere text, which is
// what git leaves for a link or a large file that it could not check out.
func Resources(documents []*yaml.Node) ([]*yaml.RNode, error) {
	if len(documents) == 1 && tree.IsScalar(documents[0]) {
		return nil, tree.Errorf(documents[0], "",
			"this file is only text, with no key followed by a colon and a space; "+
				"correct it, or list it in .fleetignore")
	}
	if !slices.ContainsFunc(documents, looksLikeResource) {
		return nil, nil
	}
	return Unpack(documents)
}

func looksLikeResource(document *yaml.Node) bool {
	return tree.Get(document, "kind") != nil ||
		tree.Get(document, "apiVersion") != nil && tree.Get(document, "metadata") != nil ||
		slices.ContainsFunc(tree.Items(document), looksLikeResource)
}

// Unpack returns documents as resources, with lists unpacked. Each must be a resource.
func Unpack(documents []*yaml.Node) ([]*yaml.RNode, error) {
	var resources []*yaml.RNode
	var faults []error
	for _, document := range documents {
		if isList(document) {
			items, err := Unpack(itemsOf(document))
			resources, faults = append(resources, items...), append(faults, err)
			continue
		}
		resources, faults = append(resources, yaml.NewRNode(document)), append(faults, Check(document))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return resources, nil
}

func isList(document *yaml.Node) bool {
	items := tree.Get(document, "items")
	return strings.HasSuffix(tree.Text(document, "kind"), "List") && items != nil &&
		(tree.IsList(items) || tree.IsNull(items))
}

// itemsOf gives the items of a typed list the kind and apiVersion that the API server leaves out.
func itemsOf(list *yaml.Node) []*yaml.Node {
	kind := strings.TrimSuffix(tree.Text(list, "kind"), "List")
	items := tree.Items(list, "items")
	for _, item := range items {
		if kind != "" && tree.IsMap(item) && tree.Get(item, "kind") == nil && tree.Get(item, "apiVersion") == nil {
			item.Content = slices.Insert(item.Content, 0,
				tree.String("apiVersion"), tree.String(tree.Text(list, "apiVersion")), tree.String("kind"),
				tree.String(kind))
		}
	}
	return items
}

// Check refuses a document that lacks a kind, an apiVersion or a name, or that CheckShape refuses.
func Check(document *yaml.Node) error {
	if err := CheckShape(document); err != nil {
		return err
	}
	for _, key := range []string{"kind", "apiVersion"} {
		if tree.Text(document, key) == "" {
			return tree.Errorf(document, tree.Keys(key), "is missing, so this document is not a resource")
		}
	}
	if tree.Text(document, "metadata", "name") == "" && tree.Text(document, "metadata", "generateName") == "" {
		return tree.Errorf(document, "metadata.name", "is missing from this %s", tree.Text(document, "kind"))
	}
	return nil
}

// CheckShape refuses a document whose identity, labels or annotations are there but of the wrong shape.
func CheckShape(document *yaml.Node) error {
	if !tree.IsMap(document) {
		return tree.Errorf(document, "", "a resource must be a map, not %s", tree.Shape(document))
	}
	var faults []error
	for _, keys := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if n := tree.Get(document, keys...); tree.IsScalar(n) && !tree.IsString(n) {
			faults = append(faults, tree.Errorf(n, tree.Keys(keys...), "must be a string; quote it"))
		} else if tree.IsMap(n) || tree.IsList(n) {
			faults = append(faults, tree.Errorf(n, tree.Keys(keys...), "must be a string, not %s", tree.Shape(n)))
		}
	}
	for _, keys := range [][]string{{"metadata"}, {"metadata", "labels"}, {"metadata", "annotations"}} {
		n := tree.Get(document, keys...)
		if !tree.IsNull(n) && !tree.IsMap(n) {
			faults = append(faults, tree.Errorf(n, tree.Keys(keys...), "must be a map, not %s", tree.Shape(n)))
		}
		for key, value := range tree.Pairs(n) {
			if len(keys) == 2 && value.Kind != yaml.ScalarNode {
				faults = append(faults, tree.Errorf(value, tree.Keys(keys...).Key(key.Value),
					"must be a string, not %s", tree.Shape(value)))
			}
		}
	}
	return errors.Join(faults...)
}

// WithOwnMetadata returns a copy of a document that shares all but its metadata with it.
func WithOwnMetadata(document *yaml.Node) *yaml.Node {
	shallow := *document
	shallow.Content = slices.Clone(document.Content)
	if metadata := tree.Get(document, "metadata"); metadata != nil {
		tree.Set(&shallow, "metadata", tree.Clone(metadata))
	}
	return &shallow
}
