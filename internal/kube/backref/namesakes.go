package backref

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Namesake is an object that goes with a resource by that resource's own name, with no field to say so.
type Namesake struct {
	// Kind is in the core group.
	Kind string
	// Prefix and Suffix stand around the resource's name.
	Prefix, Suffix string
	// Made is set if the resource's controller creates the object. Otherwise it looks for it.
	Made bool
}

// NameFor returns the name of the object that goes with a resource of that name.
func (n Namesake) NameFor(name string) string { return n.Prefix + name + n.Suffix }

// Namesakes returns the objects that go with item by its name, as a SealedSecret's Secret does.
func Namesakes(item *yaml.RNode) []Namesake {
	group, _ := manifest.GroupVersion(item)
	states := func(keys ...string) bool { return !tree.IsNull(tree.Get(tree.Get(item.YNode(), "spec"), keys...)) }
	made := func(kind string, suffixes ...string) (namesakes []Namesake) {
		for _, suffix := range suffixes {
			namesakes = append(namesakes, Namesake{Kind: kind, Suffix: suffix, Made: true})
		}
		return namesakes
	}
	type groupKind struct{ group, kind string }
	switch (groupKind{group, manifest.Kind(item)}) {
	case groupKind{"", "Endpoints"}, groupKind{"multicluster.x-k8s.io", "ServiceExport"}:
		return []Namesake{{Kind: "Service"}}
	case groupKind{monitoringGroup, "Alertmanager"}:
		if !states("configSecret") {
			return []Namesake{{Kind: "Secret", Prefix: "alertmanager-"}}
		}
	case groupKind{externalSecretsGroup, "ExternalSecret"}:
		if !states("target", "name") {
			return made("Secret", "")
		}
	case groupKind{"bitnami.com", "SealedSecret"}, groupKind{"onepassword.com", "OnePasswordItem"},
		groupKind{"ricoberger.de", "VaultSecret"}:
		return made("Secret", "")
	case groupKind{"trust.cert-manager.io", "Bundle"}:
		if states("target", "secret") {
			return append(made("ConfigMap", ""), made("Secret", "")...)
		}
		return made("ConfigMap", "")
	case groupKind{"objectbucket.io", "ObjectBucketClaim"}:
		return append(made("ConfigMap", ""), made("Secret", "")...)
	case groupKind{"postgresql.cnpg.io", "Cluster"}:
		return append(made("Service", "-rw", "-ro", "-r"),
			made("Secret", "-app", "-superuser", "-ca", "-server", "-replication")...)
	}
	return nil
}
