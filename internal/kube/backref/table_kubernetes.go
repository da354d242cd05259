package backref

const (
	admissionGroup = "admissionregistration.k8s.io"
	rbacGroup      = "rbac.authorization.k8s.io"
)

var (
	deviceClass        = &target{group: "resource.k8s.io", kind: "DeviceClass"}
	ingressClass       = &target{group: "networking.k8s.io", kind: "IngressClass"}
	serviceInNamespace = &target{kind: "Service", namespaceKey: "namespace"}
	accountInNamespace = &target{kind: "ServiceAccount", namespaceKey: "namespace"}
	qualifiedSecret    = &target{kind: "Secret", form: qualifiedName}

	// versionedObject is a reference with a kind and perhaps an apiVersion and a namespace.
	versionedObject = &target{group: anyGroup, groupKey: "apiVersion", kindKey: "kind", namespaceKey: "namespace"}
)

var kubernetes = []referrer{
	{"", []string{"ServiceAccount"}, []field{
		{path: "imagePullSecrets/name", to: secret, use: optional},
		{path: "secrets/name", to: &target{kind: "Secret", kindKey: "kind", namespaceKey: "namespace"}, use: optional},
	}},
	{"", []string{"Secret"}, []field{
		{path: "metadata/annotations", has: []field{{path: `kubernetes.io\/service-account.name`, to: serviceAccount}}},
	}},
	{"", []string{"Node"}, []field{
		{path: "spec/configSource/configMap/name", to: &target{kind: "ConfigMap", namespaceKey: "namespace"}},
	}},
	{"", []string{"ResourceQuota"}, []field{
		{path: "spec/scopeSelector/matchExpressions/values", use: optional, to: &target{
			group: "scheduling.k8s.io", when: condition{"scopeName", "PriorityClass", "PriorityClass"},
		}},
	}},
	{anyGroup, []string{"HorizontalPodAutoscaler"}, []field{
		{path: "spec/scaleTargetRef/name", to: &target{
			group: anyGroup, groupKey: "apiVersion", kindKey: "kind",
			kustomize: misreading{kinds: []string{"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}},
		}},
		{path: "spec/metrics/object/describedObject/name", to: versionedObject},
	}},

	{rbacGroup, []string{"Role", "ClusterRole"}, []field{
		{path: "rules/resourceNames", use: optional, to: &target{
			kindFrom: fromResources, kustomize: misreading{kinds: []string{"ConfigMap", "PersistentVolume", "Secret"}},
		}},
	}},
	{rbacGroup, []string{"RoleBinding", "ClusterRoleBinding"}, []field{
		{path: "roleRef/name", to: &target{group: rbacGroup, groupKey: "apiGroup", kindKey: "kind"}},
		{path: "subjects/name", to: &target{
			groupKey: "apiGroup", kindKey: "kind", namespaceKey: "namespace",
			kustomize: misreading{kinds: []string{"ServiceAccount"}},
		}},
	}},

	{anyGroup, []string{"Ingress"}, []field{
		{path: "metadata/annotations", has: ingressNginxAnnotations},
		{path: "metadata/annotations", has: issuerAnnotations},
		{path: "spec/ingressClassName", to: ingressClass},
		{path: "spec/tls/secretName", to: secret, use: issued},
		{path: "spec/backend", has: ingressBackend},
		{path: "spec/defaultBackend", has: ingressBackend},
		{path: "spec/rules/http/paths/backend", has: ingressBackend},
	}},
	{"networking.k8s.io", []string{"IngressClass"}, []field{{path: "spec/parameters/name", to: typedObject}}},
	{"discovery.k8s.io", []string{"EndpointSlice"}, []field{
		{path: `metadata/labels/kubernetes.io\/service-name`, to: service, use: optional},
	}},

	{"", []string{"PersistentVolumeClaim"}, []field{{path: "spec", has: claimSpec}}},
	{"", []string{"PersistentVolume"}, []field{
		{path: "spec", has: volumeDrivers},
		{path: "spec/claimRef/name", use: optional, to: &target{
			kind: "PersistentVolumeClaim", kindKey: "kind", namespaceKey: "namespace",
		}},
		{path: "spec/storageClassName", to: storageClass, use: optional},
		{path: "spec/volumeAttributesClassName", to: volumeAttributesClass},
	}},
	{"storage.k8s.io", []string{"StorageClass"}, []field{
		{path: "provisioner", to: csiDriver, use: optional},
		{path: "parameters", has: storageParameters},
	}},
	{"storage.k8s.io", []string{"CSIStorageCapacity"}, []field{{path: "storageClassName", to: storageClass}}},
	{"storage.k8s.io", []string{"VolumeAttachment"}, []field{
		{path: "spec/source/persistentVolumeName", to: persistentVolume},
	}},

	{"resource.k8s.io", []string{"ResourceClaim"}, []field{{path: "spec/devices/requests", has: deviceRequest}}},
	{"resource.k8s.io", []string{"ResourceClaimTemplate"}, []field{
		{path: "spec/spec/devices/requests", has: deviceRequest},
	}},

	{admissionGroup, []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}, []field{
		{path: "metadata/annotations", has: caInjectorAnnotations},
		{path: "webhooks/clientConfig/service/name", to: serviceInNamespace},
	}},
	{admissionGroup, []string{"ValidatingAdmissionPolicyBinding"}, []field{
		{path: "spec/policyName", to: &target{group: admissionGroup, kind: "ValidatingAdmissionPolicy"}},
		{path: "spec/paramRef/name", to: policyParameter, use: optional},
	}},
	{admissionGroup, []string{"MutatingAdmissionPolicyBinding"}, []field{
		{path: "spec/policyName", to: &target{group: admissionGroup, kind: "MutatingAdmissionPolicy"}},
		{path: "spec/paramRef/name", to: policyParameter, use: optional},
	}},
	{"apiextensions.k8s.io", []string{"CustomResourceDefinition"}, []field{
		{path: "metadata/annotations", has: caInjectorAnnotations},
		{path: "spec/conversion/webhook/clientConfig/service/name", to: serviceInNamespace},
	}},
	{"apiregistration.k8s.io", []string{"APIService"}, []field{
		{path: "metadata/annotations", has: caInjectorAnnotations},
		{path: "spec/service/name", to: &target{
			kind: "Service", namespaceKey: "namespace",
			kustomize: misreading{kinds: []string{"Service"}, ignoresNamespace: true},
		}},
	}},
	{"flowcontrol.apiserver.k8s.io", []string{"FlowSchema"}, []field{
		{path: "spec/priorityLevelConfiguration/name", to: &target{
			group: "flowcontrol.apiserver.k8s.io", kind: "PriorityLevelConfiguration",
		}},
		{path: "spec/rules/subjects/serviceAccount/name", to: accountInNamespace, use: optional},
	}},
}

var policyParameter = &target{kindFrom: fromPolicy, namespaceKey: "namespace"}

var ingressBackend = []field{
	{path: "service/name", to: service},
	{path: "serviceName", to: service},
	{path: "resource/name", to: typedObject},
}

var deviceRequest = []field{
	{path: "deviceClassName", to: deviceClass},
	{path: "exactly/deviceClassName", to: deviceClass},
	{path: "firstAvailable/deviceClassName", to: deviceClass},
}

const csi = `csi.storage.k8s.io/`

var storageParameters = []field{
	{path: "secretName", to: &target{kind: "Secret", namespaceKey: "secretNamespace", kustomize: anySecret}},
	{path: "secretRef", to: secret},
	{path: "adminSecretName", to: &target{kind: "Secret", namespaceKey: "adminSecretNamespace", kustomize: anySecret}},
	{path: "userSecretName", to: &target{kind: "Secret", namespaceKey: "userSecretNamespace", kustomize: anySecret}},
	{path: `csi.storage.k8s.io\/provisioner-secret-name`, to: &target{
		kind: "Secret", namespaceKey: csi + "provisioner-secret-namespace",
	}},
	{path: `csi.storage.k8s.io\/controller-expand-secret-name`, to: &target{
		kind: "Secret", namespaceKey: csi + "controller-expand-secret-namespace",
	}},
	{path: `csi.storage.k8s.io\/controller-publish-secret-name`, to: &target{
		kind: "Secret", namespaceKey: csi + "controller-publish-secret-namespace",
	}},
	{path: `csi.storage.k8s.io\/node-expand-secret-name`, to: &target{
		kind: "Secret", namespaceKey: csi + "node-expand-secret-namespace",
	}},
	{path: `csi.storage.k8s.io\/node-publish-secret-name`, to: &target{
		kind: "Secret", namespaceKey: csi + "node-publish-secret-namespace",
	}},
	{path: `csi.storage.k8s.io\/node-stage-secret-name`, to: &target{
		kind: "Secret", namespaceKey: csi + "node-stage-secret-namespace",
	}},
}
