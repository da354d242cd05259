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
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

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
	if isTooLong(e.review.source) {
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
		request.VersionedObject.Set(versioned(e.obj.DeepCopyObject(), e.match.kind))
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

func isTooLong(n *yaml.Node) bool {
	return len(tree.Items(n)) > maxElements || len(n.Content) > 2*maxElements ||
		slices.ContainsFunc(n.Content, isTooLong)
}

func (e evaluation) leaveOpen(why string) { e.outcome.add(finding.Note, e.policy.unchecked(why)) }

// tooCostly matches CEL's two ways to say that an expression, or all of them, went past a cost limit.
var tooCostly = regexp.MustCompile(`cost limit exceeded|running out of cost budget`)

// take records the decision of the validation at an index, or with -1 that of the policy as a whole.
func (e evaluation) take(
	decision validating.PolicyDecision, compiled *compiledPolicy, index int, param runtime.Object,
) {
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
