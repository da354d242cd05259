package backref

const (
	certManagerGroup     = "cert-manager.io"
	externalSecretsGroup = "external-secrets.io"
)

// secretManagers holds cert-manager and External Secrets. Both have dozens of providers, each with its own credentials.
var secretManagers = []referrer{
	{certManagerGroup, []string{"Certificate", "CertificateRequest"}, []field{
		{path: "spec/issuerRef/name", to: &target{
			group: certManagerGroup, kind: "Issuer", groupKey: "group", kindKey: "kind",
		}},
		{path: "spec/secretName", to: secret, use: made},
		{path: "spec/keystores/*/passwordSecretRef/name", to: secret},
	}},
	{certManagerGroup, []string{"Issuer"}, []field{
		{path: "spec/acme/privateKeySecretRef/name", to: secret, use: made},
		{path: "spec/acme/solvers/http01", has: httpSolver},
		{path: "spec", anywhere: []field{
			{path: "ca|clientCertificate/secretName", to: secret},
			{path: issuerSecrets, to: secret},
			{path: "serviceAccountRef/name", to: serviceAccount},
		}},
	}},
	{certManagerGroup, []string{"ClusterIssuer"}, []field{
		{path: "spec/acme/privateKeySecretRef/name", to: clusterIssuerSecret, use: made},
		{path: "spec/acme/solvers/http01", has: httpSolver},
		{path: "spec", anywhere: []field{
			{path: "ca|clientCertificate/secretName", to: clusterIssuerSecret},
			{path: issuerSecrets, to: clusterIssuerSecret},
			{path: "serviceAccountRef/name", to: &target{kind: "ServiceAccount", usualNamespace: "cert-manager"}},
		}},
	}},

	{externalSecretsGroup, []string{"ExternalSecret"}, []field{{path: "spec", has: externalSecretSpec}}},
	{externalSecretsGroup, []string{"ClusterExternalSecret"}, []field{
		{path: "spec/externalSecretSpec", has: externalSecretSpec},
		{path: "spec/externalSecretName", to: noReference},
	}},
	{externalSecretsGroup, []string{"PushSecret"}, []field{{path: "spec", has: pushSecretSpec}}},
	{externalSecretsGroup, []string{"ClusterPushSecret"}, []field{
		{path: "spec/pushSecretSpec", has: pushSecretSpec},
		{path: "spec/pushSecretName", to: noReference},
	}},
	{externalSecretsGroup, []string{"SecretStore", "ClusterSecretStore"}, []field{
		{path: "spec/provider", anywhere: providerCredentials},
	}},
	{"generators." + externalSecretsGroup, nil, []field{{path: "spec", anywhere: providerCredentials}}},
}

const issuerSecrets = "*SecretRef|secretRef|credentialsRef/name"

var providerCredentials = []field{
	{path: "serviceAccountRef/name", to: accountInNamespace},
	{path: "auth/serviceAccount/name", to: accountInNamespace},
	{path: "authSecretRef|secretRef/serviceAccountRef/name", to: accountInNamespace},
	{path: "caProvider/name", to: &target{kindKey: "type", namespaceKey: "namespace"}},
	{path: "credConfig/name", to: &target{kind: "ConfigMap", namespaceKey: "namespace"}},
	{path: "secretRef|SecretRef|authSecretRef|*AuthCredentials|ntlm|apikey|cert/*/name", to: secretInNamespace},
	{path: "*SecretRef|secretRef|apiKeyRef|authRef|passcodeRef|roleRef/name", to: secretInNamespace},
	{path: "bearerToken|password|privateKey|secret|token/name", to: secretInNamespace},
}

var clusterIssuerSecret = &target{kind: "Secret", usualNamespace: "cert-manager"}

var httpSolver = []field{
	{path: "ingress/ingressClassName", to: ingressClass},
	{path: "gatewayHTTPRoute/parentRefs/name", to: gatewayParent},
}

var issuerAnnotations = []field{
	{path: `cert-manager.io\/issuer`, to: &target{
		group: certManagerGroup, kind: "Issuer", groupKey: "cert-manager.io/issuer-group",
		kindKey: "cert-manager.io/issuer-kind",
	}},
	{path: `cert-manager.io\/cluster-issuer`, to: &target{group: certManagerGroup, kind: "ClusterIssuer"}},
}

var caInjectorAnnotations = []field{
	{path: `cert-manager.io\/inject-ca-from`, to: &target{
		group: certManagerGroup, kind: "Certificate", form: qualifiedName,
	}},
	{path: `cert-manager.io\/inject-ca-from-secret`, to: qualifiedSecret},
}

var secretStore = &target{group: externalSecretsGroup, kind: "SecretStore", kindKey: "kind"}

var secretSource = []field{
	{path: "storeRef/name", to: secretStore},
	{path: "generatorRef/name", to: versionedObject},
}

var externalSecretSpec = []field{
	{path: "secretStoreRef/name", to: secretStore},
	{path: "data/sourceRef", has: secretSource},
	{path: "dataFrom/sourceRef", has: secretSource},
	{path: "target/name", to: secret, use: made},
	{path: "target/template/templateFrom", has: secretOrConfigMap},
}

var pushSecretSpec = []field{
	{path: "secretStoreRefs/name", to: secretStore},
	{path: "selector/secret/name", to: secret},
	{path: "selector/generatorRef/name", to: versionedObject},
	{path: "template/templateFrom", has: secretOrConfigMap},
}
