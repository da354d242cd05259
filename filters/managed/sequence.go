package managed

import (
	"cmp"
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
)

// Sequence runs filters in turn, and indexes the items once for all of them. It is a kio.Filter.
type Sequence struct {
	// Filters run with the Record of the Sequence, in place of their own.
	Filters []Filter
	// Record receives the changes and warnings. It may be nil.
	Record *filters.Record
	// After, if it is set, is given the changes of Filters[i] as soon as that has run.
	After func(i int, changes []filters.Change)
}

// Filter implements kio.Filter. A filter that fails does not stop the later ones, so that all their
// faults are reported.
func (s Sequence) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	record := cmp.Or(s.Record, &filters.Record{})
	all, faults := make([][]*compiled, len(s.Filters)), make([]error, len(s.Filters))
	for i, f := range s.Filters {
		all[i], faults[i] = f.compile()
	}
	if err := cmp.Or(errors.Join(faults...), record.Admit(items)); err != nil {
		return nil, err
	}
	if len(s.Filters) == 0 {
		return items, nil
	}
	p := newPass(record, items)
	for i, f := range s.Filters {
		p.Scope, p.Lookup, p.HadResults = f.Scope, f.Lookup, f.HadResults
		start := len(record.Changes)
		for n, resource := range f.Resources {
			faults = append(faults, p.render(resource, all[i][n]))
		}
		if s.After != nil {
			s.After(i, record.Changes[start:])
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return p.items, nil
}
