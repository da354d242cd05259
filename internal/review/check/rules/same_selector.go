package rules

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func sameSelector() Rule {
	return Rule{
		Code: "same-selector", Severity: finding.Warning,
		Doc: "Two workloads of a namespace have the same selector, so a Service, an autoscaler or a " +
			"disruption budget takes the pods of both. DaemonSets on different nodes are exempt",
		Remedy: "Give each a label of its own, in its selector and its template. A live workload must be made anew for that",
		Run:    reportSameSelectors,
	}
}

func reportSameSelectors(p *Pass) {
	type selection struct{ namespace, selector, nodes string }
	first, repeats := map[selection]*Resource{}, map[*Resource]*Resource{}
	for _, r := range p.Deployed {
		selector := r.Get("spec", "selector")
		if !r.Is("apps", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet") || !tree.IsMap(selector) {
			continue
		}
		key := selection{namespace: r.Namespace, selector: canonical(selector)}
		if pod := tree.Get(r.Pod(), "spec"); r.ID.Kind == "DaemonSet" {
			key.nodes = canonical(tree.Get(pod, "nodeSelector")) + canonical(tree.Get(pod, "affinity", "nodeAffinity"))
		}
		if other := first[key]; other == nil {
			first[key] = r
		} else if other.ID != r.ID {
			repeats[r] = other
		}
	}
	for _, r := range p.Resources {
		if other := repeats[r]; other != nil {
			p.Report(p.AtPath(r, "spec.selector", "%s has the same selector, so what selects the pods of one gets both",
				shortName(other)))
		}
	}
}

// canonical spells a value, which may be nil, with its keys sorted.
func canonical(n *yaml.Node) string { return tree.JSON(tree.FromValue(tree.Value(n))) }
