package validate

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/unknown"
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
				p.bindings, p.items = append(p.bindings, binding{b.Spec, params}), append(append(p.items, item), params...)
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
		Code: finding.AdmissionPolicy, Text: "ValidatingAdmissionPolicy " + p.Name + " " + why, Cause: why, Target: p.id(),
	}
}

func (p *boundPolicy) id() finding.ID { return filters.IDOf(p.items[0]) }

func isError(f finding.Finding) bool { return f.Severity == finding.Error }

// mayMatch reports whether the policy names the API group of a kind, or that of anything made for it.
func (p *boundPolicy) mayMatch(kind schema.GroupKind) bool {
	return slices.ContainsFunc(p.Spec.MatchConstraints.ResourceRules, func(rule admissionv1.NamedRuleWithOperations) bool {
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
		if slices.ContainsFunc(outcome.decision, isError) || outcome.overran { // nothing is made of an object that is refused
			break
		}
	}
	return outcome
}

// evaluation is one run of a policy on a request, for one of its bindings.
type evaluation struct {
	policy  *boundPolicy
	binding binding
	review  *review
	doc     *document
	submission
	match   matched
	outcome *policyOutcome
}

func (e evaluation) run() {
	if longest(e.doc.fields()) > maxElements {
		e.leaveOpen(fmt.Sprintf("is not run on a list or map of over %d elements", maxElements))
		return
	}
	params, found := e.params()
	if !found {
		e.lackParams()
		return
	}
	compiled := e.review.cluster.server.validator.compiled(e.policy.ValidatingAdmissionPolicy, e.unknowns())
	var namespace *corev1.Namespace
	if e.obj.GetNamespace() != "" {
		namespace = e.review.namespace.object
	}
	for _, param := range params {
		request := &admission.VersionedAttributes{Attributes: e.attributes(), VersionedKind: e.match.kind}
		request.VersionedObject.Set(versioned(e.obj, e.match.kind))
		result := compiled.Validate(context.Background(), e.match.resource, request, param, namespace,
			celconfig.RuntimeCELCostBudget, nil)
		for i, decision := range result.Decisions {
			if len(result.Decisions) != len(compiled.validations) { // it failed before it came to any
				i = -1
			}
			e.take(decision, compiled, i, param)
		}
		for _, audit := range result.AuditAnnotations {
			if audit.Action == validating.AuditAnnotationActionError {
				failed := validating.PolicyDecision{
					Action: validating.ActionDeny, Evaluation: validating.EvalError, Message: audit.Error,
				}
				e.take(failed, compiled, -1, param)
			}
		}
	}
}

func (e evaluation) leaveOpen(why string) { e.outcome.add(finding.Note, e.policy.unchecked(why)) }

// tooCostly matches CEL's two ways to say that an expression, or all of them, went past a cost limit.
var tooCostly = regexp.MustCompile(`cost limit exceeded|running out of cost budget`)

// take records the decision of the validation at an index, or with -1 that of the policy as a whole.
func (e evaluation) take(decision validating.PolicyDecision, compiled *compiledPolicy, index int, param runtime.Object) {
	overran := decision.Evaluation == validating.EvalError && tooCostly.MatchString(decision.Message)
	e.outcome.overran = e.outcome.overran || overran
	if decision.Action != validating.ActionDeny && !overran {
		return
	}
	var validation compiledValidation
	if index >= 0 {
		validation = compiled.validations[index]
	}
	if why := cmp.Or(validation.needs, compiled.needs, e.blindSpot()); why != "" {
		e.leaveOpen(why)
		return
	}
	severity, verb := finding.Error, "refuses"
	if decision.Action != validating.ActionDeny || !slices.Contains(e.binding.ValidationActions, admissionv1.Deny) {
		severity, verb = finding.Warning, "warns of"
	}
	message := decision.Message
	_, paramIsSecret := param.(*corev1.Secret)
	switch {
	case overran:
		message = "its expressions exceed the API server's cost limit"
	case e.doc.isSecret() || paramIsSecret: // what CEL has worked out may quote a value
		message = cmp.Or(validation.Message, "failed expression: "+validation.Expression)
	}
	text := fmt.Sprintf("ValidatingAdmissionPolicy %s %s %s: %s",
		e.policy.Name, verb, e.what, strings.Join(strings.Fields(message), " "))
	problem := e.place(validation.Expression).problem(finding.AdmissionPolicy, text)
	problem.Cause = e.policy.Name + " " + validation.Expression // its message may quote a value
	e.review.report(&e.outcome.decision, e.doc, e.submission, severity, problem)
}

// blindSpot says why a denial may not be the server's, or returns "".
func (e evaluation) blindSpot() string {
	switch {
	case e.match.byUnseenLabels:
		return "selects by the labels of a Namespace that is not among the manifests"
	case e.isGuess:
		return "reads a kind that has no schema, whose defaults are not known"
	case e.crd != nil && e.match.kind != e.kind &&
		e.crd.Spec.Conversion.Strategy == apiextensions.WebhookConverter:
		return "reads another API version, which only a webhook can make"
	case e.policy.hasUnknown || unknown.Count(e.review.source) > 0:
		return "may read a value that is not known"
	default:
		return ""
	}
}

// objectField matches the first field that an expression reads of its object.
var objectField = regexp.MustCompile(`\bobject((?:\.\??\w+)+)(\(?)`)

// place returns the field that an expression is about, since a denial names none.
func (e evaluation) place(expression string) place {
	path := ""
	if match := objectField.FindStringSubmatch(expression); match != nil {
		path = strings.ReplaceAll(match[1], "?", "")
		if isCall := match[2] != ""; isCall {
			path = path[:strings.LastIndexByte(path, '.')]
		}
	}
	return e.doc.locate(strings.TrimSuffix(e.template, ".") + path)
}
