package validate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// mutator is an object by which a cluster changes what it is sent, in a way that is not worked out here.
type mutator struct {
	item *yaml.RNode
	// scopes say which requests it may change. With none, it may change any.
	scopes []admissionv1.MatchResources
}

func (m mutator) mayChange(r *review, s submission) bool {
	return len(m.scopes) == 0 || slices.ContainsFunc(m.scopes, func(scope admissionv1.MatchResources) bool {
		return r.match(&scope, s).matches
	})
}

func (c *settings) findMutators() (found []mutator) {
	for _, item := range c.all(admissionv1.GroupName, "MutatingWebhookConfiguration") {
		config, ok := inForce[*admissionv1.MutatingWebhookConfiguration](c.server, item)
		if !ok {
			found = append(found, mutator{item: item})
			continue
		}
		for _, hook := range config.Webhooks {
			scope := admissionv1.MatchResources{
				NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector,
				MatchPolicy: hook.MatchPolicy,
			}
			for _, rule := range hook.Rules {
				scope.ResourceRules = append(scope.ResourceRules,
					admissionv1.NamedRuleWithOperations{RuleWithOperations: rule})
			}
			if len(hook.Rules) > 0 {
				found = append(found, mutator{item, []admissionv1.MatchResources{scope}})
			}
		}
	}
	for _, item := range c.all(admissionv1.GroupName, "MutatingAdmissionPolicy") {
		m := mutator{item: item}
		if policy, ok := inForce[*admissionv1.MutatingAdmissionPolicy](c.server, item); ok {
			m.scopes = append(m.scopes, *policy.Spec.MatchConstraints)
		}
		found = append(found, m)
	}
	kinds := slices.SortedFunc(maps.Keys(c.byKind), func(a, b schema.GroupKind) int {
		return cmp.Compare(a.String(), b.String())
	})
	for _, kind := range kinds {
		if at := slices.IndexFunc(c.byKind[kind], func(item *yaml.RNode) bool { return mutates(kind, item) }); at >= 0 {
			found = append(found, mutator{item: c.byKind[kind][at]})
		}
	}
	return found
}

// mutates recognises the policies of Kyverno and Gatekeeper, whose webhooks are in no manifest.
func mutates(kind schema.GroupKind, item *yaml.RNode) bool {
	switch kind.Group {
	case "kyverno.io":
		isMutation := func(rule *yaml.Node) bool { return tree.Get(rule, "mutate") != nil }
		return slices.ContainsFunc(tree.Items(item.YNode(), "spec", "rules"), isMutation)
	case "policies.kyverno.io":
		return strings.HasSuffix(kind.Kind, "MutatingPolicy")
	default:
		return kind.Group == "mutations.gatekeeper.sh"
	}
}

func (c *settings) isOpenShift() bool {
	for kind := range c.byKind {
		if strings.HasSuffix(kind.Group, ".openshift.io") {
			return true
		}
	}
	return false
}
