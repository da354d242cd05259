package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
)

func foreignHost() Rule {
	return Rule{
		Code: "foreign-host", Severity: finding.Warning,
		Doc: "An Ingress, a route or a Certificate has a host name that another cluster serves and is named " +
			"in, as after copying a file: `grafana.eu-1.example.com` on `us-1`",
		Remedy: "Write this cluster's name. Accept it if both clusters are meant to serve the host",
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				for _, name := range hostsOf(r) {
					p.Claim(Claim{Key: name.Value, Finding: p.At(r, name, "%q", name.Value)})
				}
			}
		},
		Settle: settleHost,
	}
}

// hostsOf returns the host names that r serves or certifies.
func hostsOf(r *Resource) []*yaml.Node {
	var fields string
	switch r.ID.Kind + "." + r.ID.Group {
	case "Ingress.networking.k8s.io":
		fields = "rules.host tls.hosts"
	case "Route.route.openshift.io":
		fields = "host"
	case "HTTPRoute.gateway.networking.k8s.io", "GRPCRoute.gateway.networking.k8s.io", "TLSRoute.gateway.networking.k8s.io":
		fields = "hostnames"
	case "Gateway.gateway.networking.k8s.io":
		fields = "listeners.hostname"
	case "Gateway.networking.istio.io":
		fields = "servers.hosts"
	case "Certificate.cert-manager.io":
		fields = "dnsNames"
	}
	var hosts []*yaml.Node
	said := map[string]bool{}
	for field := range strings.FieldsSeq(fields) {
		for _, name := range valuesAt(r.Get("spec"), strings.Split(field, ".")) {
			isInternal := !strings.Contains(name.Value, ".") || strings.Contains(name.Value+".", ".svc.")
			if !said[name.Value] && !isInternal {
				hosts, said[name.Value] = append(hosts, name), true
			}
		}
	}
	return hosts
}

// settleHost has the claims of all clusters to one host name.
func settleHost(claims []Claimed, _ bool) (standing []Claimed) {
	words := "-" + strings.Join(finding.WordsOf(claims[0].Key), "-") + "-"
	nameOf := func(c model.Cluster) string { return cmp.Or(c.DisplayName(), c.Name) }
	isNamed := func(c model.Cluster) bool {
		return nameOf(c) != "" && strings.Contains(words, "-"+strings.Join(finding.WordsOf(nameOf(c)), "-")+"-")
	}
	var owners []string
	for _, claim := range claims {
		for _, cluster := range claim.Clusters {
			if isNamed(cluster) {
				owners = append(owners, nameOf(cluster))
			}
		}
	}
	if len(owners) == 0 {
		return nil
	}
	owner := slices.Min(owners)
	for _, claim := range claims {
		claim.Finding.Text += fmt.Sprintf(" holds the name of the cluster %s, which has this host too", owner)
		if claim.Clusters = slices.DeleteFunc(slices.Clone(claim.Clusters), isNamed); len(claim.Clusters) > 0 {
			standing = append(standing, claim)
		}
	}
	return standing
}
