package rules

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func requestAboveLimit() Rule {
	return Rule{
		Code: "request-above-limit", Severity: finding.Warning,
		Doc: "Inside a custom resource, `requests` asks for more than the `limits` beside it. " +
			"The API server takes the resource, and refuses the pods that its operator makes",
		Remedy: "Raise the limit or lower the request. `m` is a thousandth, and `M` a million",
		Run:    reportRequests, Local: true, RunOwn: broughtBy(reportRequests),
	}
}

func reportRequests(p *Pass) {
	for _, r := range p.Resources {
		if kinds.IsBuiltIn(r.ID.Group) {
			continue
		}
		visitMaps(r.Item.YNode(), func(n *yaml.Node) {
			for key, request := range tree.Pairs(tree.Get(n, "requests")) {
				limit := tree.Text(n, "limits", key.Value)
				asked, isAsked := quantityOf(request.Value)
				// Some charts and operators take a limit of 0 for none.
				if most, isLimited := quantityOf(limit); isAsked && isLimited && !most.IsZero() && asked.Cmp(most) > 0 {
					p.Report(p.At(r, request, "%s is above the limit of %s", request.Value, limit))
				}
			}
		})
	}
}

// quantityOf passes over an exponent of many digits, which takes minutes to compare.
func quantityOf(text string) (_ resource.Quantity, ok bool) {
	const longestExponent = len("e+99")
	if at := strings.IndexAny(text, "eE"); at >= 0 && len(text)-at > longestExponent {
		return resource.Quantity{}, false
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}
