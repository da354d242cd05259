package backref

const (
	argoGroup         = "argoproj.io"
	kedaGroup         = "keda.sh"
	monitoringGroup   = "monitoring.coreos.com"
	fluxHelmGroup     = "helm.toolkit.fluxcd.io"
	fluxImageGroup    = "image.toolkit.fluxcd.io"
	fluxKustomize     = "kustomize.toolkit.fluxcd.io"
	fluxNotifications = "notification.toolkit.fluxcd.io"
	fluxSourceGroup   = "source.toolkit.fluxcd.io"
)

// operations holds the Prometheus operator, KEDA, the VPA, Argo Rollouts and Flux.
var operations = []referrer{
	{monitoringGroup, []string{"Prometheus", "PrometheusAgent", "Alertmanager", "ThanosRuler"}, []field{
		{path: "spec", has: podSpec}, // the operator takes a pod's fields under their own names
		{path: "spec", has: monitoringServer},
		{path: "spec", anywhere: monitoringSecrets},
	}},
	{monitoringGroup, []string{"ServiceMonitor", "PodMonitor", "Probe", "ScrapeConfig", "AlertmanagerConfig"}, []field{
		{path: "spec", anywhere: monitoringSecrets},
	}},

	{kedaGroup, []string{"ScaledObject"}, []field{
		{path: "spec/scaleTargetRef/name", to: &target{
			group: anyGroup, kind: "Deployment", groupKey: "apiVersion", kindKey: "kind",
		}},
		{path: "spec/triggers/authenticationRef/name", to: triggerAuthentication},
	}},
	{kedaGroup, []string{"ScaledJob"}, []field{
		{path: "spec/jobTargetRef/template/spec", has: podSpec},
		{path: "spec/triggers/authenticationRef/name", to: triggerAuthentication},
	}},
	{kedaGroup, []string{"TriggerAuthentication"}, []field{
		{path: "spec/secretTargetRef/name", to: secret},
		{path: "spec/configMapTargetRef/name", to: configMap},
		{path: "spec", anywhere: keyRefs},
	}},
	{kedaGroup, []string{"ClusterTriggerAuthentication"}, []field{
		{path: "spec/secretTargetRef/name", to: &target{kind: "Secret", usualNamespace: "keda"}},
		{path: "spec/configMapTargetRef/name", to: &target{kind: "ConfigMap", usualNamespace: "keda"}},
	}},
	{"autoscaling.k8s.io", []string{"VerticalPodAutoscaler"}, []field{
		{path: "spec/targetRef/name", to: versionedObject},
	}},

	{argoGroup, []string{"Rollout"}, []field{
		{has: podTemplateInSpec},
		{path: "spec/workloadRef/name", to: versionedObject},
		{path: "spec/strategy/blueGreen", has: blueGreen},
		{path: "spec/strategy/canary", has: canary},
	}},
	{argoGroup, []string{"Experiment"}, []field{{path: "spec/analyses/templateName", to: analysisTemplate}}},
	{argoGroup, []string{"AnalysisTemplate"}, []field{
		{path: "spec/args/valueFrom/secretKeyRef/name", to: secret},
		{path: "spec/metrics/provider/job", has: podTemplateInSpec},
		{path: "spec/templates/templateName", to: analysisTemplate},
	}},

	{fluxSourceGroup, []string{"GitRepository", "HelmRepository", "OCIRepository", "Bucket", "HelmChart"}, []field{
		{path: "spec", has: fluxCredentials},
		{path: "spec/verify/secretRef/name", to: secret},
		{path: "spec/sourceRef/name", to: fluxSource},
		{path: "spec/include/repository/name", to: &target{group: fluxSourceGroup, kind: "GitRepository"}},
	}},
	{fluxHelmGroup, []string{"HelmRelease"}, []field{
		{path: "spec", has: fluxCredentials},
		{path: "spec/chart/spec/verify/secretRef/name", to: secret},
		{path: "spec/chart/spec/sourceRef/name", to: fluxSource},
		{path: "spec/chartRef/name", to: fluxSource},
		{path: "spec/dependsOn/name", to: &target{
			group: fluxHelmGroup, kind: "HelmRelease", namespaceKey: "namespace",
		}},
		{path: "spec/valuesFrom/name", to: fluxValues},
	}},
	{fluxKustomize, []string{"Kustomization"}, []field{
		{path: "spec", has: fluxCredentials},
		{path: "spec/sourceRef/name", to: fluxSource},
		{path: "spec/decryption/secretRef/name", to: secret},
		{path: "spec/dependsOn/name", to: &target{
			group: fluxKustomize, kind: "Kustomization", namespaceKey: "namespace",
		}},
		{path: "spec/healthChecks/name", to: versionedObject, use: optional},
		{path: "spec/postBuild/substituteFrom/name", to: fluxValues},
	}},
	{fluxImageGroup, []string{"ImagePolicy"}, []field{
		{path: "spec/imageRepositoryRef/name", to: &target{
			group: fluxImageGroup, kind: "ImageRepository", namespaceKey: "namespace",
		}},
	}},
	{fluxNotifications, []string{"Provider", "Receiver", "Alert"}, []field{
		{path: "spec", has: fluxCredentials},
		{path: "spec/providerRef/name", to: &target{group: fluxNotifications, kind: "Provider"}},
		{path: "spec/eventSources/name", to: versionedObject, use: optional},
		{path: "spec/resources/name", to: versionedObject},
	}},
}

const mountedByName = "the operator mounts it in a directory of that name, so paths into it must change too"

var monitoringServer = []field{
	{path: "serviceName", to: service},
	{path: "storage/volumeClaimTemplate/spec", has: claimSpec},
	{path: "secrets", to: &target{kind: "Secret", caution: mountedByName}},
	{path: "configMaps", to: &target{kind: "ConfigMap", caution: mountedByName}},
	{path: "configSecret", to: secret, use: optional},
	{path: "alerting/alertmanagers/name", to: serviceInNamespace},
	{path: "alertmanagerConfiguration/name", to: &target{group: monitoringGroup, kind: "AlertmanagerConfig"}},
}

// monitoringSecrets are the selectors that the Prometheus operator's kinds have at many depths.
var monitoringSecrets = []field{
	{path: "ca|cert|client_ca|clientId|templates", has: secretOrConfigMap},
	{path: "proxyConnectHeader/*/name", to: secret},
	{path: "*Secret|*Key|*Password|*Token|credentials|password|token|tokenID|tokenRef|username/name", to: secret},
	{path: "apiURL|*ApiUrl|webhookURL|webhookUrl/name", to: secret},
	{path: "additionalAlertManagerConfigs|*RelabelConfigs|additionalScrapeConfigs/name", to: secret},
	{path: "alertmanagersConfig|objectStorageConfig|queryConfig|tracingConfig/name", to: secret},
}

var (
	triggerAuthentication = &target{group: kedaGroup, kind: "TriggerAuthentication", kindKey: "kind"}
	analysisTemplate      = &target{
		group: argoGroup, kind: "AnalysisTemplate", when: condition{"clusterScope", "true", "ClusterAnalysisTemplate"},
	}
	ingress    = &target{group: "networking.k8s.io", kind: "Ingress"}
	fluxSource = &target{
		group: fluxSourceGroup, groupKey: "apiVersion", kindKey: "kind", namespaceKey: "namespace",
	}
	fluxValues = &target{kindKey: "kind"}

	// Argo Rollouts writes a VirtualService of another namespace as name.namespace.
	rolloutVirtualService = &target{group: istioGroup, kind: "VirtualService", form: hostName}
)

var blueGreen = []field{
	{path: "activeService", to: service},
	{path: "previewService", to: service},
	{path: "prePromotionAnalysis/templates/templateName", to: analysisTemplate},
	{path: "postPromotionAnalysis/templates/templateName", to: analysisTemplate},
}

var canary = []field{
	{path: "canaryService", to: service},
	{path: "stableService", to: service},
	{path: "pingPong/pingService", to: service},
	{path: "pingPong/pongService", to: service},
	{path: "analysis/templates/templateName", to: analysisTemplate},
	{path: "steps/analysis/templates/templateName", to: analysisTemplate},
	{path: "steps/experiment/analyses/templateName", to: analysisTemplate},
	{path: "trafficRouting", has: []field{
		{path: "alb/rootService", to: service},
		{path: "smi/rootService", to: service},
		{path: "traefik/weightedTraefikServiceName", to: &target{group: traefikGroup, kind: "TraefikService"}},
		{path: "alb/ingress", to: ingress},
		{path: "alb/ingresses", to: ingress},
		{path: "nginx/stableIngress", to: ingress},
		{path: "nginx/stableIngresses", to: ingress},
		{path: "istio/virtualService/name", to: rolloutVirtualService},
		{path: "istio/virtualServices/name", to: rolloutVirtualService},
		{path: "istio/destinationRule/name", to: &target{group: istioGroup, kind: "DestinationRule"}},
	}},
}

var fluxCredentials = []field{
	{path: "serviceAccountName", to: serviceAccount},
	{path: "secretRef/name", to: secret},
	{path: "certSecretRef/name", to: secret},
	{path: "proxySecretRef/name", to: secret},
	{path: "kubeConfig/secretRef/name", to: secret},
	{path: "kubeConfig/configMapRef/name", to: configMap},
}
