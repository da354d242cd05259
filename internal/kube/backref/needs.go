package backref

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Need is a reference, with what its referrer expects of the target. Node.Line is its line.
type Need struct {
	// Reference is fit for Index.Resolve, which then tries all of Kinds.
	Reference
	// Kinds are those that would do as the target: the table's, and then those that extra rules add.
	Kinds []resid.Gvk
	// AnyNamespace is set where the manifests do not say which namespace holds the
	// target, because the controller's installation decides, as for a ClusterIssuer.
	AnyNamespace bool
	// Optional is set if the referrer works without the target and its keys.
	Optional bool
	// Makes is set if the referrer's controller creates the target, as a Certificate's does its Secret.
	// Such a need is also Optional.
	Makes bool
	// Keys are those that the referrer reads from a Secret or a ConfigMap.
	Keys []Key
}

// Key is a field that names a key of a Secret or a ConfigMap.
type Key struct {
	Name string
	// Path is written like Reference.Path.
	Path string
	Line int
}

// use is what a referrer does with the target of a field.
type use uint8

const (
	needed   use = iota // unless the field stands beside `optional: true`
	optional            // it works without the target
	made                // its controller creates the target
	issued              // a certificate: made if the referrer names a cert-manager issuer, and needed if not
)

// Needs returns one Need for each field of referrer that the built-in table or an extra rule knows.
// It leaves out fields that name no resource, such as a User among a binding's subjects.
func (f *Finder) Needs(referrer *yaml.RNode) []Need {
	var needs []Need
	for _, ref := range f.find(&walker{onlyTable: true}, referrer) {
		if !ref.namesResource() {
			continue
		}
		need := Need{
			AnyNamespace: ref.target.usualNamespace != "",
			Makes:        ref.use == made || ref.use == issued && namesIssuer(referrer),
			Keys:         ref.keys(),
		}
		need.Optional = need.Makes || ref.use == optional || tree.IsTrue(ref.parent, "optional")
		if ref.Kind != "" {
			need.Kinds = []resid.Gvk{{Group: ref.Group, Version: ref.version, Kind: ref.Kind}}
		}
		need.Kinds = append(need.Kinds, ref.alternatives...)
		ref.Path, ref.steps = pathOf(ref.steps), nil
		need.Reference = ref
		needs = append(needs, need)
	}
	return needs
}

func (r *Reference) namesResource() bool {
	switch {
	case r.Kind == "":
		return r.target.kindFrom != fromTable || len(r.alternatives) > 0
	case r.Kind == "User" || r.Kind == "Group":
		return r.Group != "" && r.Group != rbacGroup
	case r.Group == istioGroup && r.Name == "mesh": // Istio's word for all sidecars
		return false
	}
	return r.Name != "*" && !strings.Contains(r.Name, "@") // Traefik's name@provider
}

func namesIssuer(referrer *yaml.RNode) bool {
	annotations := tree.Get(referrer.YNode(), "metadata", "annotations")
	keys := []string{"cert-manager.io/issuer", "cert-manager.io/cluster-issuer", "kubernetes.io/tls-acme"}
	return slices.ContainsFunc(keys, func(key string) bool { return tree.Text(annotations, key) != "" })
}

// keys returns the keys that stand beside the name of a Secret or a ConfigMap.
func (r *Reference) keys() []Key {
	last := len(r.steps) - 1
	if key := r.steps[last].key; !manifest.IsStoreKind(r.Kind) || key != "name" && key != "secretName" {
		return nil
	}
	var keys []Key
	add := func(n *yaml.Node, steps ...step) {
		if tree.IsScalar(n) && n.Value != "" {
			keys = append(keys, Key{n.Value, pathOf(slices.Concat(r.steps[:last], steps)), n.Line})
		}
	}
	for _, key := range []string{"key", "valuesKey"} {
		add(tree.Get(r.parent, key), step{key: key})
	}
	for i, item := range tree.Items(r.parent, "items") {
		add(tree.Get(item, "key"), step{key: "items"}, step{index: i}, step{key: "key"})
	}
	return keys
}
