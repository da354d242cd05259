package rules

import (
	"cmp"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func nodePortTwice() Rule {
	return Rule{
		Code: "node-port-twice", Severity: finding.Error,
		Doc: "Two Services of a cluster ask for the same `nodePort`, whatever their protocols. The API server " +
			"rejects the second",
		Remedy: "Change one, or leave it out so that the server picks one",
		Run:    reportNodePorts,
	}
}

func reportNodePorts(p *Pass) {
	services := slices.Clone(p.OfKind("", "Service"))
	// A Service that exists already has its ports.
	isDeployed := func(r *Resource) string { return strconv.FormatBool(r.Bundle != nil) }
	slices.SortStableFunc(services, func(a, b *Resource) int { return cmp.Compare(isDeployed(a), isDeployed(b)) })
	replaced := map[finding.ID]bool{}
	for _, service := range services {
		replaced[service.ID] = service.Bundle != nil
	}
	holders := map[string]*Resource{}
	for _, service := range services {
		for _, port := range nodePortsOf(service) {
			if holders[port.Value] == nil && (service.Bundle != nil || !replaced[service.ID]) {
				holders[port.Value] = service
			}
		}
	}
	for _, r := range p.Resources {
		for _, port := range nodePortsOf(r) {
			if holder := holders[port.Value]; holder.ID != r.ID {
				p.Report(p.At(r, port, "%s has the node port %s too", holder.ID, port.Value))
			}
		}
	}
}

func nodePortsOf(r *Resource) []*yaml.Node {
	spec := r.Get("spec")
	if kind := tree.Text(spec, "type"); !r.Is("", "Service") || kind != "NodePort" && kind != "LoadBalancer" {
		return nil
	}
	ports := []*yaml.Node{tree.Get(spec, "healthCheckNodePort")}
	for _, port := range tree.Items(spec, "ports") {
		ports = append(ports, tree.Get(port, "nodePort"))
	}
	return slices.DeleteFunc(ports, func(n *yaml.Node) bool { return !isNumber(tree.Text(n)) || n.Value == "0" })
}
