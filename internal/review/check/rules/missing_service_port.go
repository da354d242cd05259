package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func missingServicePort() Rule {
	return Rule{
		Code: "missing-service-port", Severity: finding.Warning,
		Doc: "An Ingress, a route, a webhook or a ServiceMonitor names a port that its Service lacks, " +
			"such as the pod's `8080` where the Service has `80`",
		Remedy: "Name one of the Service's own ports",
		Run: func(p *Pass) {
			services := sync.OnceValue(func() *labelled { return indexLabels(p.OfKind("", "Service"), ownLabelsOf) })
			for _, r := range p.Resources {
				if r.Is("monitoring.coreos.com", "ServiceMonitor") {
					reportMonitoredPorts(p, r, services())
				}
				for _, need := range p.targets().needsOf[r.Item] {
					if need.Kind == "Service" && (need.Group == "" || need.Group == "core") {
						reportBackendPort(p, r, need)
					}
				}
			}
		},
	}
}

// reportBackendPort looks at the port that stands beside the name of a Service.
func reportBackendPort(p *Pass, r *Resource, need backref.Need) {
	backend, _ := p.locator(r).Follow(history.StepsOf(need.Path))
	port := tree.Get(backend, "port")
	port = cmp.Or(tree.Get(port, "number"), tree.Get(port, "name"), port)
	isRoute := r.Is("route.openshift.io", "Route")
	if isRoute {
		port = r.Get("spec", "port", "targetPort")
	}
	// The AWS load balancer controller takes "use-annotation" for the name of an action.
	if tree.Text(port) == "" || isFilledIn(port.Value) || port.Value == "use-annotation" {
		return
	}
	// A Route's number is that of the pods. ingress-nginx takes that too.
	takesPodsPort := isRoute || r.ID.Kind == "Ingress" && strings.Contains(cmp.Or(
		tree.Text(r.Get("spec"), "ingressClassName"), host.Annotation(r.Item, "kubernetes.io/ingress.class")), "nginx")
	var known []string
	wanted, _ := p.targets().wantedBy(need)
	for _, service := range p.targets().resolve(r.Item, need, wanted) {
		ports := tree.Items(service.YNode(), "spec", "ports")
		if len(ports) == 0 || tree.Text(service.YNode(), "spec", "type") == "ExternalName" {
			return // an operator's Service has no ports that are known
		}
		for _, other := range ports {
			target, key := tree.Text(other, "targetPort"), "name"
			if isNumber(port.Value) {
				key = "port"
			}
			if takesPodsPort && (target == port.Value || isRoute && key == "port" && target != "" && !isNumber(target)) {
				return
			}
			known = append(known, tree.Text(other, key))
		}
	}
	if len(known) > 0 && !slices.Contains(known, port.Value) && !isFilledIn(strings.Join(known, " ")) {
		names := finding.NamesOf(slices.DeleteFunc(known, func(name string) bool { return name == "" }))
		found := p.At(r, port, "Service %q has no port %q", need.Name, port.Value)
		if isNumber(port.Value) { // the spelling of a number says nothing of which was meant
			p.Report(found.Listing(names))
		} else {
			p.Report(found.Hinting(port.Value, names))
		}
	}
}

// reportMonitoredPorts speaks up if a ServiceMonitor finds none of its ports, or misspells one.
// It may well list a port that only some installations have.
func reportMonitoredPorts(p *Pass, monitor *Resource, services *labelled) {
	spec := monitor.Get("spec")
	namespaces := textsIn(tree.Get(spec, "namespaceSelector"), "matchNames")
	if tree.Text(spec, "namespaceSelector", "any") == "true" || len(tree.Items(spec, "selector", "matchExpressions")) > 0 {
		return
	}
	if len(namespaces) == 0 {
		namespaces = []string{monitor.Namespace}
	}
	var ports []*yaml.Node
	for _, namespace := range namespaces {
		for _, service := range services.selectedBy(labelsIn(tree.Get(spec, "selector", "matchLabels")), namespace) {
			ports = append(ports, tree.Items(service.Get("spec", "ports"))...)
		}
	}
	names, endpoints := namesIn(ports), tree.Items(spec, "endpoints")
	findsOne := slices.ContainsFunc(endpoints, func(endpoint *yaml.Node) bool {
		return tree.Text(endpoint, "port") == "" || names.Has(tree.Text(endpoint, "port"))
	})
	for _, endpoint := range endpoints {
		name := tree.Text(endpoint, "port")
		if len(ports) > 0 && name != "" && !names.Has(name) && !isFilledIn(name) && (!findsOne || names.Slip(name) != "") {
			found := p.At(monitor, tree.Get(endpoint, "port"), "no Service that it selects has a port named %q", name)
			p.Report(found.Hinting(name, names))
		}
	}
}
