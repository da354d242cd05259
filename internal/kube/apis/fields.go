package apis

import "slices"

// FieldCame returns the release that added a field to one of Kubernetes' Go types, such as
// core/v1.PodSpec. It returns 0 for a field that is as old as its type, or as the oldest release.
func FieldCame(goType, field string) Release { return addedFields[goType][field] }

// HasRemovedField reports whether r has a field that the newest release has lost.
func (r Release) HasRemovedField(goType, field string) bool {
	return slices.ContainsFunc(removedFields, func(f removedField) bool {
		return f.goType == goType && f.name == field && f.first <= r && r < f.removed
	})
}

// addedFields leaves out what only a status holds. The fields of an inlined struct count as its holder's.
var addedFields = map[string]map[string]Release{
	"admissionregistration/v1.MutatingWebhook":         {"matchConditions": 27},
	"admissionregistration/v1.ValidatingWebhook":       {"matchConditions": 27},
	"apiextensions/v1.CustomResourceDefinitionVersion": {"selectableFields": 30},
	"apps/v1.RollingUpdateDaemonSet":                   {"maxSurge": 21},
	"apps/v1.RollingUpdateStatefulSetStrategy":         {"maxUnavailable": 24},
	"apps/v1.StatefulSetSpec": {
		"minReadySeconds": 22, "persistentVolumeClaimRetentionPolicy": 23, "ordinals": 26,
	},
	"autoscaling/v2.HPAScalingRules": {"tolerance": 33},
	"batch/v1.CronJobSpec":           {"timeZone": 24},
	"batch/v1.JobSpec": {
		"completionMode": 21, "suspend": 21, "podFailurePolicy": 25, "backoffLimitPerIndex": 28,
		"maxFailedIndexes": 28, "podReplacementPolicy": 28, "managedBy": 30, "successPolicy": 30, "scheduling": 37,
	},
	"batch/v1beta1.CronJobSpec":                     {"timeZone": 24},
	"certificates/v1.CertificateSigningRequestSpec": {"expirationSeconds": 22},
	"coordination/v1.LeaseSpec":                     {"preferredHolder": 31, "strategy": 31},
	"core/v1.CSIPersistentVolumeSource":             {"nodeExpandSecretRef": 25},
	"core/v1.ClusterTrustBundleProjection":          {"user": 37},
	"core/v1.ConfigMap":                             {"immutable": 18},
	"core/v1.ConfigMapVolumeSource":                 {"defaultUser": 37},
	"core/v1.Container": {
		"resizePolicy": 27, "restartPolicy": 28, "restartPolicyRules": 34,
	},
	"core/v1.DownwardAPIVolumeFile":     {"user": 37},
	"core/v1.DownwardAPIVolumeSource":   {"defaultUser": 37},
	"core/v1.EmptyDirVolumeSource":      {"mode": 37},
	"core/v1.EndpointPort":              {"appProtocol": 18},
	"core/v1.EnvVarSource":              {"fileKeyRef": 34},
	"core/v1.GRPCAction":                {"mode": 37},
	"core/v1.HTTPGetAction":             {"protocol": 37},
	"core/v1.KeyToPath":                 {"user": 37},
	"core/v1.Lifecycle":                 {"stopSignal": 33},
	"core/v1.LifecycleHandler":          {"sleep": 29},
	"core/v1.NodeSpec":                  {"podPreemptionPolicy": 37},
	"core/v1.PersistentVolumeClaimSpec": {"dataSourceRef": 22, "volumeAttributesClassName": 29},
	"core/v1.PersistentVolumeSpec":      {"volumeAttributesClassName": 29},
	"core/v1.PodAffinityTerm": {
		"namespaceSelector": 21, "matchLabelKeys": 29, "mismatchLabelKeys": 29,
	},
	"core/v1.PodCertificateProjection": {"userAnnotations": 35, "user": 37},
	"core/v1.PodResourceClaim": {
		"resourceClaimName": 31, "resourceClaimTemplateName": 31,
	},
	"core/v1.PodSecurityContext": {
		"fsGroupChangePolicy": 18, "seccompProfile": 19, "appArmorProfile": 30, "supplementalGroupsPolicy": 31,
		"seLinuxChangePolicy": 32,
	},
	"core/v1.PodSpec": {
		"setHostnameAsFQDN": 19, "os": 23, "hostUsers": 25, "resourceClaims": 26, "schedulingGates": 26,
		"resources": 32, "hostnameOverride": 34, "schedulingGroup": 36, "evictionResponders": 37,
	},
	"core/v1.Probe":                         {"terminationGracePeriodSeconds": 21, "grpc": 23},
	"core/v1.ProjectedVolumeSource":         {"defaultUser": 37},
	"core/v1.ResourceClaim":                 {"request": 31},
	"core/v1.ResourceRequirements":          {"claims": 26},
	"core/v1.Secret":                        {"immutable": 18},
	"core/v1.SecretVolumeSource":            {"defaultUser": 37},
	"core/v1.SecurityContext":               {"seccompProfile": 19, "appArmorProfile": 30},
	"core/v1.ServiceAccountTokenProjection": {"user": 37},
	"core/v1.ServicePort":                   {"appProtocol": 18},
	"core/v1.ServiceSpec": {
		"allocateLoadBalancerNodePorts": 20, "clusterIPs": 20, "ipFamilies": 20, "ipFamilyPolicy": 20,
		"internalTrafficPolicy": 21, "loadBalancerClass": 21, "trafficDistribution": 30,
	},
	"core/v1.TopologySpreadConstraint": {
		"minDomains": 24, "matchLabelKeys": 25, "nodeAffinityPolicy": 25, "nodeTaintsPolicy": 25,
	},
	"core/v1.Volume":             {"ephemeral": 19, "image": 31},
	"core/v1.VolumeMount":        {"recursiveReadOnly": 30, "bindMountOptions": 37},
	"core/v1.VolumeProjection":   {"clusterTrustBundle": 29, "podCertificate": 34},
	"discovery/v1.EndpointHints": {"forNodes": 33},
	"flowcontrol/v1beta2.LimitedPriorityLevelConfiguration": {
		"borrowingLimitPercent": 26, "lendablePercent": 26,
	},
	"flowcontrol/v1beta2.PriorityLevelConfigurationSpec": {"exempt": 28},
	"flowcontrol/v1beta3.PriorityLevelConfigurationSpec": {"exempt": 28},
	"networking/v1.NetworkPolicyPort":                    {"endPort": 21},
	"networking/v1beta1.HTTPIngressPath":                 {"pathType": 18},
	"networking/v1beta1.IngressBackend":                  {"resource": 18},
	"networking/v1beta1.IngressSpec":                     {"ingressClassName": 18},
	"policy/v1.PodDisruptionBudgetSpec":                  {"unhealthyPodEvictionPolicy": 26},
	"policy/v1beta1.PodDisruptionBudgetSpec":             {"unhealthyPodEvictionPolicy": 26},
	"resource/v1.Device":                                 {"nodeAllocatableResources": 37},
	"resource/v1.DeviceAttribute": {
		"bools": 36, "ints": 36, "strings": 36, "versions": 36,
	},
	"resource/v1.DeviceCounterConsumption": {"compatibilityGroups": 37},
	"resource/v1.DeviceSubRequest":         {"derivedAttributes": 37},
	"resource/v1.ExactDeviceRequest":       {"derivedAttributes": 37},
	"resource/v1.ResourceSliceSpec": {
		"partitionTypeAttribute": 37, "skipNodeOperations": 37,
	},
	"storage/v1.CSIDriverSpec": {
		"fsGroupPolicy": 19, "storageCapacity": 19, "requiresRepublish": 20, "tokenRequests": 20, "seLinuxMount": 25,
		"nodeAllocatableUpdatePeriodSeconds": 33, "serviceAccountTokenInSecrets": 35,
		"preventPodSchedulingIfMissing": 36,
	},
}

type removedField struct {
	goType, name   string
	first, removed Release
}

var removedFields = []removedField{
	{"core/v1.EphemeralVolumeSource", "readOnly", 19, 21},
	{"core/v1.PodResourceClaim", "source", 26, 31},
	{"core/v1.PodSpec", "workloadRef", 35, 36},
	{"core/v1.ServiceSpec", "ipFamily", always, 20},
	{"core/v1.ServiceSpec", "topologyKeys", 17, 22},
	{"resource/v1.Device", "nodeAllocatableResourceMappings", 36, 37},
}
