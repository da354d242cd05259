package diff

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// dataHolder is some custom kinds, each as Kind.group, whose operator deletes data with the resource.
type dataHolder struct {
	kinds []string
	// If only has a key, a resource must have that setting for its data to go. With unless, the data stays.
	only, unless setting
}

// setting is a key with a value, at any depth of a resource. A list counts if it holds the value.
type setting struct{ key, value string }

var dataHolders = []dataHolder{
	// Databases and queues
	{kinds: []string{
		"Cluster.postgresql.cnpg.io", "PostgresCluster.postgres-operator.crunchydata.com", "postgresql.acid.zalan.do",
		"CassandraDatacenter.cassandra.datastax.com", "K8ssandraCluster.k8ssandra.io",
		"RabbitmqCluster.rabbitmq.com", "KafkaTopic.kafka.strimzi.io",
	}},
	{kinds: []string{"Database.postgresql.cnpg.io"}, only: setting{"databaseReclaimPolicy", "delete"}},
	{kinds: []string{"Database.k8s.mariadb.com"}, unless: setting{"cleanupPolicy", "Skip"}},
	{kinds: []string{"Queue.rabbitmq.com", "Vhost.rabbitmq.com"}, unless: setting{"deletionPolicy", "retain"}},
	{kinds: []string{"Kafka.kafka.strimzi.io", "KafkaNodePool.kafka.strimzi.io"}, only: setting{"deleteClaim", "true"}},
	{
		kinds:  []string{"Elasticsearch.elasticsearch.k8s.elastic.co"},
		unless: setting{"volumeClaimDeletePolicy", "DeleteOnScaledownOnly"},
	},
	{kinds: []string{"ClickHouseInstallation.clickhouse.altinity.com"}, unless: setting{"reclaimPolicy", "Retain"}},
	{
		kinds: []string{"PerconaXtraDBCluster.pxc.percona.com"},
		only:  setting{"finalizers", "percona.com/delete-pxc-pvc"},
	},
	{
		kinds: []string{"PerconaServerMongoDB.psmdb.percona.com"},
		only:  setting{"finalizers", "percona.com/delete-psmdb-pvc"},
	},

	// Whole clusters
	{kinds: []string{"Cluster.cluster.x-k8s.io", "Cluster.provisioning.cattle.io"}},

	// Volumes and buckets
	{kinds: []string{
		"ObjectBucketClaim.objectbucket.io", "BucketClaim.objectstorage.k8s.io", "CephCluster.ceph.rook.io",
		"CephBlockPool.ceph.rook.io", "Volume.longhorn.io", "DataVolume.cdi.kubevirt.io",
		"VolumeSnapshot.snapshot.storage.k8s.io",
	}},
	{kinds: []string{"CephFilesystem.ceph.rook.io"}, unless: setting{"preserveFilesystemOnDelete", "true"}},
	{kinds: []string{"CephObjectStore.ceph.rook.io"}, unless: setting{"preservePoolsOnDelete", "true"}},

	// Clouds: Crossplane, AWS Controllers for Kubernetes, and Config Connector
	{kinds: []string{
		"Bucket.s3.aws.upbound.io", "Instance.rds.aws.upbound.io", "Cluster.rds.aws.upbound.io",
		"Table.dynamodb.aws.upbound.io", "Bucket.storage.gcp.upbound.io", "DatabaseInstance.sql.gcp.upbound.io",
		"Account.storage.azure.upbound.io", "FlexibleServer.dbforpostgresql.azure.upbound.io",
	}, unless: setting{"deletionPolicy", "Orphan"}},
	{kinds: []string{
		"Bucket.s3.services.k8s.aws", "DBInstance.rds.services.k8s.aws", "DBCluster.rds.services.k8s.aws",
		"Table.dynamodb.services.k8s.aws",
	}, unless: setting{"services.k8s.aws/deletion-policy", "retain"}},
	{kinds: []string{
		"StorageBucket.storage.cnrm.cloud.google.com", "SQLInstance.sql.cnrm.cloud.google.com",
		"SQLDatabase.sql.cnrm.cloud.google.com",
	}, unless: setting{"cnrm.cloud.google.com/deletion-policy", "abandon"}},
}

func operatorDeletesData(kind string, resource *yaml.Node) bool {
	return slices.ContainsFunc(dataHolders, func(h dataHolder) bool {
		return slices.Contains(h.kinds, kind) && (h.only.key == "" || h.only.isIn(resource)) &&
			(h.unless.key == "" || !h.unless.isIn(resource))
	})
}

func (s setting) isIn(n *yaml.Node) bool {
	value := tree.Get(n, s.key)
	isWanted := func(n *yaml.Node) bool { return tree.Text(n) == s.value }
	return isWanted(value) || slices.ContainsFunc(tree.Items(value), isWanted) || slices.ContainsFunc(n.Content, s.isIn)
}
