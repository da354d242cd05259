package explain

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/nodes"
)

// family is a DaemonSet that has node overrides.
type family struct {
	base   *yaml.RNode
	before nodes.Placement
	// variants are in falling precedence, and the default is last.
	variants []variant
}

type variant struct {
	filters.Variant
	placement nodes.Placement
}

func familiesOf(record *filters.Record) ([]*family, error) {
	var families []*family
	var faults []error
	placementOf := func(item, of *yaml.RNode) nodes.Placement {
		placement, err := nodes.PlacementOf(item.YNode())
		faults = append(faults, record.Locate(of, err))
		return placement
	}
	for _, v := range record.Variants {
		if len(families) == 0 || families[len(families)-1].base != v.Base {
			families = append(families, &family{base: v.Base, before: placementOf(v.Before, v.Base)})
		}
		f := families[len(families)-1]
		f.variants = append(f.variants, variant{v, placementOf(v.Item, v.Item)})
	}
	return families, errors.Join(faults...)
}

// selected returns the nodes that the variant's rule asks for, whether or not it wins them.
func (v variant) selected(set *nodes.Set) []*corev1.Node {
	switch {
	case v.LabelKey != "":
		return set.Labelled(v.LabelKey, v.LabelValues)
	case v.Host == "":
		return set.All()
	default:
		return slices.DeleteFunc([]*corev1.Node{set.Named(v.Host)}, func(node *corev1.Node) bool { return node == nil })
	}
}

func (v variant) isDefault() bool { return v.Item == v.Base }
