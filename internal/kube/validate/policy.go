package validate

import (
	"regexp"
	"slices"
	"sync/atomic"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// policiesCame is the first release that has ValidatingAdmissionPolicy on by default.
const policiesCame apis.Release = 30

// boundPolicy is a valid ValidatingAdmissionPolicy with the bindings by which it denies or warns.
type boundPolicy struct {
	*admissionv1.ValidatingAdmissionPolicy
	bindings []binding
	// items are the policy, its bindings and their parameters.
	items      []*yaml.RNode
	hasUnknown bool
}

type binding struct {
	admissionv1.ValidatingAdmissionPolicyBindingSpec
	// params are those that it selects, in any namespace.
	params []*yaml.RNode
}

func (c *settings) bindPolicies() (bound []*boundPolicy) {
	if c.server.release < policiesCame {
		return nil
	}
	bindings := map[string][]*yaml.RNode{}
	for _, item := range c.all(admissionv1.GroupName, "ValidatingAdmissionPolicyBinding") {
		name := tree.Text(item.YNode(), "spec", "policyName")
		bindings[name] = append(bindings[name], item)
	}
	for _, item := range c.all(admissionv1.GroupName, "ValidatingAdmissionPolicy") {
		policy, ok := inForce[*admissionv1.ValidatingAdmissionPolicy](c.server, item)
		if !ok {
			continue
		}
		p := &boundPolicy{ValidatingAdmissionPolicy: policy, items: []*yaml.RNode{item}}
		for _, item := range bindings[policy.Name] {
			b, ok := inForce[*admissionv1.ValidatingAdmissionPolicyBinding](c.server, item)
			if ok && !slices.Equal(b.Spec.ValidationActions, []admissionv1.ValidationAction{admissionv1.Audit}) {
				params := c.paramsOf(policy.Spec.ParamKind, b.Spec.ParamRef)
				p.bindings = append(p.bindings, binding{b.Spec, params})
				p.items = append(append(p.items, item), params...)
			}
		}
		if p.hasUnknown = slices.ContainsFunc(p.items, hasUnknown); len(p.bindings) > 0 {
			bound = append(bound, p)
		}
	}
	return bound
}

func hasUnknown(item *yaml.RNode) bool { return unknown.Count(item.YNode()) > 0 }

type policyOutcome struct {
	decision
	// overran is set if the policy went past the server's cost limit.
	overran bool
}

// decideAll gives the decision of the cluster's policy at an index on each review, which may be nil.
// To reach the cost limit takes up to a second, so a policy that has done so is not run again.
func (p *boundPolicy) decideAll(reviews []*review, index int) []decision {
	var overran atomic.Bool
	parallel.Each(len(reviews), func(i int) { // only to have the outcomes ready, so the order does not matter
		if !overran.Load() && reviews[i].byPolicy[index]().overran {
			overran.Store(true)
		}
	})
	decisions := make([]decision, len(reviews))
	for i, r := range reviews {
		outcome := r.byPolicy[index]()
		if decisions[i] = slices.Clip(outcome.decision); outcome.overran && i+1 < len(reviews) {
			decisions[i].add(finding.Note, p.unchecked("is too costly to be run on the resources after this one"))
			break
		}
	}
	return decisions
}

func (p *boundPolicy) unchecked(why string) finding.Finding {
	return finding.Finding{
		Code: finding.AdmissionPolicy, Text: "ValidatingAdmissionPolicy " + p.Name + " " + why,
		Cause: why, Target: p.id(),
	}
}

func (p *boundPolicy) id() finding.ID { return manifest.IDOf(p.items[0]) }

func isError(f finding.Finding) bool { return f.Severity == finding.Error }

// mayMatch reports whether the policy names the API group of a kind, or that of anything made for it.
func (p *boundPolicy) mayMatch(kind schema.GroupKind) bool {
	rules := p.Spec.MatchConstraints.ResourceRules
	return slices.ContainsFunc(rules, func(rule admissionv1.NamedRuleWithOperations) bool {
		return slices.ContainsFunc(rule.APIGroups, func(group string) bool {
			return group == "*" || group == kind.Group || group == "" && makesPodsOrClaims(kind)
		})
	})
}

// ownKinds are the kinds that no policy is asked about, so that a bad one can be taken back.
var ownKinds = regexp.MustCompile(`^(Validating|Mutating)AdmissionPolicy(Binding)?$`)

func (p *boundPolicy) decide(r *review, doc *document, all []submission) (outcome policyOutcome) {
	for _, s := range all {
		if s.kind.Group == admissionv1.GroupName && ownKinds.MatchString(s.kind.Kind) {
			continue
		}
		m := r.match(p.Spec.MatchConstraints, s)
		for _, b := range p.bindings {
			ofBinding := matched{matches: m.matches}
			if m.matches && b.MatchResources != nil {
				ofBinding = r.match(b.MatchResources, s)
			}
			if ofBinding.matches {
				e := evaluation{p, b, r, doc, s, m, &outcome}
				e.match.byUnseenLabels = m.byUnseenLabels || ofBinding.byUnseenLabels
				e.run()
			}
		}
		// Nothing is made of an object that is refused.
		if slices.ContainsFunc(outcome.decision, isError) || outcome.overran {
			break
		}
	}
	return outcome
}
