package validate

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/service"
	"k8s.io/kubernetes/pkg/apis/core"
	netutils "k8s.io/utils/net"
)

// Stand-ins for what a cluster would pick.
const (
	anyIPv4     = "192.0.2.1"
	anyIPv6     = "2001:db8::1"
	anyNodePort = 65535
)

// allocate gives a Service the addresses and the port that the server picks,
// or keeps from the live one, before it validates. The server's allocator cannot
// be used: it needs a cluster's ranges, and loads every API group at start-up.
func allocate(svc *core.Service, live object) field.ErrorList {
	spec, was := &svc.Spec, core.ServiceSpec{}
	if live, ok := live.(*core.Service); ok {
		was = live.Spec
	}
	if service.NeedsHealthCheck(svc) && spec.HealthCheckNodePort == 0 {
		spec.HealthCheckNodePort = was.HealthCheckNodePort
		if spec.HealthCheckNodePort == 0 {
			spec.HealthCheckNodePort = anyNodePort
		}
	}
	external := spec.Type == core.ServiceTypeExternalName
	if spec.ClusterIP == "" && !external {
		spec.ClusterIP = was.ClusterIP
	}
	changed := spec.ClusterIP != was.ClusterIP
	switch {
	case !changed && len(spec.ClusterIPs) == 0:
		spec.ClusterIPs = slices.Clone(was.ClusterIPs)
	case changed && (len(spec.ClusterIPs) == 0 || slices.Equal(spec.ClusterIPs, was.ClusterIPs)):
		spec.ClusterIPs = nil
		if spec.ClusterIP != "" {
			spec.ClusterIPs = []string{spec.ClusterIP}
		}
	}
	if !external {
		allocateFamilies(spec, was)
	}
	return checkNodePorts(spec)
}

// checkNodePorts refuses a port that no cluster's range can hold, which validation leaves to the allocator.
func checkNodePorts(spec *core.ServiceSpec) (errs field.ErrorList) {
	for i, port := range spec.Ports {
		if reasons := validation.IsValidPortNum(int(port.NodePort)); port.NodePort != 0 && len(reasons) > 0 {
			path := field.NewPath("spec", "ports").Index(i).Child("nodePort")
			errs = append(errs, field.Invalid(path, port.NodePort, reasons[0]))
		}
	}
	return errs
}

// allocateFamilies gives each address its family and each family an address,
// as a dual-stack cluster that prefers IPv4 would.
func allocateFamilies(spec *core.ServiceSpec, was core.ServiceSpec) {
	if spec.IPFamilyPolicy == nil {
		spec.IPFamilyPolicy = was.IPFamilyPolicy
	}
	if spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == core.IPFamilyPolicySingleStack {
		if len(was.ClusterIPs) > 1 && slices.Equal(spec.ClusterIPs, was.ClusterIPs) {
			spec.ClusterIPs = spec.ClusterIPs[:1]
		}
		if len(was.IPFamilies) > 1 && slices.Equal(spec.IPFamilies, was.IPFamilies) {
			spec.IPFamilies = spec.IPFamilies[:1]
		}
	}
	for _, address := range spec.ClusterIPs[min(len(spec.IPFamilies), len(spec.ClusterIPs)):] {
		if netutils.IsIPv6String(address) {
			spec.IPFamilies = append(spec.IPFamilies, core.IPv6Protocol)
		} else if netutils.IsIPv4String(address) {
			spec.IPFamilies = append(spec.IPFamilies, core.IPv4Protocol)
		}
	}
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = []core.IPFamily{core.IPv4Protocol}
	}
	if spec.ClusterIP == core.ClusterIPNone || spec.ClusterIP == "" && len(spec.ClusterIPs) > 0 {
		return
	}
	for _, family := range spec.IPFamilies[min(len(spec.IPFamilies), len(spec.ClusterIPs)):] {
		address := anyIPv4
		if family == core.IPv6Protocol {
			address = anyIPv6
		}
		spec.ClusterIPs = append(spec.ClusterIPs, address)
	}
	if spec.ClusterIP == "" {
		spec.ClusterIP = spec.ClusterIPs[0]
	}
}
