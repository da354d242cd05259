package nodeoverride

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// Filter makes the variants of DaemonSets. Each comes right after its
// DaemonSet, and each changed Secret or ConfigMap right after its original.
type Filter struct {
	// Overrides holds the overrides of each DaemonSet, by name, namespace/name or OpenStack-Helm's chart_daemonset.
	Overrides map[string]Overrides
	// NameReference adds to the built-in rules by which a pod's Secrets and ConfigMaps are found.
	NameReference backref.NbrSlice
	// Installation gives the namespace of resources that state none.
	Installation backref.Installation
	// Scope limits the resources that are changed or copied.
	Scope scope.Scope
	// ReadFile returns the file that an inventory names, and its place for messages.
	// If it is nil, an inventory must be in a ConfigMap.
	ReadFile func(name string) ([]byte, filters.Source, error)
	// Source is the place of the config, for messages.
	Source filters.Source
	// Record, if it is set, receives the changes, the variants and the warnings.
	Record *filters.Record
}

// Validate reports the faults that the overrides have whatever the input.
func (f Filter) Validate() error {
	var faults []error
	for _, key := range f.keys() {
		faults = append(faults, f.Overrides[key].validate(key))
	}
	return f.Record.LocateIn(f.Source, filters.ID{}, errors.Join(faults...))
}

func (f Filter) keys() []string { return slices.Sorted(maps.Keys(f.Overrides)) }

// Filter returns items with the variants among them.
func (f Filter) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	return InTurn(items, []Filter{f}, nil)
}

// InTurn gives what the filters give when each runs on the result of the one before, but
// indexes the items once. All use the Record and the Installation of the first. It goes on
// after a filter that fails, and calls after, if that is not nil, with the changes of each that does not.
func InTurn(items []*yaml.RNode, list []Filter, after func(i int, changes []filters.Change)) ([]*yaml.RNode, error) {
	if len(list) == 0 {
		return items, nil
	}
	record := cmp.Or(list[0].Record, &filters.Record{})
	if err := record.Admit(items); err != nil {
		return nil, err
	}
	in := newInput(items, list[0].Installation, record)
	err := eachInTurn(list, record, after, func(f Filter) error {
		f.Record = record
		return f.run(in)
	})
	if err != nil {
		return nil, err
	}
	return in.withAdded(nil, items), nil
}

func eachInTurn[F any](list []F, record *filters.Record, after func(int, []filters.Change), run func(F) error) error {
	faults := make([]error, len(list))
	for i, filter := range list {
		start := len(record.Changes)
		faults[i] = run(filter)
		if faults[i] == nil && after != nil {
			after(i, record.Changes[start:])
		}
	}
	return errors.Join(faults...)
}

// run is one Filter at work on the input.
type run struct {
	Filter
	config
	*input
	finder *backref.Finder
	keyOf  map[*yaml.RNode]string        // the key that has been given each DaemonSet
	copies map[*yaml.RNode][]*yaml.RNode // what this filter adds, by the item that it follows
	order  []*yaml.RNode                 // the keys of copies
}

func (f Filter) run(in *input) error {
	if err := f.Validate(); err != nil || len(f.Overrides) == 0 {
		return err
	}
	finder, err := backref.NewFinder(f.NameReference)
	if err != nil {
		return f.Record.LocateIn(f.Source, filters.ID{}, err)
	}
	r := &run{
		Filter: f, config: config{f.Scope, f.Source, f.Record}, input: in, finder: finder,
		keyOf: map[*yaml.RNode]string{}, copies: map[*yaml.RNode][]*yaml.RNode{},
	}
	var faults []error
	for _, key := range f.keys() {
		base, err := r.daemonSetFor(key)
		if err == nil {
			err = r.split(base, key)
		}
		faults = append(faults, err)
	}
	for _, original := range r.order {
		in.follow(original, r.copies[original])
	}
	return errors.Join(faults...)
}

// add names the copy of original and places it in the output, unless the name is taken.
func (r *run) add(copied, original *yaml.RNode, name string, cause *rule) error {
	if len(name) > validation.DNS1123SubdomainMaxLength {
		return cause.errorf(cause.path, "the name of the copy of %s would have more than %d characters; shorten it",
			manifest.IDOf(original), validation.DNS1123SubdomainMaxLength)
	}
	tree.SetText(tree.Get(copied.YNode(), "metadata", "name"), name)
	id := manifest.IDOf(copied)
	// Where the original has a twin, directories hold alternatives, such as dev and prod, and may repeat names.
	hasTwin := len(r.taken[manifest.IDOf(original)]) > 1
	for _, other := range r.taken[id] {
		if r.inScope(other) || !hasTwin {
			return cause.errorf(cause.path,
				"the name of the copy of %s is taken by %s; rename that, or give a label override another name",
				manifest.Name(original), r.describe(other))
		}
	}
	if r.copies[original] == nil {
		r.order = append(r.order, original)
	}
	r.taken[id], r.copies[original] = append(r.taken[id], copied), append(r.copies[original], copied)
	r.Record.SetOrigin(copied, r.Record.Origin(original))
	return nil
}
