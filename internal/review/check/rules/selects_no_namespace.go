package rules

import (
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func selectsNoNamespace() Rule {
	return Rule{
		Code: "selects-no-namespace", Severity: finding.Warning,
		Doc: "A `namespaceSelector` matches no Namespace, but nearly does: it misspells a name or a label, or " +
			"asks for a label `name: shop` that the Namespace `shop` lacks",
		Remedy: "Take the suggested value. Every Namespace has the label `kubernetes.io/metadata.name`",
		Run: func(p *Pass) {
			values := sync.OnceValue(func() map[string]finding.Names { return valuesByKey(p.namespaces().labelsOf) })
			for _, r := range p.Resources {
				hasSelectors := !kinds.IsBuiltIn(r.ID.Group) || r.ID.Kind == "NetworkPolicy" ||
					r.ID.Group == "admissionregistration.k8s.io"
				if !hasSelectors {
					continue
				}
				visitMaps(r.Item.YNode(), func(n *yaml.Node) {
					if selector := tree.Get(n, "namespaceSelector"); selector != nil {
						reportNamespaceSelector(p, r, selector, values())
					}
				})
			}
		},
	}
}

func valuesByKey(labelsOf map[string]labels.Set) map[string]finding.Names {
	all := map[string][]string{}
	for _, set := range labelsOf {
		for key, value := range set {
			all[key] = append(all[key], value)
		}
	}
	values := map[string]finding.Names{}
	for key := range all {
		values[key] = finding.NamesOf(all[key])
	}
	return values
}

func reportNamespaceSelector(p *Pass, r *Resource, selector *yaml.Node, values map[string]finding.Names) {
	const nameLabel = corev1.LabelMetadataName
	ask := func(key string, value *yaml.Node) {
		known := values[key]
		if key == nameLabel {
			known = p.namespaces().names
		}
		found := p.At(r, value, "no Namespace has the label %s=%s", key, value.Value)
		_, isDefined := p.namespaces().labelsOf[value.Value]
		switch meant := known.Slip(value.Value); {
		case known.Has(value.Value):
		case meant != "":
			p.Report(found.Suggesting(meant))
		case isDefined && (key == "name" || key == "namespace" || finding.NamesOf([]string{nameLabel}).Slip(key) != ""):
			p.Report(found.Suggesting(nameLabel))
		default:
			if other := finding.NamesOf(slices.Collect(maps.Keys(values))).Slip(key); values[other].Has(value.Value) {
				p.Report(found.Suggesting(other))
			}
		}
	}
	for key, value := range tree.Pairs(tree.Get(selector, "matchLabels")) {
		ask(key.Value, value)
	}
	for _, name := range tree.Items(selector, "matchNames") { // the Prometheus operator's
		ask(nameLabel, name)
	}
	for _, expression := range tree.Items(selector, "matchExpressions") {
		if tree.Text(expression, "operator") == "In" {
			for _, value := range tree.Items(expression, "values") {
				ask(tree.Text(expression, "key"), value)
			}
		}
	}
}
