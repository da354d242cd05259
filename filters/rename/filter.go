package rename

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// Filter renames resources and rewrites the references to them. It is a kio.Filter.
type Filter struct {
	Rules []Rule
	// NameReference adds to the built-in table of references.
	NameReference backref.NbrSlice
	// NameReferenceNode is NameReference in the config, or nil. It gives messages their lines.
	NameReferenceNode *yaml.Node
	// Installation gives the namespace of resources that state none, and CRDs that are not among the items.
	Installation backref.Installation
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
		for _, fault := range finding.Split(f.Rules[i].check()) {
			faults = append(faults, f.faultf(i, filters.ID{}, "%s", fault.Text))
		}
	}
	finder, err := backref.NewFinder(f.NameReference)
	return finder, errors.Join(append(faults, f.Source.Locate(filters.ID{}, err))...)
}

// Filter renames items in place, and returns them in the same order.
func (f Filter) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	return Sequence{Filters: []Filter{f}, Installation: f.Installation, Record: f.Record}.Filter(items)
}

func (f Filter) run(resources *catalog, tracker *backref.Tracker, finder *backref.Finder) error {
	plans, matchErr := f.plan(resources)
	plans = f.withCopies(resources, plans)
	if err := f.addHashes(plans, tracker, finder); err != nil {
		return errors.Join(matchErr, err)
	}
	if err := errors.Join(matchErr, f.checkNames(resources, plans)); err != nil {
		return err
	}
	err := tracker.Follow(finder, f.apply(plans), f.Scope)
	resources.update(plans)
	return err
}

func (f Filter) warnOfUnmatchableRules(tracker *backref.Tracker) {
	for i, rule := range f.NameReference {
		for j, spec := range rule.Referrers {
			why := tracker.WhyUnmatchable(spec.Gvk, spec.Path)
			if why == "" {
				continue
			}
			at := tree.Path("").Index(i).Key("fieldSpecs").Index(j)
			steps, _ := at.Steps()
			_, written := tree.Follow(f.NameReferenceNode, steps)
			message := f.Record.Place(f.Source, written).Messagef(filters.ID{}, "spec.nameReference"+string(at),
				"the path %s can match nothing: %s", spec.Path, why)
			f.Record.Warn(message.WithCode(finding.UnmatchableRule))
		}
	}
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
		move := backref.Move{
			Item: p.item, OldName: p.id.Name, Stage: filters.Rename, Layer: layers[p.rule], Source: f.place(p.rule),
		}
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

// place returns where a rule is written.
func (f Filter) place(rule int) filters.Source {
	return f.Record.Place(f.Source.At(f.Rules[rule].Line), f.Rules[rule].Node)
}

// faultf returns a fault at a rule's place in the config. The resource may be empty.
func (f Filter) faultf(rule int, resource filters.ID, format string, args ...any) error {
	return f.place(rule).Messagef(resource, fieldOfRule(rule), format, args...)
}

// describe names a resource and, if it is known, its file.
func (f Filter) describe(item *yaml.RNode) string {
	if source := f.Record.Origin(item).Source.String(); source != "" {
		return manifest.IDOf(item).String() + " (" + source + ")"
	}
	return manifest.IDOf(item).String()
}
