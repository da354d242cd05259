package validate

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/defaulttolerationseconds"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/utils/ptr"
)

// completePod adds to a pod what the admission of every cluster does, and the defaults of its LimitRanges.
func (r *review) completePod(pod *core.Pod, s submission) {
	for _, limits := range r.namespace.limitRanges {
		check(limitranger.PodMutateLimitFunc(limits, pod))
	}
	tolerations := defaulttolerationseconds.NewDefaultTolerationSeconds()
	tolerations.InspectFeatureGates(nil)
	check(tolerations.Admit(context.Background(), s.attributes(), nil))
	if ptr.Deref(pod.Spec.AutomountServiceAccountToken, true) {
		mountToken(pod)
	}
}

const tokenDir = "/var/run/secrets/kubernetes.io/serviceaccount"

// mountToken stands for the ServiceAccount plugin, whose package would link the signing of tokens.
func mountToken(pod *core.Pod) {
	token := core.Volume{Name: "kube-api-access-xxxxx"}
	token.Projected = &core.ProjectedVolumeSource{Sources: []core.VolumeProjection{
		{ServiceAccountToken: &core.ServiceAccountTokenProjection{Path: "token", ExpirationSeconds: new(int64(3607))}},
	}}
	mount := core.VolumeMount{Name: token.Name, MountPath: tokenDir, ReadOnly: true}
	isTaken := func(m core.VolumeMount) bool { return m.MountPath == mount.MountPath }
	for _, c := range containersOf(pod) {
		if !slices.ContainsFunc(c.VolumeMounts, isTaken) {
			c.VolumeMounts = append(c.VolumeMounts, mount)
		}
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, token)
}

// podContainer is a container with its path in the pod, such as spec.containers[0].
type podContainer struct {
	*core.Container
	path string
}

func containersOf(pod *core.Pod) (all []podContainer) {
	for i := range pod.Spec.InitContainers {
		all = append(all, podContainer{&pod.Spec.InitContainers[i], fmt.Sprintf("spec.initContainers[%d]", i)})
	}
	for i := range pod.Spec.Containers {
		all = append(all, podContainer{&pod.Spec.Containers[i], fmt.Sprintf("spec.containers[%d]", i)})
	}
	return all
}

// containerPath returns the path of a pod's container, or that of its spec if it has none of that name.
func containerPath(pod *core.Pod, name string) string {
	for _, c := range containersOf(pod) {
		if c.Name == name {
			return c.path
		}
	}
	return "spec"
}
