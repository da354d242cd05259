package validate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/apis/core"
	podsecurity "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
)

// podSecurityCame is the first release that has Pod Security on by default.
const podSecurityCame apis.Release = 23

var podSecurity = sync.OnceValue(func() policy.Evaluator {
	return must(policy.NewEvaluator(policy.DefaultChecks(), nil))
})

func (r *review) checkPodSecurity(doc *document, s submission, pod *core.Pod) {
	open := podsecurity.LevelVersion{Level: podsecurity.LevelPrivileged, Version: podsecurity.LatestVersion()}
	levels, errs := podsecurity.PolicyToEvaluate(r.namespace.object.Labels, podsecurity.Policy{Enforce: open})
	if len(errs) > 0 || doc.release < podSecurityCame || levels.Enforce.Level == open.Level {
		return
	}
	applied := levels.Enforce
	if own := podsecurity.MajorMinorVersion(1, int(doc.release)); own.Older(applied.Version) {
		applied.Version = own
	}
	sent := versioned(pod, podKind).(*corev1.Pod)
	result := policy.AggregateCheckResults(podSecurity().EvaluatePod(applied, &sent.ObjectMeta, &sent.Spec))
	switch {
	case result.Allowed:
	case r.cluster.isOpenShift():
		text := "OpenShift fills in a pod's security context before Pod Security sees it"
		note := doc.root.problem(finding.PodSecurity, text)
		note.Target = finding.ID{Kind: "Namespace", Name: pod.Namespace}
		r.decision.add(finding.Note, note)
	default:
		text := fmt.Sprintf("Pod Security %q of the Namespace refuses %s: %s",
			levels.Enforce, s.what, result.ForbiddenDetail())
		at := forbiddenPlace(doc, s, pod, result.ForbiddenReasons[0], result.ForbiddenDetails[0])
		problem := at.problem(finding.PodSecurity, text)
		problem.Cause = levels.Enforce.String()
		r.report(&r.decision, doc, s, finding.Error, problem)
	}
}

var (
	// culprit matches the first container or volume that a check names.
	culprit = regexp.MustCompile(`\b(container|volume)s? "([^"]+)"`)
	// setting matches the first field that a check names, as in hostPID=true or securityContext.capabilities.add.
	setting = regexp.MustCompile(`securityContext(\.\w+)*|\bhost(Network|PID|IPC)\b`)
)

// forbiddenPlace finds the field that one of Pod Security's checks refuses. Those name it only in their text.
func forbiddenPlace(doc *document, s submission, pod *core.Pod, reason, detail string) place {
	holder, name := "spec", setting.FindString(detail)
	switch match := culprit.FindStringSubmatch(detail); {
	case match == nil || strings.HasPrefix(detail, "pod must") || strings.HasPrefix(detail, "pod and"):
	case match[1] == "volume":
		holder = fmt.Sprintf("spec.volumes[%d]",
			slices.IndexFunc(pod.Spec.Volumes, func(v core.Volume) bool { return v.Name == match[2] }))
	default:
		holder = containerPath(pod, match[2])
	}
	if reason == "hostPort" {
		name = "ports"
	}
	return doc.locate(strings.TrimSuffix(s.template+holder+"."+name, "."))
}
