package apis

// row holds kinds that the releases from first up to, but not with, removed serve by default.
// A kind in brackets is that of a subresource: discovery lists it, and no manifest can have it.
type row struct {
	apiVersion     string
	first, removed Release
	kinds          string
}

const (
	always Release = 0
	never  Release = 1000

	rbacKinds        = "ClusterRole ClusterRoleBinding Role RoleBinding"
	reviewKinds      = "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview"
	webhookKinds     = "MutatingWebhookConfiguration ValidatingWebhookConfiguration"
	flowControlKinds = "FlowSchema PriorityLevelConfiguration"
)

// table leaves out the alpha and beta versions that were always off by default.
// Of the rows for one kind, a later one replaces an earlier one.
var table = []row{
	{"v1", always, never, "Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node " +
		"PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota " +
		"Secret Service ServiceAccount " +
		"[Eviction] [NodeProxyOptions] [PodAttachOptions] [PodExecOptions] [PodPortForwardOptions] [PodProxyOptions] " +
		"[Scale] [ServiceProxyOptions] [TokenRequest]"},
	{"extensions/v1beta1", always, 16, "DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet"},
	{"extensions/v1beta1", always, 22, "Ingress"},

	{"admissionregistration.k8s.io/v1beta1", always, 22, webhookKinds},
	{"admissionregistration.k8s.io/v1", always, never, webhookKinds},
	{"admissionregistration.k8s.io/v1", 30, never, "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"},
	{"admissionregistration.k8s.io/v1", 36, never, "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding"},
	{"apiextensions.k8s.io/v1beta1", always, 22, "CustomResourceDefinition"},
	{"apiextensions.k8s.io/v1", always, never, "CustomResourceDefinition"},
	{"apiregistration.k8s.io/v1beta1", always, 22, "APIService"},
	{"apiregistration.k8s.io/v1", always, never, "APIService"},
	{"apps/v1beta1", always, 16, "ControllerRevision Deployment StatefulSet"},
	{"apps/v1beta2", always, 16, "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"},
	{"apps/v1", always, never, "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet [Scale]"},
	{"authentication.k8s.io/v1beta1", always, 22, "TokenReview"},
	{"authentication.k8s.io/v1", always, never, "TokenReview"},
	{"authentication.k8s.io/v1", 28, never, "SelfSubjectReview"},
	{"authorization.k8s.io/v1beta1", always, 22, reviewKinds},
	{"authorization.k8s.io/v1", always, never, reviewKinds},
	{"autoscaling/v1", always, never, "HorizontalPodAutoscaler"},
	{"autoscaling/v2beta1", always, 25, "HorizontalPodAutoscaler"},
	{"autoscaling/v2beta2", always, 26, "HorizontalPodAutoscaler"},
	{"autoscaling/v2", 23, never, "HorizontalPodAutoscaler"},
	{"batch/v1beta1", always, 25, "CronJob"},
	{"batch/v1", always, never, "Job"},
	{"batch/v1", 21, never, "CronJob"},
	{"certificates.k8s.io/v1beta1", always, 22, "CertificateSigningRequest"},
	{"certificates.k8s.io/v1", 19, never, "CertificateSigningRequest"},
	{"certificates.k8s.io/v1", 37, never, "ClusterTrustBundle PodCertificateRequest"},
	{"coordination.k8s.io/v1beta1", always, 22, "Lease"},
	{"coordination.k8s.io/v1", always, never, "Lease"},
	{"discovery.k8s.io/v1beta1", 17, 25, "EndpointSlice"},
	{"discovery.k8s.io/v1", 21, never, "EndpointSlice"},
	{"events.k8s.io/v1beta1", always, 25, "Event"},
	{"events.k8s.io/v1", 19, never, "Event"},
	{"flowcontrol.apiserver.k8s.io/v1beta1", 20, 26, flowControlKinds},
	{"flowcontrol.apiserver.k8s.io/v1beta2", 23, 29, flowControlKinds},
	{"flowcontrol.apiserver.k8s.io/v1beta3", 26, 32, flowControlKinds},
	{"flowcontrol.apiserver.k8s.io/v1", 29, never, flowControlKinds},
	{"networking.k8s.io/v1beta1", always, 22, "Ingress"},
	{"networking.k8s.io/v1beta1", 18, 22, "IngressClass"},
	{"networking.k8s.io/v1", always, never, "NetworkPolicy"},
	{"networking.k8s.io/v1", 19, never, "Ingress IngressClass"},
	{"networking.k8s.io/v1", 33, never, "IPAddress ServiceCIDR"},
	{"node.k8s.io/v1beta1", always, 25, "RuntimeClass"},
	{"node.k8s.io/v1", 20, never, "RuntimeClass"},
	{"policy/v1beta1", always, 25, "PodDisruptionBudget PodSecurityPolicy"},
	{"policy/v1", 21, never, "PodDisruptionBudget"},
	{"rbac.authorization.k8s.io/v1beta1", always, 22, rbacKinds},
	{"rbac.authorization.k8s.io/v1", always, never, rbacKinds},
	{"resource.k8s.io/v1", 34, never, "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"},
	{"resource.k8s.io/v1", 37, never, "DeviceTaintRule"},
	{"scheduling.k8s.io/v1beta1", always, 22, "PriorityClass"},
	{"scheduling.k8s.io/v1", always, never, "PriorityClass"},
	{"storage.k8s.io/v1beta1", always, 22, "CSIDriver CSINode StorageClass VolumeAttachment"},
	{"storage.k8s.io/v1beta1", 21, 27, "CSIStorageCapacity"},
	{"storage.k8s.io/v1", always, never, "StorageClass VolumeAttachment"},
	{"storage.k8s.io/v1", 17, never, "CSINode"},
	{"storage.k8s.io/v1", 18, never, "CSIDriver"},
	{"storage.k8s.io/v1", 24, never, "CSIStorageCapacity"},
	{"storage.k8s.io/v1", 34, never, "VolumeAttributesClass"},
	{"storagemigration.k8s.io/v1", 37, never, "StorageVersionMigration"},
}
