package backref

var (
	configMap      = &target{kind: "ConfigMap"}
	secret         = &target{kind: "Secret"}
	service        = &target{kind: "Service"}
	serviceAccount = &target{kind: "ServiceAccount"}

	csiDriver             = &target{group: "storage.k8s.io", kind: "CSIDriver"}
	persistentVolume      = &target{kind: "PersistentVolume"}
	priorityClass         = &target{group: "scheduling.k8s.io", kind: "PriorityClass"}
	storageClass          = &target{group: "storage.k8s.io", kind: "StorageClass"}
	volumeAttributesClass = &target{group: "storage.k8s.io", kind: "VolumeAttributesClass"}

	// typedObject is Kubernetes' TypedObjectReference, or its local form.
	typedObject = &target{groupKey: "apiGroup", kindKey: "kind", namespaceKey: "namespace"}
)

// As in kustomize, these match in any group: that takes in old API versions and look-alikes such as OpenKruise's.
var workloads = []referrer{
	{anyGroup, []string{"Deployment", "DaemonSet", "Job", "ReplicaSet", "ReplicationController"}, podTemplateInSpec},
	{anyGroup, []string{"Pod"}, []field{{path: "spec", has: podSpec}}},
	{anyGroup, []string{"PodTemplate"}, []field{{path: "template/spec", has: podSpec}}},
	{anyGroup, []string{"CronJob"}, []field{{path: "spec/jobTemplate", has: podTemplateInSpec}}},
	{anyGroup, []string{"StatefulSet"}, []field{
		{has: podTemplateInSpec},
		{path: "spec/serviceName", to: service, use: optional},
		{path: "spec/volumeClaimTemplates/spec", has: claimSpec},
	}},
	{"serving.knative.dev", []string{"Service", "Configuration"}, podTemplateInSpec},
}

var podTemplateInSpec = []field{{path: "spec/template/spec", has: podSpec}}

var podSpec = []field{
	{path: "initContainers", has: container},
	{path: "containers", has: container},
	{path: "ephemeralContainers", has: container},
	{path: "volumes", has: volume},
	{path: "imagePullSecrets/name", to: secret, use: optional},
	{path: "serviceAccountName", to: serviceAccount},
	{path: "serviceAccount", to: serviceAccount},
	{path: "priorityClassName", to: priorityClass},
	{path: "runtimeClassName", to: &target{group: "node.k8s.io", kind: "RuntimeClass"}},
	{path: "subdomain", to: service, use: optional},
	{path: "resourceClaims/resourceClaimName", to: &target{group: "resource.k8s.io", kind: "ResourceClaim"}},
	{path: "resourceClaims/resourceClaimTemplateName", to: &target{
		group: "resource.k8s.io", kind: "ResourceClaimTemplate",
	}},
}

var container = []field{
	{path: "env/valueFrom", has: keyRefs},
	{path: "envFrom/configMapRef/name", to: configMap},
	{path: "envFrom/secretRef/name", to: secret},
}

var keyRefs = []field{
	{path: "configMapKeyRef/name", to: configMap},
	{path: "secretKeyRef/name", to: secret},
}

var volume = []field{
	{path: "configMap/name", to: configMap},
	{path: "secret/secretName", to: secret},
	{path: "projected/sources", has: secretOrConfigMap},
	{path: "projected/sources/clusterTrustBundle/name", to: &target{
		group: "certificates.k8s.io", kind: "ClusterTrustBundle",
	}},
	{path: "persistentVolumeClaim/claimName", to: &target{kind: "PersistentVolumeClaim"}},
	{path: "ephemeral/volumeClaimTemplate/spec", has: claimSpec},
	{has: volumeDrivers},
}

var secretOrConfigMap = []field{
	{path: "configMap/name", to: configMap},
	{path: "secret/name", to: secret},
}

var (
	secretInNamespace = &target{kind: "Secret", namespaceKey: "namespace"}
	anySecret         = misreading{kinds: []string{"Secret"}, ignoresNamespace: true}
)

// volumeDrivers serves pods and PersistentVolumes. Only the latter have the namespace fields.
var volumeDrivers = []field{
	{path: "csi", has: []field{
		{path: "driver", to: csiDriver, use: optional},
		{path: "controllerExpandSecretRef/name", to: secretInNamespace},
		{path: "controllerPublishSecretRef/name", to: secretInNamespace},
		{path: "nodeExpandSecretRef/name", to: secretInNamespace},
		{path: "nodePublishSecretRef/name", to: secretInNamespace},
		{path: "nodeStageSecretRef/name", to: secretInNamespace},
	}},
	{path: "azureFile/secretName", to: &target{kind: "Secret", namespaceKey: "secretNamespace", kustomize: anySecret}},
	{path: "cephfs/secretRef/name", to: secretInNamespace},
	{path: "cinder/secretRef/name", to: secretInNamespace},
	{path: "flexVolume/secretRef/name", to: secretInNamespace},
	{path: "glusterfs/endpoints", to: &target{kind: "Endpoints", namespaceKey: "endpointsNamespace"}},
	{path: "iscsi/secretRef/name", to: secretInNamespace},
	{path: "rbd/secretRef/name", to: secretInNamespace},
	{path: "scaleIO/secretRef/name", to: secretInNamespace},
	{path: "storageos/secretRef/name", to: &target{kind: "Secret", kindKey: "kind", namespaceKey: "namespace"}},
}

var claimSpec = []field{
	{path: "storageClassName", to: storageClass, use: optional},
	{path: "volumeAttributesClassName", to: volumeAttributesClass},
	{path: "volumeName", to: persistentVolume},
	{path: "dataSource/name", to: typedObject},
	{path: "dataSourceRef/name", to: typedObject},
}
