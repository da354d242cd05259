package validate

import (
	"cmp"
	"regexp"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"
)

// unknowns says what is not known of a request, beside who makes it.
type unknowns struct{ namespaceObject, namespaceName, classes bool }

func (e evaluation) unknowns() unknowns {
	namespaced := e.obj.GetNamespace() != ""
	return unknowns{
		namespaceObject: namespaced && !e.review.namespace.isKnown,
		namespaceName:   namespaced && e.review.namespace.object.Name == "",
		classes:         e.kind == podKind,
	}
}

var (
	readsUser          = regexp.MustCompile(`\b(authorizer|userInfo)\b`)
	readsNamespace     = regexp.MustCompile(`\bnamespaceObject\b`)
	readsNamespaceName = regexp.MustCompile(`\b(metadata|request)\.\??namespace\b`)
	readsClasses       = regexp.MustCompile(`\bspec\.\??(priority|preemptionPolicy|overhead)\b`)
	readsVariable      = regexp.MustCompile(`\bvariables\.\??(\w+)`)
)

// neededBy says what an expression needs that is not known, or returns "". Variables has that for each variable.
func (u unknowns) neededBy(expression string, variables map[string]string) (why string) {
	switch {
	case readsUser.MatchString(expression):
		return "asks who deploys"
	case u.namespaceObject && readsNamespace.MatchString(expression):
		return "reads a Namespace that is not among the manifests"
	case u.namespaceName && readsNamespaceName.MatchString(expression):
		return "reads a namespace that the resource does not state"
	case u.classes && readsClasses.MatchString(expression):
		return "reads what a pod gets from the cluster's priority or runtime classes"
	}
	for _, match := range readsVariable.FindAllStringSubmatch(expression, -1) {
		why = cmp.Or(why, variables[match[1]])
	}
	return why
}

// compiledPolicy is a policy less the expressions that need something unknown. Such a condition is taken to
// match and such a validation to deny, so that a request which passes would pass in any cluster.
type compiledPolicy struct {
	validating.Validator
	validations []compiledValidation
	// needs says what a condition needs that is not known, or is "".
	needs string
}

type compiledValidation struct {
	admissionv1.Validation
	needs string
}

type policyKey struct {
	policy  *admissionv1.ValidatingAdmissionPolicy
	lacking unknowns
}

func (v *Validator) compiled(policy *admissionv1.ValidatingAdmissionPolicy, lacking unknowns) *compiledPolicy {
	return v.policies.Get(policyKey{policy, lacking}, func() *compiledPolicy { return compilePolicy(policy, lacking) })
}

// compilePolicy joins the public parts of which the server's own, private function is made.
func compilePolicy(policy *admissionv1.ValidatingAdmissionPolicy, lacking unknowns) *compiledPolicy {
	compiler := must(cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())))
	declared := cel.OptionalVariableDeclarations{HasParams: policy.Spec.ParamKind != nil}
	compile := func(expressions []cel.ExpressionAccessor) cel.ConditionEvaluator {
		return compiler.CompileCondition(expressions, declared, environment.StoredExpressions)
	}
	compiled, variables := &compiledPolicy{}, map[string]string{}
	for _, v := range policy.Spec.Variables {
		if variables[v.Name] = lacking.neededBy(v.Expression, variables); variables[v.Name] == "" {
			variable := &validating.Variable{Name: v.Name, Expression: v.Expression}
			compiler.CompileAndStoreVariable(variable, declared, environment.StoredExpressions)
		}
	}
	var conditions, validations, messages, audits []cel.ExpressionAccessor
	for _, condition := range policy.Spec.MatchConditions {
		if why := lacking.neededBy(condition.Expression, variables); why != "" {
			compiled.needs = why
		} else {
			conditions = append(conditions, (*matchconditions.MatchCondition)(&condition))
		}
	}
	for _, v := range policy.Spec.Validations {
		why := lacking.neededBy(v.Expression, variables)
		compiled.validations = append(compiled.validations, compiledValidation{v, why})
		if why != "" {
			v.Expression = "false"
		}
		var message cel.ExpressionAccessor
		if v.MessageExpression != "" && lacking.neededBy(v.MessageExpression, variables) == "" {
			message = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
		validations = append(validations, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message})
		messages = append(messages, message)
	}
	for _, a := range policy.Spec.AuditAnnotations {
		if lacking.neededBy(a.ValueExpression, variables) == "" {
			audits = append(audits,
				&validating.AuditAnnotationCondition{Key: a.Key, ValueExpression: a.ValueExpression})
		}
	}
	onFailure := policy.Spec.FailurePolicy
	matcher := matchconditions.NewMatcher(compile(conditions), onFailure, "policy", "validate", policy.Name)
	compiled.Validator = validating.NewValidator(
		compile(validations), matcher, compile(audits), compile(messages), onFailure, nil)
	return compiled
}
