package backref

const traefikGroup = "traefik.io"

var traefik = []referrer{
	{traefikGroup, []string{"IngressRoute"}, []field{
		{path: "spec/parentRefs/name", to: &target{
			group: traefikGroup, kind: "IngressRoute", namespaceKey: "namespace",
		}},
		{path: "spec/routes/middlewares/name", to: middleware},
		{path: "spec/routes/services", has: traefikService},
		{path: "spec/tls", has: traefikTLS},
	}},
	{traefikGroup, []string{"IngressRouteTCP", "IngressRouteUDP"}, []field{
		{path: "spec/routes/middlewares/name", to: &target{
			group: traefikGroup, kind: "MiddlewareTCP", namespaceKey: "namespace",
		}},
		{path: "spec/routes/services/name", to: serviceInNamespace},
		{path: "spec/routes/services/serversTransport", to: &target{group: traefikGroup, kind: "ServersTransportTCP"}},
		{path: "spec/tls", has: traefikTLS},
	}},
	{traefikGroup, []string{"TraefikService"}, []field{
		{path: "spec/mirroring", has: traefikService},
		{path: "spec", anywhere: []field{{path: "services|mirrors|service|fallback", has: traefikService}}},
	}},
	{traefikGroup, []string{"Middleware"}, []field{
		{path: "spec/basicAuth/secret", to: secret},
		{path: "spec/digestAuth/secret", to: secret},
		{path: "spec/chain/middlewares/name", to: middleware},
		{path: "spec/errors/service", has: traefikService},
		{path: "spec/forwardAuth/tls", has: traefikClientTLS},
		{path: "spec/rateLimit/redis/secret", to: secret},
		{path: "spec/rateLimit/redis/tls", has: traefikClientTLS},
	}},
	{traefikGroup, []string{"ServersTransport"}, []field{{path: "spec", has: traefikTransport}}},
	{traefikGroup, []string{"ServersTransportTCP"}, []field{{path: "spec/tls", has: traefikTransport}}},
}

var middleware = &target{group: traefikGroup, kind: "Middleware", namespaceKey: "namespace"}

var traefikService = []field{
	{path: "name", to: &target{group: anyGroup, kind: "Service", kindKey: "kind", namespaceKey: "namespace"}},
	{path: "middlewares/name", to: middleware},
	{path: "serversTransport", to: &target{group: traefikGroup, kind: "ServersTransport"}},
}

var traefikTLS = []field{
	{path: "secretName", to: secret},
	{path: "options/name", to: &target{group: traefikGroup, kind: "TLSOption", namespaceKey: "namespace"}},
	{path: "store/name", to: &target{group: traefikGroup, kind: "TLSStore", namespaceKey: "namespace"}, use: optional},
}

var traefikClientTLS = []field{
	{path: "caSecret", to: secret},
	{path: "certSecret", to: secret},
}

var traefikTransport = []field{
	{path: "certificatesSecrets", to: secret},
	{path: "rootCAsSecrets", to: secret},
	{path: "rootCAs/secret", to: secret},
	{path: "rootCAs/configMap", to: configMap},
}
