package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/utils/ptr"

	"github.com/strata-krm/strata/internal/finding"
)

var (
	podKind         = corev1.SchemeGroupVersion.WithKind("Pod")
	claimKind       = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	jobKind         = batchv1.SchemeGroupVersion.WithKind("Job")
	replicaSetKind  = appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	statefulSetKind = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
)

// anyHash stands for the hash of a template. Three in four are this long, and none is longer.
const anyHash = "xxxxxxxxxx"

func makesPodsOrClaims(kind schema.GroupKind) bool {
	return slices.Contains(map[string][]string{
		"":      {"Pod", "PersistentVolumeClaim", "ReplicationController"},
		"apps":  {"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"},
		"batch": {"CronJob", "Job"},
	}[kind.Group], kind.Kind)
}

// madeOf returns one of each sort of object that the controller of owner creates.
// The controllers themselves cannot be linked: they need informers and clients.
func madeOf(owner submission) []submission {
	if owner.kind == podKind || !makesPodsOrClaims(owner.kind.GroupKind()) {
		return nil
	}
	switch obj := owner.obj.DeepCopyObject().(type) {
	case *apps.Deployment:
		hash := map[string]string{appsv1.DefaultDeploymentUniqueLabelKey: anyHash}
		set := &apps.ReplicaSet{Spec: apps.ReplicaSetSpec{
			Replicas: obj.Spec.Replicas, MinReadySeconds: obj.Spec.MinReadySeconds,
			Selector: obj.Spec.Selector, Template: obj.Spec.Template,
		}}
		set.Labels, set.Annotations = merged(obj.Spec.Template.Labels, hash), obj.Annotations
		set.Spec.Template.Labels = set.Labels
		set.Spec.Selector.MatchLabels = merged(set.Spec.Selector.MatchLabels, hash)
		set.Name = obj.Name[:min(len(obj.Name), content.DNS1123SubdomainMaxLength-len(anyHash)-1)] + "-" + anyHash
		return []submission{owner.makes(set, replicaSetKind, "", "its ReplicaSets", 1)}
	case *apps.ReplicaSet:
		return []submission{owner.makesPods(podOf(obj.Spec.Template), obj.Spec.Replicas)}
	case *core.ReplicationController:
		return []submission{owner.makesPods(podOf(*obj.Spec.Template), ptr.Deref(obj.Spec.Replicas, 1))}
	case *apps.DaemonSet:
		pod := podOf(obj.Spec.Template)
		pod.Labels = merged(pod.Labels, map[string]string{appsv1.DefaultDaemonSetUniqueLabelKey: anyHash})
		return []submission{owner.makesPods(pod, 1)}
	case *apps.StatefulSet:
		return madeOfStatefulSet(owner, obj)
	case *batch.CronJob:
		job := &batch.Job{ObjectMeta: copiedMetadata(obj.Spec.JobTemplate.ObjectMeta), Spec: obj.Spec.JobTemplate.Spec}
		job.Name, owner.ends = obj.Name+"-00000000", true
		return []submission{owner.makes(job, jobKind, "spec.jobTemplate.", "its Jobs", unless(obj.Spec.Suspend))}
	case *batch.Job:
		owner.ends = true // and a pod that does not fit waits for one that has ended
		return []submission{owner.makesPods(podOf(obj.Spec.Template), unless(obj.Spec.Suspend))}
	default:
		return nil
	}
}

func unless(suspended *bool) int32 {
	if ptr.Deref(suspended, false) {
		return 0
	}
	return 1
}

func madeOfStatefulSet(owner submission, set *apps.StatefulSet) (made []submission) {
	ordinal := ptr.Deref(set.Spec.Ordinals, apps.StatefulSetOrdinals{}).Start
	pod := podOf(set.Spec.Template)
	pod.Name = fmt.Sprint(set.Name, "-", ordinal)
	pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, set.Spec.ServiceName
	pod.Labels = merged(pod.Labels, map[string]string{
		appsv1.StatefulSetRevisionLabel: set.Name + "-" + anyHash,
		appsv1.StatefulSetPodNameLabel:  pod.Name,
		appsv1.PodIndexLabel:            fmt.Sprint(ordinal),
	})
	for i, template := range set.Spec.VolumeClaimTemplates {
		claim := &core.PersistentVolumeClaim{ObjectMeta: copiedMetadata(template.ObjectMeta), Spec: template.Spec}
		claim.Name, claim.Labels = template.Name+"-"+pod.Name, merged(claim.Labels, set.Spec.Selector.MatchLabels)
		at := fmt.Sprintf("spec.volumeClaimTemplates[%d].", i)
		ofClaim := owner.makes(claim, claimKind, at, "its claims", set.Spec.Replicas)
		ofClaim.obj.SetOwnerReferences(nil)
		made = append(made, ofClaim)

		volume := core.Volume{Name: template.Name}
		volume.PersistentVolumeClaim = &core.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name}
		// The template's volumes keep their indexes, so that a problem is found at the right one.
		isNamesake := func(v core.Volume) bool { return v.Name == volume.Name }
		if at := slices.IndexFunc(pod.Spec.Volumes, isNamesake); at >= 0 {
			pod.Spec.Volumes[at] = volume
		} else {
			pod.Spec.Volumes = append(pod.Spec.Volumes, volume)
		}
	}
	return append(made, owner.makesPods(pod, set.Spec.Replicas))
}

func podOf(template core.PodTemplateSpec) *core.Pod {
	return &core.Pod{ObjectMeta: copiedMetadata(template.ObjectMeta), Spec: template.Spec}
}

// copiedMetadata returns the part of a template's metadata that controllers pass on.
func copiedMetadata(template metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Labels: template.Labels, Annotations: template.Annotations}
}

func merged(labels, more map[string]string) map[string]string {
	all := make(map[string]string, len(labels)+len(more))
	maps.Copy(all, labels)
	maps.Copy(all, more)
	return all
}

func (s submission) makesPods(pod *core.Pod, copies int32) submission {
	if pod.Name == "" {
		name := s.obj.GetName()
		pod.GenerateName = strings.TrimRight(name[:min(len(name), content.LabelValueMaxLength)], ".") + "-"
	}
	return s.makes(pod, podKind, "spec.template.", "its pods", copies)
}

// makes returns the request by which the controller of s creates obj, with the defaults of obj's own kind.
func (s submission) makes(obj object, kind schema.GroupVersionKind, template, what string, copies int32) submission {
	obj.SetNamespace(cmp.Or(s.obj.GetNamespace(), metav1.NamespaceDefault))
	obj.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(s.obj, s.kind)})
	sent := versioned(obj, kind)
	legacyscheme.Scheme.Default(sent)
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return submission{
		obj: internal(sent, kind), kind: kind, resource: resource,
		template: s.template + template, what: what, copies: s.copies * int64(copies), ends: s.ends,
	}
}

func internal(sent runtime.Object, kind schema.GroupVersionKind) object {
	obj := must(legacyscheme.Scheme.New(kind.GroupKind().WithVersion(runtime.APIVersionInternal))).(object)
	check(legacyscheme.Scheme.Convert(sent, obj, nil))
	return obj
}

// nameTooLong explains the errors in a StatefulSet's pod, if they come from the label that holds the set's name.
func nameTooLong(doc *document, s submission, errs field.ErrorList) (finding.Finding, bool) {
	revision := s.obj.GetLabels()[appsv1.StatefulSetRevisionLabel]
	if doc.kind != statefulSetKind || !slices.ContainsFunc(errs, func(err *field.Error) bool {
		return len(revision) > content.LabelValueMaxLength && err.BadValue == any(revision)
	}) {
		return finding.Finding{}, false
	}
	name := strings.TrimSuffix(revision, "-"+anyHash)
	text := fmt.Sprintf("the API server refuses its pods: %q has %d characters, and their label %s has room for %d",
		name, len(name), appsv1.StatefulSetRevisionLabel, content.LabelValueMaxLength-len(anyHash)-1)
	return doc.locate("metadata.name").problem(finding.InvalidPod, text), true
}
