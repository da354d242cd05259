package rules

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// product is an object that a controller makes for a resource, as cert-manager makes a Certificate's Secret.
type product struct {
	// id has no namespace if the object is made in many.
	id filters.ID
	// keys is nil if it may have any.
	keys map[string]bool
}

// productsOf returns what is made for object: what its references say, and what is named after it.
func productsOf(object *yaml.RNode, needs []backref.Need) []product {
	id, spec := filters.IDOf(object), tree.Get(object.YNode(), "spec")
	kind, namespace := id.Kind+"."+id.Group, id.Namespace
	if kind == "Bundle.trust.cert-manager.io" || kind == "ClusterExternalSecret.external-secrets.io" {
		namespace = ""
	}
	var products []product
	add := func(made, name string) {
		productID := filters.ID{Kind: made, Namespace: namespace, Name: name}
		products = append(products, product{productID, keysMadeBy(kind, spec)})
	}
	for _, namesake := range backref.Namesakes(object) {
		if namesake.Made {
			add(namesake.Kind, namesake.NameFor(id.Name))
		}
	}
	for _, name := range secretsNamedBy(kind, object) {
		add("Secret", name)
	}
	switch kind {
	case "Prometheus.monitoring.coreos.com":
		add("Service", "prometheus-operated")
	case "Alertmanager.monitoring.coreos.com":
		add("Service", "alertmanager-operated")
	}
	for _, need := range needs {
		if need.Makes {
			made := filters.ID{Kind: need.Kind, Namespace: need.Namespace, Name: need.Name}
			products = append(products, product{made, keysMadeBy(kind, spec)})
		}
	}
	return products
}

// secretsNamedBy returns the Secrets that an object has made under a name which the reference table does not follow.
func secretsNamedBy(kind string, object *yaml.RNode) (names []string) {
	spec := tree.Get(object.YNode(), "spec")
	switch kind {
	case "ClusterExternalSecret.external-secrets.io":
		target := tree.Text(spec, "externalSecretSpec", "target", "name")
		names = append(names, cmp.Or(target, tree.Text(spec, "externalSecretName"), manifest.Name(object)))
	case "VaultStaticSecret.secrets.hashicorp.com", "VaultDynamicSecret.secrets.hashicorp.com",
		"VaultPKISecret.secrets.hashicorp.com":
		names = append(names, tree.Text(spec, "destination", "name"))
	case "SecretProviderClass.secrets-store.csi.x-k8s.io":
		for _, secret := range tree.Items(spec, "secretObjects") {
			names = append(names, tree.Text(secret, "secretName"))
		}
	case "SopsSecret.isindir.github.com":
		for _, secret := range tree.Items(spec, "secretTemplates") {
			names = append(names, tree.Text(secret, "name"))
		}
	case "Service.":
		names = append(names, host.Annotation(object, "service.beta.openshift.io/serving-cert-secret-name"))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// operatorPrefix returns what starts the names of the Secrets, ConfigMaps, Services and
// accounts that a known operator makes for a resource, in its namespace, or "".
func operatorPrefix(id filters.ID) string {
	switch id.Kind + "." + id.Group {
	case "CephCluster.ceph.rook.io":
		return "rook"
	case "Kafka.kafka.strimzi.io", "KafkaConnect.kafka.strimzi.io", "KafkaUser.kafka.strimzi.io",
		"Elasticsearch.elasticsearch.k8s.elastic.co", "Kibana.kibana.k8s.elastic.co", "RabbitmqCluster.rabbitmq.com",
		"Keycloak.k8s.keycloak.org", "MariaDB.k8s.mariadb.com", "Pooler.postgresql.cnpg.io",
		"PostgresCluster.postgres-operator.crunchydata.com", "Grafana.grafana.integreatly.org",
		"OpenTelemetryCollector.opentelemetry.io":
		return id.Name
	default:
		return ""
	}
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
