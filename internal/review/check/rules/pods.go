package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Pod returns a Pod itself, or the template that a workload makes its pods from, or nil.
// Either has a metadata and a spec. Custom kinds that keep a template where Kubernetes' own do count too.
func (r *Resource) Pod() *yaml.Node {
	if r.Is("", "Pod") {
		return r.Item.YNode()
	}
	spec := r.Get("spec")
	pod := cmp.Or(tree.Get(spec, "template"), tree.Get(spec, "jobTemplate", "spec", "template"))
	if !tree.IsList(tree.Get(pod, "spec", "containers")) {
		return nil
	}
	return pod
}

// containersOf returns those of a pod, which may be nil, the init containers first.
func containersOf(pod *yaml.Node) []*yaml.Node {
	return slices.Concat(tree.Items(pod, "spec", "initContainers"), tree.Items(pod, "spec", "containers"))
}

// portsOf returns those that the containers of a pod declare.
func portsOf(pod *yaml.Node) (ports []*yaml.Node) {
	for _, container := range containersOf(pod) {
		ports = append(ports, tree.Items(container, "ports")...)
	}
	return ports
}

// podLabelsOf returns the labels that the pods of r are made with.
func podLabelsOf(r *Resource) labels.Set { return labelsIn(tree.Get(r.Pod(), "metadata", "labels")) }

// selectorOf returns what a Service selects pods by, less the labels that their controllers add.
func selectorOf(service *Resource) labels.Set {
	selector := labelsIn(service.Get("spec", "selector"))
	maps.DeleteFunc(selector, func(key, _ string) bool {
		return strings.HasPrefix(key, "batch.kubernetes.io/") || slices.Contains([]string{
			"pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash", "pod-template-generation",
			"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "job-name", "controller-uid",
			"deploymentconfig", "deployment",
		}, key)
	})
	if tree.Text(service.Get("spec"), "type") == "ExternalName" {
		return nil
	}
	return selector
}

// targetOf returns the name or the number that a port of a Service sends to.
func targetOf(port *yaml.Node) string {
	return cmp.Or(tree.Text(port, "targetPort"), tree.Text(port, "port"))
}

// declaredPort returns the number of the one among a pod's ports that has a name or a number, or "".
func declaredPort(ports []*yaml.Node, wanted string) string {
	for _, port := range ports {
		if number := tree.Text(port, "containerPort"); number == wanted || tree.Text(port, "name") == wanted {
			return number
		}
	}
	return ""
}

// servicePorts returns, for each workload, the ports of the Services that select it.
func (in *Inspection) servicePorts() map[*Resource][]*yaml.Node {
	ports := map[*Resource][]*yaml.Node{}
	for _, service := range in.OfKind("", "Service") {
		for _, workload := range in.pods().selectedBy(selectorOf(service), service.Namespace) {
			ports[workload] = append(ports[workload], tree.Items(service.Get("spec", "ports"))...)
		}
	}
	return ports
}
