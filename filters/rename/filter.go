package rename

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/scope"
)

// Filter renames resources and rewrites the references to them. It is a kio.Filter.
type Filter struct {
	Rules []Rule
	// NameReference adds to the built-in table of references.
	NameReference backref.NbrSlice
	// Scope limits the resources that may be changed.
	Scope scope.Scope
	// Source is the place of the config, for messages.
	Source filters.Source
	// Record receives the changes and warnings. It may be nil.
	Record *filters.Record
}

// Validate reports the faults that can be seen without any resources.
func (f Filter) Validate() error {
	_, err := f.compile()
	return err
}

func (f Filter) compile() (*backref.Finder, error) {
	var faults []error
	for i := range f.Rules {
		for _, fault := range filters.Messages(f.Rules[i].check()) {
			faults = append(faults, f.faultf(i, filters.ID{}, "%s", fault.Text))
		}
	}
	finder, err := backref.NewFinder(f.NameReference)
	return finder, errors.Join(append(faults, f.Source.Locate(filters.ID{}, err))...)
}

// Filter renames items in place, and returns them in the same order.
func (f Filter) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	finder, err := f.compile()
	if err != nil {
		return nil, err
	}
	f.Record = cmp.Or(f.Record, &filters.Record{})
	if err := f.Record.Admit(items); err != nil {
		return nil, err
	}
	if len(f.Rules) == 0 {
		return items, nil
	}
	resources := resourcesAmong(items)
	plans, matchErr := f.plan(items, resources)
	if err := f.addHashes(items, plans, finder); err != nil {
		return nil, errors.Join(matchErr, err)
	}
	if err := errors.Join(matchErr, f.checkNames(resources, plans)); err != nil {
		return nil, err
	}
	f.warnOfBrokenTies(resources, plans)
	if err := finder.Follow(items, f.apply(plans), f.Scope, f.Record); err != nil {
		return nil, err
	}
	return items, nil
}

// resource is an item that rules can select, as it was before any of them.
type resource struct {
	item    *yaml.RNode
	id      filters.ID
	history []host.PreviousID
}

func resourcesAmong(items []*yaml.RNode) []resource {
	resources := make([]resource, 0, len(items))
	for _, item := range items {
		if id := filters.IDOf(item); id.Name != "" && filters.IsResource(item) {
			resources = append(resources, resource{item, id, host.History(item)})
		}
	}
	return resources
}

// plan is the renaming of one resource.
type plan struct {
	*resource
	rule int
	name string
}

func (f Filter) apply(plans []plan) []backref.Move {
	moves := make([]backref.Move, 0, len(plans))
	layers := make([]string, len(f.Rules))
	f.Record.Changes = slices.Grow(f.Record.Changes, 2*len(plans)) // most have a referrer
	for _, p := range plans {
		if p.name == p.id.Name {
			continue
		}
		rule := &f.Rules[p.rule]
		if layers[p.rule] == "" {
			layers[p.rule] = rule.selection()
		}
		move := backref.Move{Item: p.item, OldName: p.id.Name, Stage: filters.Rename, Layer: layers[p.rule], Source: f.Source.At(rule.Line)}
		moves = append(moves, move)

		name := tree.Get(p.item.YNode(), "metadata", "name")
		old := tree.Clone(name)
		tree.SetText(name, p.name)
		f.Record.Add(filters.Change{
			Stage: move.Stage, Layer: move.Layer, Source: move.Source, Action: filters.Changed, Item: p.item,
			Fields: []filters.Field{{Path: "metadata.name", Old: old, New: tree.Clone(name)}},
		})
	}
	return moves
}

// faultf returns a fault at a rule's place in the config. The resource may be empty.
func (f Filter) faultf(rule int, resource filters.ID, format string, args ...any) error {
	return f.Source.At(f.Rules[rule].Line).Messagef(resource, fieldOfRule(rule), format, args...)
}

// describe names a resource and, if it is known, its file.
func (f Filter) describe(item *yaml.RNode) string {
	if source := f.Record.Origin(item).Source.String(); source != "" {
		return filters.IDOf(item).String() + " (" + source + ")"
	}
	return filters.IDOf(item).String()
}
