package backref

const (
	cnpgGroup    = "postgresql.cnpg.io"
	metalLBGroup = "metallb.io"
	rookGroup    = "ceph.rook.io"
	strimziGroup = "kafka.strimzi.io"
)

// operators holds CloudNativePG, MetalLB, Rook and Strimzi, and OpenShift's Route.
var operators = []referrer{
	{cnpgGroup, []string{"Backup", "ScheduledBackup", "Pooler", "Database", "Publication", "Subscription"}, []field{
		{path: "spec/cluster/name", to: &target{group: cnpgGroup, kind: "Cluster"}},
	}},
	{cnpgGroup, []string{"Cluster"}, []field{
		// The operator makes these two if they are missing.
		{path: "spec/superuserSecret/name", to: secret, use: optional},
		{path: "spec/bootstrap/*/secret/name", to: secret, use: optional},
		{path: "spec/managed/roles/passwordSecret/name", to: secret},
		{path: "spec/imagePullSecrets/name", to: secret, use: optional},
		{path: "spec/externalClusters/password/name", to: secret},
		{path: "spec/externalClusters/barmanObjectStore", has: barmanStore},
		{path: "spec/backup/barmanObjectStore", has: barmanStore},
		{path: "spec/monitoring/customQueriesConfigMap/name", to: configMap},
		{path: "spec/monitoring/customQueriesSecret/name", to: secret},
	}},
	{"barmancloud.cnpg.io", []string{"ObjectStore"}, []field{{path: "spec/configuration", has: barmanStore}}},

	{metalLBGroup, []string{"L2Advertisement", "BGPAdvertisement"}, []field{
		{path: "spec/ipAddressPools", to: &target{group: metalLBGroup, kind: "IPAddressPool"}},
		{path: "spec/peers", to: &target{group: metalLBGroup, kind: "BGPPeer"}},
	}},
	{metalLBGroup, []string{"BGPPeer"}, []field{
		{path: "spec/bfdProfile", to: &target{group: metalLBGroup, kind: "BFDProfile"}},
		{path: "spec/passwordSecret/name", to: secretInNamespace},
	}},

	{rookGroup, []string{"CephObjectStoreUser"}, []field{
		{path: "spec/store", to: &target{group: rookGroup, kind: "CephObjectStore", namespaceKey: "clusterNamespace"}},
	}},
	{rookGroup, []string{"CephObjectStore"}, []field{
		{path: "spec/zone/name", to: &target{group: rookGroup, kind: "CephObjectZone"}},
		{path: "spec/gateway/sslCertificateRef", to: secret},
		{path: "spec/gateway/caBundleRef", to: secret},
	}},
	{rookGroup, []string{"CephObjectZone"}, []field{
		{path: "spec/zoneGroup", to: &target{group: rookGroup, kind: "CephObjectZoneGroup"}},
	}},
	{rookGroup, []string{"CephObjectZoneGroup"}, []field{
		{path: "spec/realm", to: &target{group: rookGroup, kind: "CephObjectRealm"}},
	}},
	{rookGroup, []string{"CephFilesystemSubVolumeGroup"}, []field{
		{path: "spec/filesystemName", to: &target{group: rookGroup, kind: "CephFilesystem"}},
	}},

	{strimziGroup, []string{"KafkaTopic", "KafkaUser", "KafkaNodePool", "KafkaRebalance"}, []field{
		// The operators of topics and users may watch another namespace than the Kafka's.
		{path: `metadata/labels/strimzi.io\/cluster`, to: &target{group: strimziGroup, kind: "Kafka", usualNamespace: "kafka"}},
		{path: "spec/authentication/password/valueFrom", has: keyRefs},
	}},
	{strimziGroup, []string{"KafkaConnector"}, []field{
		{path: `metadata/labels/strimzi.io\/cluster`, to: &target{group: strimziGroup, kind: "KafkaConnect"}},
	}},

	{"route.openshift.io", []string{"Route"}, []field{
		{path: "spec/to/name", to: service},
		{path: "spec/alternateBackends/name", to: service},
		{path: "spec/tls/externalCertificate/name", to: secret},
	}},
}

var barmanStore = []field{
	{path: "s3Credentials/*/name", to: secret},
	{path: "azureCredentials/*/name", to: secret},
	{path: "googleCredentials/*/name", to: secret},
	{path: "endpointCA/name", to: secret},
}
