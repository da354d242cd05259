// Package kinds knows which kinds of resource are cluster-scoped.
package kinds

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Scopes answers from the CustomResourceDefinitions of one input, then from the built-in table.
type Scopes struct {
	defined map[groupKind]bool
}

type groupKind struct{ group, kind string }

// ScopesOf reads the CustomResourceDefinitions among items.
func ScopesOf(items []*yaml.RNode) Scopes {
	defined := map[groupKind]bool{}
	for _, crd := range manifest.CRDsAmong(items) {
		spec := tree.Get(crd.YNode(), "spec")
		kind := groupKind{tree.Text(spec, "group"), tree.Text(spec, "names", "kind")}
		defined[kind] = tree.Text(spec, "scope") == "Cluster"
	}
	return Scopes{defined}
}

// Defines reports whether one of the CustomResourceDefinitions is for a kind.
func (s Scopes) Defines(group, kind string) bool {
	_, defined := s.defined[groupKind{group, kind}]
	return defined
}

// ClusterScoped reports whether resources of a kind have no namespace. An unknown kind is taken to have one.
func (s Scopes) ClusterScoped(group, kind string) bool {
	if clusterScoped, defined := s.defined[groupKind{group, kind}]; defined {
		return clusterScoped
	}
	// Gatekeeper makes a kind for each constraint template.
	return group == "constraints.gatekeeper.sh" || slices.Contains(clusterScopedKinds[group], kind)
}

// IsGuessed reports whether neither a CRD nor the table knows the scope of a kind.
func (s Scopes) IsGuessed(group, kind string) bool {
	_, defined := s.defined[groupKind{group, kind}]
	_, listed := clusterScopedKinds[group]
	return !defined && !listed && !IsBuiltIn(group) && !strings.HasSuffix(group, ".fluxcd.io") &&
		!slices.Contains(namespacedGroups, group)
}

// NeedsNamespace reports whether a kind is sure to be namespaced. The table does not have every kind of an add-on.
func (s Scopes) NeedsNamespace(group, kind string) bool {
	return !s.ClusterScoped(group, kind) &&
		(s.Defines(group, kind) || IsBuiltIn(group) || strings.HasSuffix(group, ".toolkit.fluxcd.io"))
}

// IsBuiltIn reports whether an API group is one of Kubernetes' own. The group of a CRD has a dot, and
// those below k8s.io that the API server does not serve are of add-ons.
func IsBuiltIn(group string) bool {
	own, isBelow := strings.CutSuffix(group, ".k8s.io")
	return !strings.Contains(group, ".") || isBelow && own != "autoscaling" &&
		(!strings.Contains(own, ".") || own == "rbac.authorization" || strings.HasSuffix(own, ".apiserver"))
}

// namespacedGroups are those of common add-ons that have no cluster-scoped kind.
var namespacedGroups = []string{
	"ceph.rook.io", "kafka.strimzi.io", "metallb.io", "monitoring.coreos.com", "networking.istio.io", "traefik.io",
	"traefik.containo.us",
}

// clusterScopedKinds holds, by API group, the kinds of Kubernetes and of common add-ons.
var clusterScopedKinds = map[string][]string{
	"": {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"authentication.k8s.io":        {"SelfSubjectReview", "TokenReview"},
	"authorization.k8s.io":         {"SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"internal.apiserver.k8s.io":    {"StorageVersion"},
	"networking.k8s.io":            {"IPAddress", "IngressClass", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io": {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment",
		"VolumeAttributesClass"},
	"storagemigration.k8s.io": {"StorageVersionMigration"},

	"apiextensions.crossplane.io": {"CompositeResourceDefinition", "Composition", "EnvironmentConfig"},
	"argoproj.io":                 {"ClusterAnalysisTemplate", "ClusterWorkflowTemplate"},
	"automation.kubensync.com":    {"ManagedResource"},
	"cert-manager.io":             {"ClusterIssuer"},
	"cilium.io": {"CiliumClusterwideNetworkPolicy",
		"CiliumL2AnnouncementPolicy", "CiliumLoadBalancerIPPool"},
	"external-secrets.io":       {"ClusterExternalSecret", "ClusterPushSecret", "ClusterSecretStore"},
	"gateway.networking.k8s.io": {"GatewayClass"},
	"karpenter.k8s.aws":         {"EC2NodeClass"},
	"karpenter.sh":              {"NodeClaim", "NodePool"},
	"keda.sh":                   {"ClusterTriggerAuthentication"},
	"kyverno.io":                {"ClusterCleanupPolicy", "ClusterPolicy", "GlobalContextEntry"},
	"pkg.crossplane.io":         {"Configuration", "DeploymentRuntimeConfig", "Function", "Provider"},
	"policy.networking.k8s.io":  {"AdminNetworkPolicy", "BaselineAdminNetworkPolicy"},
	"postgresql.cnpg.io":        {"ClusterImageCatalog"},
	"snapshot.storage.k8s.io":   {"VolumeSnapshotClass", "VolumeSnapshotContent"},
	"templates.gatekeeper.sh":   {"ConstraintTemplate"},
	"trust.cert-manager.io":     {"Bundle"},
}
