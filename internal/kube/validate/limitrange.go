package validate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"

	"github.com/strata-krm/strata/internal/finding"
)

// limitRangerNote is the annotation that a pod gets with the defaults of a LimitRange.
const limitRangerNote = "kubernetes.io/limit-ranger"

// outOfRange matches the resource and the side of a value that a LimitRange refuses.
var outOfRange = regexp.MustCompile(`^(?:minimum|maximum) (\S+) usage .* but (limit|request) is`)

func (r *review) checkLimits(doc *document, s submission) {
	for _, limits := range r.namespace.limitRanges {
		refuse := func(path string, err error) {
			for _, reason := range reasonsOf(err) {
				at := path
				if match := outOfRange.FindStringSubmatch(reason); match != nil && path != "spec" {
					at += fmt.Sprintf(".%ss[%s]", match[2], match[1])
				}
				text := fmt.Sprintf("LimitRange %s refuses %s: %s", limits.Name, s.what, reason)
				problem := doc.locate(s.template+at).problem(finding.LimitRange, text)
				r.report(&r.decision, doc, s, finding.Error, problem)
			}
		}
		switch obj := s.obj.(type) {
		case *core.PersistentVolumeClaim:
			refuse("spec.resources", limitranger.PersistentVolumeClaimValidateLimitFunc(limits, obj))
		case *core.Pod:
			refuse("spec", limitranger.PodValidateLimitFunc(limitsFor(corev1.LimitTypePod, limits), obj))
			for _, c := range containersOf(obj) { // one by one, since a refusal does not name its container
				alone := &core.Pod{Spec: core.PodSpec{Containers: []core.Container{*c.Container}}}
				err := limitranger.PodValidateLimitFunc(limitsFor(corev1.LimitTypeContainer, limits), alone)
				refuse(c.path+".resources", err)
			}
		}
	}
}

func limitsFor(holder corev1.LimitType, all *corev1.LimitRange) *corev1.LimitRange {
	isOther := func(limit corev1.LimitRangeItem) bool { return limit.Type != holder }
	return &corev1.LimitRange{Spec: corev1.LimitRangeSpec{
		Limits: slices.DeleteFunc(slices.Clone(all.Spec.Limits), isOther),
	}}
}

// reasonsOf sorts the parts of an error, which come in the order of a map.
func reasonsOf(err error) (reasons []string) {
	if all, isMany := errors.AsType[utilerrors.Aggregate](err); isMany {
		for _, one := range all.Errors() {
			reasons = append(reasons, strings.Replace(one.Error(), ".  No ", ", but no ", 1))
		}
	}
	slices.Sort(reasons)
	return reasons
}
