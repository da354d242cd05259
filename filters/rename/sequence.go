package rename

import (
	"cmp"
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/backref"
)

// Sequence runs filters in turn, each on the names that those before it have
// left. It indexes the resources once, and searches them for old names once,
// however many filters there are. It is a kio.Filter.
type Sequence struct {
	// Filters run with the Installation and the Record of the Sequence, in place of their own.
	Filters []Filter
	// Installation says where the resources will be installed.
	Installation backref.Installation
	// Record receives the changes and warnings. It may be nil.
	Record *filters.Record
	// After, if it is set, is given the changes of Filters[i] as soon as that has succeeded.
	// It must change no name and no reference.
	After func(i int, changes []filters.Change)
}

// Filter renames items in place, and returns them in the same order.
// A filter that fails does not stop the later ones, so that all their faults are reported.
func (s Sequence) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	record := cmp.Or(s.Record, &filters.Record{})
	faults := make([]error, len(s.Filters))
	finders := make([]*backref.Finder, len(s.Filters))
	for i, f := range s.Filters {
		f.Record = record
		finder, err := f.compile()
		finders[i], faults[i] = cmp.Or(finder, &backref.Finder{}), err
	}
	if err := record.Admit(items); err != nil {
		return nil, errors.Join(append(faults, err)...)
	}
	tracker := backref.Track(s.Installation, items, record, finders...)
	var resources *catalog
	for i, f := range s.Filters {
		f.Installation, f.Record = s.Installation, record
		start := len(record.Changes)
		if faults[i] == nil {
			f.warnOfUnmatchableRules(tracker)
		}
		if faults[i] == nil && len(f.Rules) > 0 {
			if resources == nil {
				resources = newCatalog(items, f, len(s.Filters) > 1)
			}
			faults[i] = f.run(resources, tracker, finders[i])
		}
		if faults[i] == nil && s.After != nil {
			s.After(i, record.Changes[start:])
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	if err := tracker.CheckLeftovers(); err != nil {
		return nil, err
	}
	return items, nil
}
