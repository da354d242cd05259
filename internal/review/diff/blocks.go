package diff

import (
	"fmt"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/view"
)

// minShared is how many resources must get the same change for it to be said once.
const minShared = 3

// block is a heading and its fields on a page: a change to one resource, or the same change to several.
type block struct {
	Change
	// shared names the resources, if there are several, and bundles has the bundle of each.
	shared, bundles []string
}

func (p block) subject() string {
	if p.shared == nil {
		return p.Resource.String()
	}
	return fmt.Sprintf("%d resources (%s)", len(p.shared), view.Some(p.shared, maxNamed))
}

// bundleBlock is a change to one bundle, or the same change to several.
type bundleBlock struct {
	BundleChange
	shared []string
}

func (b bundleBlock) subject() string {
	if b.shared == nil {
		return "bundle " + b.Bundle
	}
	return fmt.Sprintf("%d bundles (%s)", len(b.shared), view.Some(b.shared, maxNamed))
}

// joinBundles says once the options that change alike in many bundles, as those of a GitRepo do.
func joinBundles(changes []BundleChange) []bundleBlock {
	optionsOf := func(b BundleChange) string { return encoded(BundleChange{Action: b.Action, Fields: b.Fields}) }
	holders := map[string][]string{}
	for _, b := range changes {
		if b.Action == filters.Changed && len(b.Fields) > 0 {
			holders[optionsOf(b)] = append(holders[optionsOf(b)], b.Bundle)
		}
	}
	var common, own []bundleBlock
	for _, b := range changes {
		if shared := holders[optionsOf(b)]; len(shared) >= minShared {
			if shared[0] == b.Bundle {
				common = append(common, bundleBlock{BundleChange{Action: b.Action, Fields: b.Fields}, shared})
			}
			if b.Fields = nil; b.Chart == nil && b.FromBundle == "" && len(b.Notes) == 0 {
				continue
			}
		}
		own = append(own, bundleBlock{BundleChange: b})
	}
	return append(common, own...)
}

// blocksOf says first what many resources have in common, and then what is left of each.
func blocksOf(changes []Change) []block {
	changes = slices.Clone(changes)
	parts, holders := make([][]string, len(changes)), map[string][]int{}
	for i := range changes {
		if changes[i].relocated != nil {
			changes[i].Fields, changes[i].secrets = changes[i].relocated.Fields, changes[i].relocated.secrets
		}
		if changes[i].Brief != nil {
			changes[i].Fields, changes[i].secrets = changes[i].Brief, nil
		}
		parts[i] = changes[i].parts()
		for _, part := range parts[i] {
			holders[part] = append(holders[part], i)
		}
	}
	var common, own []block
	places := map[string]int{} // in common, of each part and of each set of holders
	for i, change := range changes {
		rest, podsSaid := block{Change: change}, false
		rest.Fields, rest.Notes = nil, nil
		for n, part := range parts[i] {
			if len(holders[part]) < minShared {
				rest.take(change, n)
				continue
			}
			if _, said := places[part]; !said {
				audience := fmt.Sprint(holders[part])
				if _, known := places[audience]; !known {
					places[audience], common = len(common), append(common, sharedBy(changes, holders[part]))
				}
				places[part] = places[audience]
				common[places[part]].take(change, n)
			}
			podsSaid = podsSaid || common[places[part]].Nodes != nil
		}
		isNamedOnly := len(parts[i]) == 0 && change.Action != filters.Changed
		if len(rest.Fields)+len(rest.Notes) > 0 || isNamedOnly || change.Nodes != nil && !podsSaid {
			own = append(own, rest)
		}
	}
	return append(common, own...)
}

// parts returns a text for each field and then each of the calmNotes,
// which is the same where another resource can share it.
func (c Change) parts() []string {
	scope := string(c.Action)
	if c.Action == filters.Added && c.relocated == nil || c.has(Immutable) { // these are read as a whole
		scope += c.Resource.Group + c.Resource.String()
	}
	fields := c.Fields
	if c.secrets != nil {
		fields, scope = c.secrets, scope+" hidden"
	}
	var parts []string
	for _, field := range fields {
		parts = append(parts, scope+encoded(field))
	}
	for _, note := range c.calmNotes() {
		parts = append(parts, scope+note.Text)
	}
	return parts
}

// calmNotes returns the notes that the top of the page does not have.
func (c Change) calmNotes() []Note {
	return slices.DeleteFunc(slices.Clone(c.Notes), func(note Note) bool { return note.Kind.isUrgent() })
}

// take adds the nth of the parts of a change.
func (p *block) take(from Change, n int) {
	if n < len(from.Fields) {
		p.Fields = append(p.Fields, from.Fields[n])
	} else {
		p.Notes = append(p.Notes, from.calmNotes()[n-len(from.Fields)])
	}
}

// sharedBy starts a block for several changes. It names their bundle, and says that they roll, if that holds for all.
func sharedBy(changes []Change, holders []int) block {
	first := changes[holders[0]]
	p := block{Change: Change{Action: first.Action, Bundle: first.Bundle, Rolls: true}}
	for _, i := range holders {
		p.shared, p.bundles = append(p.shared, changes[i].Resource.String()), append(p.bundles, changes[i].Bundle)
		p.Rolls, p.Nodes = p.Rolls && changes[i].Rolls, sum(p.Nodes, changes[i].Nodes)
		if changes[i].Bundle != first.Bundle {
			p.Bundle = ""
		}
	}
	if !p.Rolls {
		p.Nodes = nil
	}
	return p
}
