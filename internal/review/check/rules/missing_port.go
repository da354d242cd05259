package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func missingPort() Rule {
	return Rule{
		Code: "missing-port", Severity: finding.Warning,
		Doc: "A Service's `targetPort` or a probe names a port that the pod lacks, such as `http` for `web`. " +
			"A port number need not be declared, so it is reported only if the pod mentions it nowhere and has a " +
			"likely alternative",
		Remedy: "Take the suggested port, or declare the port in the container",
		Run: func(p *Pass) {
			reportProbePorts(p)
			servicePorts := sync.OnceValue(p.servicePorts)
			for _, r := range p.Resources {
				reportProbeNumbers(p, r, servicePorts)
				if r.Is("", "Service") {
					reportTargetPorts(p, r)
				}
			}
		},
		RunOwn: broughtBy(reportProbePorts),
	}
}

func reportTargetPorts(p *Pass, service *Resource) {
	selected := p.pods().selectedBy(selectorOf(service), service.Namespace)
	if len(selected) == 0 {
		return
	}
	var declared []*yaml.Node
	for _, workload := range selected {
		declared = append(declared, portsOf(workload.Pod())...)
	}
	names, ports := namesIn(declared), tree.Items(service.Get("spec", "ports"))
	for _, port := range ports {
		target := tree.Get(port, "targetPort")
		switch {
		case !tree.IsScalar(target) || isFilledIn(target.Value) || target.Value == "":
		case !isNumber(target.Value):
			if !names.Has(target.Value) && !isSidecarsPort(target.Value) {
				p.Report(p.At(service, target, "no pod that it selects has a port %q", target.Value).Hinting(target.Value, names))
			}
		case !slices.ContainsFunc(selected, func(r *Resource) bool { return mentions(r.Pod(), target.Value) > 0 }):
			if meant := portMeantBy(port, declared, len(ports) == 1); meant != "" {
				found := p.At(service, target, "no pod that it selects mentions the port %s", target.Value)
				p.Report(found.Suggesting(meant))
			}
		}
	}
}

// portMeantBy returns the number of the declared port that has the name of a Service's port, or that is the only one
// for its only one, or whose digits its targetPort has got wrong. Otherwise it returns "".
func portMeantBy(port *yaml.Node, declared []*yaml.Node, isOnly bool) string {
	name := tree.Text(port, "name")
	for _, other := range declared {
		number := tree.Text(other, "containerPort")
		if name != "" && tree.Text(other, "name") == name || isOnly && len(declared) == 1 ||
			isSlipOfDigits(tree.Text(port, "targetPort"), number) {
			return number
		}
	}
	return ""
}

// reportProbePorts reports the names. A number may be explained by a Service, so reportProbeNumbers has those.
func reportProbePorts(p *Pass) {
	for _, r := range p.Resources {
		for _, container := range containersOf(r.Pod()) {
			for _, port := range probedPorts(container) {
				// The kubelet looks a name up in the probe's own container.
				declared := tree.Items(container, "ports")
				if !isFilledIn(port.Value) && !isNumber(port.Value) && declaredPort(declared, port.Value) == "" {
					found := p.At(r, port, "the container has no port %q", port.Value)
					p.Report(found.Hinting(port.Value, namesIn(declared)))
				}
			}
		}
	}
}

// reportProbeNumbers reports a number that only probes mention, if it is a slip of the container's port, or if
// a Service has it for its own port and sends that to one of the container's.
func reportProbeNumbers(p *Pass, r *Resource, servicePorts func() map[*Resource][]*yaml.Node) {
	for _, container := range containersOf(r.Pod()) {
		declared, probed := tree.Items(container, "ports"), probedPorts(container)
		for _, port := range probed {
			if !isNumber(port.Value) || len(declared) == 0 ||
				mentions(r.Pod(), port.Value) > mentions(tree.List(probed...), port.Value) {
				continue
			}
			meant := ""
			if only := tree.Text(declared[0], "containerPort"); len(declared) == 1 && isSlipOfDigits(port.Value, only) {
				meant = only
			}
			for _, served := range servicePorts()[r] {
				if tree.Text(served, "port") == port.Value {
					meant = cmp.Or(meant, declaredPort(declared, targetOf(served)))
				}
			}
			if meant != "" {
				p.Report(p.At(r, port, "nothing else in the pod mentions the port %s", port.Value).Suggesting(meant))
			}
		}
	}
}

// probedPorts returns the ports that a container's probes and hooks call in the pod.
func probedPorts(container *yaml.Node) (ports []*yaml.Node) {
	for _, handler := range []*yaml.Node{
		tree.Get(container, "startupProbe"), tree.Get(container, "livenessProbe"), tree.Get(container, "readinessProbe"),
		tree.Get(container, "lifecycle", "postStart"), tree.Get(container, "lifecycle", "preStop"),
	} {
		for _, action := range tree.Pairs(handler) {
			if port := tree.Get(action, "port"); tree.Text(port) != "" {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isSlipOfDigits reports whether two digits have changed places, or one was dropped or added.
// One changed digit is no slip, since a program's ports are often neighbours.
func isSlipOfDigits(number, meant string) bool {
	sorted := func(number string) string { return string(slices.Sorted(slices.Values([]byte(number)))) }
	distance := levenshtein.ComputeDistance(number, meant)
	if len(number) == len(meant) {
		return distance == 2 && sorted(number) == sorted(meant)
	}
	// 8443 stands beside 443, and 18080 beside 8080.
	return distance == 1 && !strings.HasSuffix(number, meant) && !strings.HasSuffix(meant, number)
}

// mentions counts the values below n that hold a number.
func mentions(n *yaml.Node, number string) (count int) {
	tree.Walk(n, func(n *yaml.Node) {
		if strings.Contains(n.Value, number) &&
			slices.Contains(strings.FieldsFunc(n.Value, func(r rune) bool { return r < '0' || r > '9' }), number) {
			count++
		}
	})
	return count
}

// isSidecarsPort reports whether a port is one of those that a service mesh or Dapr adds to pods.
func isSidecarsPort(name string) bool {
	return name == "http-envoy-prom" || strings.HasPrefix(name, "linkerd-") || strings.HasPrefix(name, "dapr-")
}
