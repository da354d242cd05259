package filters

import (
	"cmp"
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
)

// SetPlace records that a node of a config is written in another file than the config: in an overlay's patch.
func (r *Record) SetPlace(n *yaml.Node, source Source) {
	if n == nil {
		return
	}
	if r.places == nil {
		r.places = map[*yaml.Node]Source{}
	}
	r.places[n] = source
}

// Place returns where a node of the config at config is written. The node and r may be nil.
func (r *Record) Place(config Source, n *yaml.Node) Source {
	if n == nil {
		return config
	}
	if r != nil {
		if source, patched := r.places[n]; patched {
			return source
		}
	}
	return config.At(n.Line)
}

// LocateIn is Source.Locate for faults in the config at config, some of whose nodes may be written in patches.
func (r *Record) LocateIn(config Source, resource ID, err error) error {
	var located []error
	for _, fault := range finding.Split(err) {
		if !fault.IsPlaced() {
			fault.Source, fault.Node = r.Place(config.At(fault.Source.Line), fault.Node), nil
		}
		fault.Resource = cmp.Or(fault.Resource, resource)
		located = append(located, fault)
	}
	return errors.Join(located...)
}
