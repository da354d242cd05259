package rules

import "github.com/strata-krm/strata/internal/finding"

// made has the names of the objects of one kind that an operator makes, in the namespace of its resource.
// In a name, {} is the resource's name, {spec.store} each value of that field, and a last # any number.
type made struct{ kind, names string }

// madeFor returns what operators make for a resource of a kind, beside what backref.Namesakes has.
func madeFor(kind string) []made {
	switch kind {
	case "StatefulSet.apps":
		return []made{{"PersistentVolumeClaim", "{spec.volumeClaimTemplates.metadata.name}-{}-#"}}

	case "CephCluster.ceph.rook.io":
		return []made{
			{"Secret", `rook-ceph-mon rook-ceph-config rook-ceph-admin-keyring rook-ceph-mons-keyring
				rook-ceph-dashboard-password rook-ceph-crash-collector-keyring rook-ceph-exporter-keyring
				rook-ceph-mgr-a-keyring rook-ceph-mgr-b-keyring rook-csi-rbd-node rook-csi-rbd-provisioner
				rook-csi-cephfs-node rook-csi-cephfs-provisioner rgw-admin-ops-user cluster-peer-token-{}`},
			{"ConfigMap", "rook-ceph-mon-endpoints rook-config-override rook-ceph-csi-config"},
			{"Service", `rook-ceph-mgr rook-ceph-mgr-dashboard rook-ceph-exporter
				rook-ceph-mon-a rook-ceph-mon-b rook-ceph-mon-c`},
		}
	case "CephObjectStore.ceph.rook.io":
		return []made{{"Service", "rook-ceph-rgw-{}"}, {"Secret", "rook-ceph-rgw-{}-a-keyring rook-ceph-object-user-{}-cosi"}}
	case "CephObjectStoreUser.ceph.rook.io":
		return []made{{"Secret", "rook-ceph-object-user-{spec.store}-{}"}}
	case "CephObjectRealm.ceph.rook.io":
		return []made{{"Secret", "{}-keys"}}
	case "CephNFS.ceph.rook.io":
		return []made{{"Service", "rook-ceph-nfs-{}-a rook-ceph-nfs-{}-b rook-ceph-nfs-{}-c"}}
	case "CephClient.ceph.rook.io":
		return []made{{"Secret", "rook-ceph-client-{} {spec.secretName}"}}
	case "CephBlockPool.ceph.rook.io":
		return []made{{"Secret", "pool-peer-token-{}"}}

	case "Cluster.postgresql.cnpg.io":
		return []made{
			{"Service", "{}-any {spec.managed.services.additional.serviceTemplate.metadata.name}"},
			{"ServiceAccount", "{}"}, {"PersistentVolumeClaim", "{}-#"}, {"ConfigMap", "cnpg-default-monitoring"},
		}
	case "Pooler.postgresql.cnpg.io":
		return []made{{"Service", "{}"}, {"ServiceAccount", "{}"}}

	case "Kafka.kafka.strimzi.io":
		return []made{
			{"Service", `{}-kafka-bootstrap {}-kafka-brokers {}-kafka-external-bootstrap {}-kafka-#
				{}-kafka-{spec.kafka.listeners.name}-bootstrap {}-kafka-{spec.kafka.listeners.name}-#
				{}-zookeeper-client {}-zookeeper-nodes {}-cruise-control`},
			{"Secret", `{}-cluster-ca {}-cluster-ca-cert {}-clients-ca {}-clients-ca-cert {}-kafka-brokers {}-kafka-jmx
				{}-cluster-operator-certs {}-entity-topic-operator-certs {}-entity-user-operator-certs
				{}-kafka-exporter-certs {}-cruise-control-certs {}-cruise-control-api {}-zookeeper-nodes`},
			{"ServiceAccount", "{}-kafka {}-zookeeper {}-entity-operator {}-kafka-exporter {}-cruise-control"},
		}
	case "KafkaUser.kafka.strimzi.io":
		return []made{{"Secret", "{}"}}
	case "KafkaConnect.kafka.strimzi.io":
		return []made{{"Service", "{}-connect-api {}-connect"}, {"ServiceAccount", "{}-connect {}-connect-build"}}
	case "KafkaMirrorMaker2.kafka.strimzi.io":
		return []made{{"Service", "{}-mirrormaker2-api {}-mirrormaker2"}, {"ServiceAccount", "{}-mirrormaker2"}}
	case "KafkaBridge.kafka.strimzi.io":
		return []made{{"Service", "{}-bridge-service"}, {"ServiceAccount", "{}-bridge"}}

	case "Elasticsearch.elasticsearch.k8s.elastic.co":
		return []made{
			{"Service", "{}-es-http {}-es-internal-http {}-es-transport {}-es-{spec.nodeSets.name}"},
			{"Secret", `{}-es-elastic-user {}-es-http-certs-public {}-es-http-certs-internal {}-es-http-ca-internal
				{}-es-transport-certs-public {}-es-internal-users {}-es-remote-ca`},
		}
	case "Kibana.kibana.k8s.elastic.co":
		return []made{{"Service", "{}-kb-http"}, {"Secret", "{}-kb-http-certs-public {}-kb-es-ca {}-kibana-user"}}
	case "RabbitmqCluster.rabbitmq.com":
		return []made{
			{"Service", "{} {}-nodes"}, {"Secret", "{}-default-user {}-erlang-cookie"},
			{"ConfigMap", "{}-server-conf {}-plugins-conf"}, {"ServiceAccount", "{}-server"},
		}
	case "Keycloak.k8s.keycloak.org":
		return []made{{"Service", "{}-service {}-discovery"}, {"Secret", "{}-initial-admin"}}
	case "MariaDB.k8s.mariadb.com":
		return []made{
			{"Service", "{} {}-internal {}-primary {}-secondary {}-metrics"}, {"ServiceAccount", "{}"},
			{"Secret", `{}-root {}-password {}-ca-bundle {spec.connection.secretName}
				{spec.rootPasswordSecretKeyRef.name} {spec.passwordSecretKeyRef.name}`},
		}
	case "PostgresCluster.postgres-operator.crunchydata.com":
		return []made{
			{"Service", "{}-primary {}-replicas {}-ha {}-pods {}-pgbouncer"},
			{"Secret", "{}-pguser-{} {}-pguser-{spec.users.name} {}-cluster-cert {}-pgbouncer {}-monitoring"},
		}
	case "Grafana.grafana.integreatly.org":
		return []made{{"Service", "{}-service {}-alerting"}, {"Secret", "{}-admin-credentials"}, {"ServiceAccount", "{}-sa"}}
	case "OpenTelemetryCollector.opentelemetry.io":
		return []made{
			{"Service", "{}-collector {}-collector-headless {}-collector-monitoring {}-targetallocator"},
			{"ServiceAccount", "{}-collector {}-targetallocator"},
		}
	case "InferenceService.serving.kserve.io":
		return []made{{"Service", "{} {}-predictor {}-transformer {}-explainer"}}
	case "Service.serving.knative.dev":
		return []made{{"Service", "{}"}}
	case "Prometheus.monitoring.coreos.com":
		return []made{{"Service", "prometheus-operated"}}
	case "Alertmanager.monitoring.coreos.com":
		return []made{{"Service", "alertmanager-operated"}}
	case "MonitoringStack.monitoring.rhobs":
		return []made{{"ServiceAccount", "{}-prometheus {}-alertmanager"}, {"Service", "{}-prometheus {}-alertmanager"}}
	case "ThanosRuler.monitoring.coreos.com":
		return []made{{"Service", "thanos-ruler-operated"}}

	case "VaultStaticSecret.secrets.hashicorp.com", "VaultDynamicSecret.secrets.hashicorp.com",
		"VaultPKISecret.secrets.hashicorp.com":
		return []made{{"Secret", "{spec.destination.name}"}}
	case "SecretProviderClass.secrets-store.csi.x-k8s.io":
		return []made{{"Secret", "{spec.secretObjects.secretName}"}}
	case "SopsSecret.isindir.github.com":
		return []made{{"Secret", "{spec.secretTemplates.name}"}}
	default:
		return nil
	}
}

// madeByPlatform reports whether an add-on makes an object with no resource that asks for it.
func madeByPlatform(id finding.ID) bool {
	switch id.Kind {
	case "ConfigMap": // each namespace gets these
		return id.Name == "istio-ca-root-cert" || id.Name == "openshift-service-ca.crt"
	case "Secret", "GitRepository", "OCIRepository", "Kustomization": // flux bootstrap, or Flux's operator
		return id.Name == "flux-system" && (id.Namespace == "flux-system" || id.Namespace == "")
	default:
		return false
	}
}
