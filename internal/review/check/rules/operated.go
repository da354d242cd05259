package rules

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// mayBeOperated reports whether a selector names a custom resource, whose operator may make the pods.
func (in *Inspection) mayBeOperated(selector labels.Set, namespace string) bool {
	for _, value := range selector {
		for _, name := range []string{value, strings.ToLower(value)} {
			if in.operated()[finding.ID{Namespace: namespace, Name: name}] {
				return true
			}
		}
	}
	return false
}

// indexOperated returns the names and the kinds, in lower case, of the custom resources that may stand for pods.
func (in *Inspection) indexOperated() map[finding.ID]bool {
	podless := []string{
		"ServiceMonitor", "PodMonitor", "PrometheusRule", "Route", "VirtualService", "DestinationRule",
		"AuthorizationPolicy", "Certificate", "Issuer", "ExternalSecret", "SealedSecret", "IngressRoute", "ImageStream",
	}
	operated := map[finding.ID]bool{}
	for _, r := range in.Objects {
		if !kinds.IsBuiltIn(r.ID.Group) && !slices.Contains(podless, r.ID.Kind) && r.Pod() == nil {
			for _, name := range []string{r.ID.Name, strings.ToLower(r.ID.Kind)} {
				operated[finding.ID{Namespace: r.Namespace, Name: name}], operated[finding.ID{Name: name}] = true, true
			}
		}
	}
	return operated
}

// relabelledNamespaces returns those in which a Role may change pods. For a ClusterRole, it has everyNamespace
// followed by its bundle.
func (in *Inspection) relabelledNamespaces() map[string]bool {
	relabelled := map[string]bool{}
	for _, role := range slices.Concat(in.OfKind(rbacGroup, "Role"), in.OfKind(rbacGroup, "ClusterRole")) {
		mayRelabel := slices.ContainsFunc(tree.Items(role.Get("rules")), func(rule *yaml.Node) bool {
			return lists(rule, "resources", "pods") && (lists(rule, "verbs", "patch") || lists(rule, "verbs", "update"))
		})
		switch {
		case !mayRelabel:
		case role.ID.Kind == "Role":
			relabelled[role.Namespace] = true
		case role.Bundle != nil:
			relabelled[everyNamespace+role.Bundle.ID] = true
		}
	}
	return relabelled
}
