package backref

const (
	gatewayGroup = "gateway.networking.k8s.io"
	istioGroup   = "networking.istio.io"
)

// traffic holds the Gateway API and Istio.
var traffic = []referrer{
	{gatewayGroup, []string{"GatewayClass"}, []field{{path: "spec/parametersRef/name", to: groupedObject}}},
	{gatewayGroup, []string{"Gateway"}, []field{
		{path: "metadata/annotations", has: issuerAnnotations},
		{path: "spec/gatewayClassName", to: &target{group: gatewayGroup, kind: "GatewayClass"}},
		{path: "spec/infrastructure/parametersRef/name", to: groupedObject},
		{path: "spec/listeners/tls/certificateRefs/name", to: gatewaySecret, use: issued},
		{path: "spec/tls/backend/clientCertificateRef/name", to: gatewaySecret},
		{path: "spec/tls/frontend/default/validation/caCertificateRefs/name", to: groupedObject},
		{path: "spec/tls/frontend/perPort/tls/validation/caCertificateRefs/name", to: groupedObject},
	}},
	{gatewayGroup, []string{"ListenerSet"}, []field{
		{path: "spec/parentRef/name", to: gatewayParent},
		{path: "spec/listeners/tls/certificateRefs/name", to: gatewaySecret, use: issued},
	}},
	{gatewayGroup, []string{"HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"}, []field{
		{path: "spec/parentRefs/name", to: gatewayParent},
		{path: "spec/rules/filters", has: routeFilter},
		{path: "spec/rules/backendRefs/name", to: gatewayBackend},
		{path: "spec/rules/backendRefs/filters", has: routeFilter},
	}},
	{gatewayGroup, []string{"ReferenceGrant"}, []field{{path: "spec/to/name", to: groupedObject, use: optional}}},
	{gatewayGroup, []string{"BackendTLSPolicy"}, []field{
		{path: "spec/targetRefs/name", to: groupedObject},
		{path: "spec/validation/caCertificateRefs/name", to: groupedObject},
	}},

	{"gateway.networking.x-k8s.io", []string{"XBackend"}, []field{
		{path: "spec/tls/clientCertificateRef/name", to: gatewaySecret},
	}},

	{istioGroup, []string{"Gateway"}, []field{
		{path: "spec/servers/tls/credentialName", to: istioGatewaySecret},
		{path: "spec/servers/tls/credentialNames", to: istioGatewaySecret},
		{path: "spec/servers/tls/caCertCredentialName", to: istioGatewaySecret},
	}},
	{istioGroup, []string{"Sidecar"}, []field{
		{path: "spec/ingress/tls/credentialName", to: secret},
		{path: "spec/ingress/tls/credentialNames", to: secret},
		{path: "spec/ingress/tls/caCertCredentialName", to: secret},
		{path: "spec/outboundTrafficPolicy/egressProxy/host", to: serviceHost, use: optional},
	}},
	{istioGroup, []string{"WorkloadEntry", "WorkloadGroup", "ServiceEntry"}, []field{
		{path: "spec/serviceAccount", to: serviceAccount, use: optional},
		{path: "spec/template/serviceAccount", to: serviceAccount, use: optional},
		{path: "spec/endpoints/serviceAccount", to: serviceAccount, use: optional},
	}},
	{istioGroup, []string{"VirtualService"}, []field{
		{path: "spec/gateways", to: istioGateway},
		{path: "spec/hosts", to: serviceHost, use: optional},
		{path: "spec/http", has: istioRoute},
		{path: "spec/tcp", has: istioRoute},
		{path: "spec/tls", has: istioRoute},
	}},
	{istioGroup, []string{"DestinationRule"}, []field{
		{path: "spec/host", to: serviceHost, use: optional},
		{path: "spec/trafficPolicy", has: istioTrafficPolicy},
		{path: "spec/subsets/trafficPolicy", has: istioTrafficPolicy},
	}},
	{"security.istio.io", []string{"AuthorizationPolicy", "RequestAuthentication"}, istioPolicy},
	{"telemetry.istio.io", []string{"Telemetry"}, istioPolicy},
}

var (
	groupedObject  = &target{groupKey: "group", kindKey: "kind", namespaceKey: "namespace"}
	gatewayBackend = &target{kind: "Service", groupKey: "group", kindKey: "kind", namespaceKey: "namespace"}
	gatewaySecret  = &target{kind: "Secret", groupKey: "group", kindKey: "kind", namespaceKey: "namespace"}
	gatewayParent  = &target{
		group: gatewayGroup, kind: "Gateway", groupKey: "group", kindKey: "kind", namespaceKey: "namespace",
	}

	serviceHost        = &target{kind: "Service", form: hostName}
	istioGateway       = &target{group: istioGroup, kind: "Gateway", form: qualifiedName}
	istioGatewaySecret = &target{kind: "Secret", usualNamespace: "istio-system"}
)

var routeFilter = []field{
	{path: "requestMirror/backendRef/name", to: gatewayBackend},
	{path: "externalAuth/backendRef/name", to: gatewayBackend},
	{path: "extensionRef/name", to: groupedObject},
}

var istioRoute = []field{
	{path: "match/gateways", to: istioGateway},
	{path: "route/destination/host", to: serviceHost, use: optional},
	{path: "mirror/host", to: serviceHost, use: optional},
	{path: "mirrors/destination/host", to: serviceHost, use: optional},
	{path: "delegate/name", to: &target{group: istioGroup, kind: "VirtualService", namespaceKey: "namespace"}},
}

var istioTrafficPolicy = []field{
	{path: "tls/credentialName", to: secret},
	{path: "portLevelSettings/tls/credentialName", to: secret},
}

var istioPolicy = []field{
	{path: "spec/targetRef/name", to: gatewayParent},
	{path: "spec/targetRefs/name", to: gatewayParent},
}

var qualifiedConfigMap = &target{kind: "ConfigMap", form: qualifiedName}

var ingressNginxAnnotations = []field{
	{path: `ingress.kubernetes.io\/auth-secret`, to: qualifiedSecret},
	{path: `nginx.ingress.kubernetes.io\/auth-secret`, to: qualifiedSecret},
	{path: `nginx.ingress.kubernetes.io\/auth-tls-secret`, to: qualifiedSecret},
	{path: `nginx.ingress.kubernetes.io\/proxy-ssl-secret`, to: qualifiedSecret},
	{path: `nginx.ingress.kubernetes.io\/auth-proxy-set-headers`, to: qualifiedConfigMap},
	{path: `nginx.ingress.kubernetes.io\/custom-headers`, to: qualifiedConfigMap},
	{path: `nginx.ingress.kubernetes.io\/fastcgi-params-configmap`, to: qualifiedConfigMap},
	{path: `nginx.ingress.kubernetes.io\/default-backend`, to: service},
}
