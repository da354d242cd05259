package validate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	"k8s.io/kubernetes/pkg/apis/core"
	evaluators "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/utils/clock"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

func evaluatorFor(s submission) quota.Evaluator {
	switch s.obj.(type) {
	case *core.Pod:
		return evaluators.NewPodEvaluator(nil, clock.RealClock{}) // which asks the time only of a deleted pod
	case *core.Service:
		return evaluators.NewServiceEvaluator(nil)
	case *core.PersistentVolumeClaim:
		return evaluators.NewPersistentVolumeClaimEvaluator(nil)
	case *core.ConfigMap, *core.Secret, *core.ReplicationController:
		shortName := corev1.ResourceName(s.resource.Resource)
		return generic.NewObjectCountEvaluator(s.resource.GroupResource(), nil, shortName)
	default:
		return generic.NewObjectCountEvaluator(s.resource.GroupResource(), nil, "")
	}
}

var (
	// quotaReason matches what a refusal says after the name of its quota.
	quotaReason = regexp.MustCompile(`(?:failed|exceeded) quota: [^:,]+[:,] (.*)`)
	// lacking matches the first container that lacks a request or a limit.
	lacking = regexp.MustCompile(`^must specify \S+ for: ([^,;]+)`)
)

// checkQuotas asks whether s and its copies would fit into each quota if the namespace held nothing else.
func (r *review) checkQuotas(doc *document, s submission) {
	for _, bound := range r.namespace.quotas {
		if len(evaluatorFor(s).MatchingResources(quota.ResourceNames(bound.Spec.Hard))) == 0 {
			continue
		}
		request := s.attributesWith(versioned(s.obj, s.kind)) // or an evaluator converts it at each step
		// A quota is read from its status, which its controller fills in.
		unused := *bound
		unused.Status = corev1.ResourceQuotaStatus{Hard: bound.Spec.Hard, Used: times(bound.Spec.Hard, 0)}
		after, err := resourcequota.CheckRequest([]corev1.ResourceQuota{unused}, request, evaluatorFor(s), nil)
		if err != nil {
			r.refuseByQuota(doc, s, bound.Name, err)
			continue
		}
		all := times(after[0].Status.Used, s.copies)
		if excess := excessOver(bound, all); len(excess) > 0 {
			text := fmt.Sprintf("ResourceQuota %s refuses some of %s: %d need %s",
				bound.Name, s.what, s.copies, strings.Join(excess, " and "))
			problem := doc.locate("spec.replicas").problem(finding.ResourceQuota, text)
			r.report(&r.decision, doc, s, finding.Error, problem)
		} else if !s.ends && !r.unreadable {
			r.charged[bound.Name] = quota.Add(r.charged[bound.Name], all)
		}
	}
}

func (r *review) refuseByQuota(doc *document, s submission, name string, err error) {
	reason, at := err.Error(), "spec"
	if match := quotaReason.FindStringSubmatch(reason); match != nil {
		reason = match[1]
	}
	if match := lacking.FindStringSubmatch(reason); match != nil {
		at = containerPath(s.obj.(*core.Pod), match[1]) + ".resources"
	}
	where := doc.locate(s.template + at)
	if where.absent && at == "spec" {
		where = doc.root
	}
	text := fmt.Sprintf("ResourceQuota %s refuses %s: %s", name, s.what, reason)
	r.report(&r.decision, doc, s, finding.Error, where.problem(finding.ResourceQuota, text))
}

func times(amounts corev1.ResourceList, factor int64) corev1.ResourceList {
	product := corev1.ResourceList{}
	for name, amount := range amounts {
		amount = amount.DeepCopy()
		amount.Mul(factor)
		product[name] = amount
	}
	return product
}

// excessOver spells each of the amounts that is more than a quota allows.
func excessOver(bound *corev1.ResourceQuota, amounts corev1.ResourceList) (excess []string) {
	spell := func(amount resource.Quantity) string { return amount.String() }
	_, names := quota.LessThanOrEqual(amounts, bound.Spec.Hard)
	slices.Sort(names)
	for _, name := range names {
		excess = append(excess, fmt.Sprintf("%s=%s of %s", name, spell(amounts[name]), spell(bound.Spec.Hard[name])))
	}
	return excess
}

// addUpQuotas warns at each quota among items that is too small for all of them. Which one is refused depends
// on the order in which they come.
func (a Admission) addUpQuotas(items []*yaml.RNode, reviews []*review) []decision {
	cluster, decisions := a.settings(), make([]decision, len(items))
	type quotaID struct{ namespace, name string }
	totals, counted := map[quotaID]corev1.ResourceList{}, map[finding.ID]bool{}
	for i, r := range reviews {
		if len(r.charged) == 0 || counted[manifest.IDOf(items[i])] {
			continue
		}
		counted[manifest.IDOf(items[i])] = true
		for name, amounts := range r.charged {
			id := quotaID{cluster.namespaceOf(items[i]), name}
			totals[id] = quota.Add(totals[id], amounts)
		}
	}
	for i, item := range items {
		if kindOf(item).GroupKind() != (schema.GroupKind{Kind: "ResourceQuota"}) {
			continue
		}
		bound, ok := inForce[*corev1.ResourceQuota](a.server, item)
		if !ok {
			continue
		}
		total := totals[quotaID{cluster.namespaceOf(item), manifest.Name(item)}]
		if excess := excessOver(bound, total); len(excess) > 0 {
			text := "it refuses some of what the namespace gets, which needs at least " + strings.Join(excess, " and ")
			decisions[i].add(finding.Warning,
				finding.Finding{Code: finding.ResourceQuota, Field: "spec.hard", Text: text})
		}
	}
	return decisions
}
