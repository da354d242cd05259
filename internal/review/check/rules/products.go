package rules

import (
	"cmp"
	"maps"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// product is an object that a controller makes for a resource, as cert-manager makes a Certificate's Secret.
type product struct {
	// id has no namespace if the object is made in many. A name that ends in # stands for one with any number there.
	id finding.ID
	// keys is nil if it may have any.
	keys map[string]bool
}

// productsOf returns what is made for r: what its references say, and what is named after it.
func productsOf(r *Resource, needs []backref.Need) []product {
	kind, namespace, spec := r.ID.Kind+"."+r.ID.Group, r.Namespace, r.Get("spec")
	if kind == "Bundle.trust.cert-manager.io" || kind == "ClusterExternalSecret.external-secrets.io" {
		namespace = ""
	}
	var products []product
	add := func(made, namespace, name string) {
		products = append(products, product{finding.ID{Kind: made, Namespace: namespace, Name: name}, keysMadeBy(kind, spec)})
	}
	for _, namesake := range backref.Namesakes(r.Item) {
		if namesake.Made {
			add(namesake.Kind, namespace, namesake.NameFor(r.ID.Name))
		}
	}
	for _, made := range madeFor(kind) {
		for pattern := range strings.FieldsSeq(made.names) {
			for _, name := range expand(pattern, r) {
				add(made.kind, namespace, name)
			}
		}
	}
	if kind == "ClusterExternalSecret.external-secrets.io" {
		target := tree.Text(spec, "externalSecretSpec", "target", "name")
		add("Secret", "", cmp.Or(target, tree.Text(spec, "externalSecretName"), r.ID.Name))
	}
	for _, key := range []string{
		"service.beta.openshift.io/serving-cert-secret-name", "service.alpha.openshift.io/serving-cert-secret-name",
	} {
		if name := host.Annotation(r.Item, key); name != "" {
			add("Secret", namespace, name)
		}
	}
	for _, need := range needs {
		if need.Makes {
			add(need.Kind, need.Namespace, need.Name)
		}
	}
	return products
}

// expand returns the names that a pattern of madeFor gives for r. There are none if r lacks one of its fields.
func expand(pattern string, r *Resource) (names []string) {
	before, rest, hasField := strings.Cut(pattern, "{")
	if !hasField {
		return []string{pattern}
	}
	field, after, _ := strings.Cut(rest, "}")
	values := valuesAt(r.Item.YNode(), strings.Split(cmp.Or(field, "metadata.name"), "."))
	for _, end := range expand(after, r) {
		for _, value := range values {
			names = append(names, before+value.Value+end)
		}
	}
	return names
}

// valuesAt follows keys through maps, and through each element of a list.
func valuesAt(n *yaml.Node, keys []string) (values []*yaml.Node) {
	switch {
	case tree.IsList(n):
		for _, element := range n.Content {
			values = append(values, valuesAt(element, keys)...)
		}
	case n != nil && len(keys) > 0:
		values = valuesAt(tree.Get(n, keys[0]), keys[1:])
	case tree.Text(n) != "":
		values = []*yaml.Node{n}
	}
	return values
}

// keysMadeBy returns the keys of the Secret that a resource with this spec makes, or nil if they are not known.
func keysMadeBy(kind string, spec *yaml.Node) map[string]bool {
	switch kind {
	case "ExternalSecret.external-secrets.io":
		return externalKeys(spec)
	case "ClusterExternalSecret.external-secrets.io":
		return externalKeys(tree.Get(spec, "externalSecretSpec"))
	case "SealedSecret.bitnami.com":
		keys := keysIn(spec, "encryptedData")
		maps.Copy(keys, keysIn(tree.Get(spec, "template"), "data"))
		return keys
	default:
		return nil
	}
}

// externalKeys returns the keys of an ExternalSecret's Secret, if it lists them all.
func externalKeys(spec *yaml.Node) map[string]bool {
	target := tree.Get(spec, "target")
	if len(tree.Items(spec, "dataFrom")) > 0 || !tree.IsNull(tree.Get(target, "template")) ||
		tree.Text(target, "creationPolicy") == "Merge" {
		return nil
	}
	keys := map[string]bool{}
	for _, data := range tree.Items(spec, "data") {
		keys[tree.Text(data, "secretKey")] = true
	}
	return keys
}
