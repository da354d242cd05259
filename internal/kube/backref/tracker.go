package backref

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/scope"
)

// Tracker follows one round of renames after another among the same resources.
// A round after the first costs what it touches, not what the input holds.
// Between rounds, nothing may change the resources but the next round's renames.
type Tracker struct {
	installation Installation
	items        []*yaml.RNode
	record       *filters.Record
	finders      []*Finder

	index    *Index    // nil until it is needed
	moved    []*entry  // by the last round; the index still has their old names
	mentions *mentions // nil until the second round
	rounds   int

	formers     []former
	lastIndex   *Index // that of the last round
	unmatchable map[extraRule]string
}

// Track returns a Tracker for items, which record has admitted, and for the finders that its rounds will use.
func Track(in Installation, items []*yaml.RNode, record *filters.Record, finders ...*Finder) *Tracker {
	return &Tracker{
		installation: in, items: items, record: record, finders: finders, unmatchable: map[extraRule]string{},
	}
}

// Index returns the resources by the names that the rounds so far have left them. It holds until the next round.
func (t *Tracker) Index() *Index { return t.indexBefore(nil) }

// indexBefore returns the resources by the names that they had before moves.
func (t *Tracker) indexBefore(moves []Move) *Index {
	if t.index == nil {
		t.index = newIndex(t.installation, t.items, moves)
	}
	for _, e := range t.moved {
		t.index.rename(e)
	}
	t.moved = t.moved[:0]
	return t.index
}

// References is Finder.References with what the installation and the resources say of custom kinds.
func (t *Tracker) References(f *Finder, referrer *yaml.RNode) []Reference {
	return f.references(t.Index().walker(), referrer)
}

// Follow does one round, as Finder.Follow describes, but leaves the search for old names to CheckLeftovers.
func (t *Tracker) Follow(f *Finder, moves []Move, within scope.Scope) error {
	if len(moves) == 0 {
		return nil
	}
	x := t.indexBefore(moves)
	t.lastIndex, t.formers = x, slices.Grow(t.formers, len(moves))
	for i := range moves {
		if e := x.byItem[moves[i].Item]; e != nil {
			e.move, e.newName = &moves[i], manifest.Name(e.item)
			t.moved = append(t.moved, e)
			t.formers = append(t.formers, former{id: e.placedID(), entry: e, within: within})
		}
	}
	x.distinct = map[address][]*entry{}
	r := follower{index: x, scope: within, record: t.record, forgotten: map[*entry]forgetting{}}
	if x.hasHistory {
		r.yieldNewNames()
	}
	w := x.walker()
	for _, e := range t.referrers(&r) {
		if changed := r.mend(e, f.find(w, e.item)); changed && t.mentions != nil {
			t.mentions.note(w, e)
		}
	}
	x.distinct = nil
	t.rounds++
	if x.hasHistory {
		r.writeHistories()
		t.index, t.moved = nil, nil // a changed history is read anew
	}
	return errors.Join(r.faults...)
}

// referrers returns the resources that this round must look at, in the order of the input.
func (t *Tracker) referrers(r *follower) []*entry {
	if t.rounds == 0 || t.index.hasHistory {
		return t.index.entries
	}
	if t.mentions == nil {
		t.mentions = newMentions(t.index, t.finders)
	}
	return t.mentions.of(t.moved, r)
}

// CheckLeftovers warns of each place where a name that the rounds have changed still looks like a reference.
// It refuses resources that belong together by names which now differ.
func (t *Tracker) CheckLeftovers() error {
	if len(t.formers) == 0 {
		return nil
	}
	l := newLeftovers(t.lastIndex, t.formers, t.finders, t.record)
	l.refuseParted()
	l.warnOfOldNames()
	return errors.Join(l.faults...)
}
